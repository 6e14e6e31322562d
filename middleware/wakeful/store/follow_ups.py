"""Follow-ups of closed sessions: their owners, due times and escalation deadlines."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, func, select, update

from wakeful.store.tables.access import users
from wakeful.store.tables.sessions import sessions
from wakeful_models.core.records import RiskLevel

_MAX_OVERDUE_PER_SWEEP = 200


def request_follow_up(
    connection: Connection, session_id: str, level: RiskLevel, due_at: float
) -> None:
    """Open a follow-up, or update an open one, which keeps its owner and an earlier due time.

    The session's owner gets a new follow-up only if they have an enabled account.
    """
    query = select(sessions.c.follow_up_due_at).filter_by(id=session_id)
    current_due_at = connection.scalar(query)
    account = select(users.c.name).where(users.c.name == sessions.c.owner, ~users.c.disabled)
    _update_session(
        connection,
        session_id,
        pin_rank=level.rank,
        follow_up_owner=func.coalesce(sessions.c.follow_up_owner, account.scalar_subquery()),
        follow_up_version=sessions.c.follow_up_version + 1,
    )
    set_due_time(connection, session_id, min(due_at, current_due_at or due_at))


def set_due_time(connection: Connection, session_id: str, due_at: float) -> None:
    _update_session(connection, session_id, follow_up_due_at=due_at, follow_up_escalate_at=due_at)


def set_follow_up_owner(connection: Connection, session_id: str, name: str | None) -> None:
    _update_session(connection, session_id, follow_up_owner=name)


def complete_follow_up(connection: Connection, session_id: str) -> None:
    columns = ("pin_rank", "follow_up_owner", "follow_up_due_at", "follow_up_escalate_at")
    _update_session(connection, session_id, **dict.fromkeys(columns))


def pop_overdue_follow_ups(
    connection: Connection, conversation_ids: Collection[str], now: float
) -> dict[str, RiskLevel]:
    """Clear the expired escalation deadlines, and return those sessions' levels by session ID."""
    query = select(sessions.c.id, sessions.c.risk_level)
    query = query.where(sessions.c.conversation_id.in_(conversation_ids))
    query = query.where(sessions.c.follow_up_escalate_at <= now).limit(_MAX_OVERDUE_PER_SWEEP)
    overdue = {session_id: RiskLevel(level) for session_id, level in connection.execute(query)}
    if overdue:
        statement = update(sessions).where(sessions.c.id.in_(overdue))
        connection.execute(statement.values(follow_up_escalate_at=None))
    return overdue


def _update_session(connection: Connection, session_id: str, **values: Any) -> None:
    connection.execute(update(sessions).filter_by(id=session_id).values(values))
