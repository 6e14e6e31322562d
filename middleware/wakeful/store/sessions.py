"""Session lookup and closing."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, select, update

from wakeful.schemas.result import Confirmation, Override, SessionFacts
from wakeful.store.heartbeats import get_last_heartbeat, record_heartbeat
from wakeful.store.records import PriorSessionRecord, SessionRecord
from wakeful.store.tables.sessions import sessions
from wakeful_models.core.records import RiskLevel, SeekerStatus
from wakeful_policies.deadlines import compute_postponement

RETURN_SECONDS = 72 * 3_600


def build_due_values(now: Any, urgent: Any) -> dict[str, Any]:
    """Return the column values that queue a session for analysis. An earlier `due_at` is kept."""
    return {
        "due_at": case((sessions.c.due_at < now, sessions.c.due_at), else_=now),
        "urgent": sessions.c.urgent | urgent,
        "revision": sessions.c.revision + 1,
    }


def get_latest_session_id(connection: Connection, conversation_id: str) -> str | None:
    statement = select(sessions.c.id).where(sessions.c.conversation_id == conversation_id)
    session_id: str | None = connection.scalar(
        statement.order_by(sessions.c.number.desc()).limit(1)
    )
    return session_id


def allocate_event_sequence(connection: Connection, session_id: str) -> int:
    statement = update(sessions).where(sessions.c.id == session_id)
    increment = statement.values(event_count=sessions.c.event_count + 1).returning(
        sessions.c.event_count
    )
    number: int = connection.execute(increment).scalar_one()
    return number


def list_recent_sessions(
    connection: Connection, session: SessionRecord
) -> list[PriorSessionRecord]:
    """Return the conversation's sessions closed within 72 hours before `session`, newest first."""
    if session.number == 1:
        return []
    query = select(sessions.c.risk_level, sessions.c.progress).where(
        sessions.c.conversation_id == session.conversation_id,
        sessions.c.number < session.number,
        sessions.c.closed_at >= session.opened_at - RETURN_SECONDS,
    )
    return [
        *map(PriorSessionRecord._make, connection.execute(query.order_by(sessions.c.number.desc())))
    ]


def build_session_facts(
    session: SessionRecord, prior_sessions: list[PriorSessionRecord]
) -> SessionFacts:
    levels = (RiskLevel(prior.risk_level or RiskLevel.NOT_ASSESSED) for prior in prior_sessions)
    confirmed = (
        Confirmation.model_validate_json(session.confirmation) if session.confirmation else None
    )
    return SessionFacts(
        id=session.conversation_id,
        session_id=session.id,
        turn_count=session.turn_count,
        channel=session.channel,
        external_ref=session.external_ref,
        opened_at=datetime.fromtimestamp(session.opened_at, UTC),
        closed_at=datetime.fromtimestamp(session.closed_at, UTC) if session.closed_at else None,
        close_reason=session.close_reason,
        seeker_status=SeekerStatus(session.seeker_status) if session.seeker_status else None,
        counselor=session.owner,
        prior_risk=max(levels, key=lambda level: level.rank, default=None),
        override=Override.model_validate_json(session.override) if session.override else None,
        confirmed_tags=confirmed.tags if confirmed else None,
        primary_tags=confirmed.primary if confirmed else [],
    )


def close_on_request(
    connection: Connection, session_id: str, now: float, closed_at: float | None = None
) -> None:
    """Close the session. A seeker turn dated after `closed_at`, or `now`, opens the next one."""
    sender_closed_at = closed_at and min(closed_at, now)
    _close_sessions(connection, sessions.c.id == session_id, "request", now, sender_closed_at)


def record_sweep(
    connection: Connection, now: float, sweep_seconds: float, idle_seconds: float
) -> None:
    """Store the sweep's heartbeat, and postpone inactivity deadlines by any downtime before it."""
    last_sweep_at = get_last_heartbeat(connection, "sweep")
    if delay := compute_postponement(last_sweep_at, now, sweep_seconds, idle_seconds):
        shifted = sessions.c.deadline_at + delay.seconds
        bounded = case(
            (shifted < delay.earliest, delay.earliest),
            (shifted > delay.latest, delay.latest),
            else_=shifted,
        )
        is_open = sessions.c.deadline_at.is_not(None)
        connection.execute(update(sessions).where(is_open).values(deadline_at=bounded))
    record_heartbeat(connection, "sweep", now)


def close_idle_sessions(
    connection: Connection, conversation_ids: Collection[str], now: float
) -> int:
    """Close the sessions whose inactivity deadline has passed, and return their count."""
    is_idle = (sessions.c.deadline_at <= now) & sessions.c.conversation_id.in_(conversation_ids)
    return _close_sessions(connection, is_idle, "inactivity", now)


def _close_sessions(
    connection: Connection,
    condition: ColumnElement[bool],
    reason: str,
    now: float,
    sender_closed_at: float | None = None,
) -> int:
    statement = update(sessions).where(condition, sessions.c.closed_at.is_(None))
    values = {
        "closed_at": now,
        "sender_closed_at": sender_closed_at,
        "close_reason": reason,
        "deadline_at": None,
        "to_review_at": case((sessions.c.confirmation.is_(None), now)),
        **build_due_values(now, True),
    }
    return connection.execute(statement.values(values)).rowcount
