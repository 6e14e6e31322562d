"""Console alerts, their escalation deadlines, and follow-up pins."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select, update

from wakeful.store.tables.sessions import sessions
from wakeful.store.tables.staff import alerts
from wakeful_models.core.records import RiskLevel

_MAX_ESCALATIONS_PER_SWEEP = 200


class NewAlert(NamedTuple):
    session_id: str
    reason: str
    risk_level: RiskLevel
    reply_deadline: float | None = None
    """For a reply timeout, the deadline that expired, so that each deadline alerts once."""


class OverdueAlert(NamedTuple):
    id: int
    session_id: str
    reason: str
    result: str


class ReplyTimeout(NamedTuple):
    session_id: str
    expected_role: str
    risk_level: str
    deadline: float


def insert_alert(connection: Connection, alert: NewAlert, now: float, escalate_at: float) -> None:
    row = {
        "session_id": alert.session_id,
        "reason": str(alert.reason),
        "due_at": alert.reply_deadline,
        "raised_at": now,
        "gravity": alert.risk_level.at_least(RiskLevel.ELEVATED).rank,
        "escalate_at": escalate_at,
    }
    connection.execute(insert(alerts), row)


def renew_open_alert(
    connection: Connection, session_id: str, reason: str, now: float, window_seconds: float
) -> bool | None:
    """Give the session's unacknowledged alert for `reason` a new ID; return None if there is none.

    The new ID keeps an acknowledgement of the old one from covering the repeat. Return True if the
    alert was raised within `window_seconds`; otherwise reset `raised_at` and return False.
    """
    is_open = alerts.c.gravity.is_not(None)
    query = select(alerts).filter_by(session_id=session_id, reason=reason).where(is_open)
    if (row := connection.execute(query.limit(1)).first()) is None:
        return None
    values, is_recent = row._asdict(), now - row.raised_at < window_seconds
    old_id = values.pop("id")
    # Insert first: SQLite would otherwise reuse the ID of the deleted row.
    connection.execute(insert(alerts), values if is_recent else {**values, "raised_at": now})
    connection.execute(delete(alerts).filter_by(id=old_id))
    return bool(is_recent)


def escalate_overdue_alerts(
    connection: Connection, conversation_ids: Collection[str], now: float
) -> list[OverdueAlert]:
    """Mark the unacknowledged alerts with `escalate_at <= now` as escalated and return them."""
    query = (
        select(alerts.c.id, alerts.c.session_id, alerts.c.reason, sessions.c.result)
        .join(sessions)
        .where(alerts.c.escalate_at <= now, sessions.c.conversation_id.in_(conversation_ids))
        .order_by(alerts.c.escalate_at)
        .limit(_MAX_ESCALATIONS_PER_SWEEP)
    )
    if overdue := [*map(OverdueAlert._make, connection.execute(query))]:
        statement = update(alerts).where(alerts.c.id.in_([alert.id for alert in overdue]))
        connection.execute(statement.values(escalate_at=None, escalated_at=now))
    return overdue


def pop_reply_timeouts(
    connection: Connection, conversation_ids: Collection[str], now: float
) -> list[ReplyTimeout]:
    """Clear the expired reply deadlines and return those that have no alert yet."""
    # A session that is due for analysis may already contain the reply.
    is_expired = (sessions.c.watch_at <= now) & (
        sessions.c.due_at.is_(None) | (sessions.c.due_at > now)
    )
    is_expired &= sessions.c.conversation_id.in_(conversation_ids)
    has_alert = exists().where(
        alerts.c.session_id == sessions.c.id, alerts.c.due_at == sessions.c.watch_at
    )
    query = select(*sessions.c["id", "owed_by", "risk_level", "watch_at"])
    timeouts = [*map(ReplyTimeout._make, connection.execute(query.where(is_expired, ~has_alert)))]
    connection.execute(update(sessions).where(is_expired).values(watch_at=None))
    return timeouts
