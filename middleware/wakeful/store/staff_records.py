"""Reads and writes what staff record about one session."""

from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from wakeful.store.sessions import build_due_values
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import alerts, notes, reviews, surveys, warning_feedback
from wakeful_models.core.records import Role
from wakeful_policies.ordering import sort_turns

_CLOSE_ALERTS = (
    update(alerts).where(alerts.c.gravity.is_not(None)).values(gravity=None, escalate_at=None)
)
# Built once, because it runs for most turns.
_RESOLVE_ALERTS = _CLOSE_ALERTS.where(
    alerts.c.session_id == bindparam("session"), alerts.c.reason == bindparam("resolved_reason")
)


class AlertRecord(NamedTuple):
    id: int
    session_id: str
    reason: str
    raised_at: float
    escalated_at: float | None
    acknowledged_by: str | None
    acknowledged_at: float | None


class Note(NamedTuple):
    session_id: str
    kind: str
    summary: str
    text: str
    author: str
    at: float


class Review(NamedTuple):
    at: float
    blind: bool
    suggested: list[str]
    tags: list[str]
    primary_tags: list[str]


class TranscriptTurn(NamedTuple):
    id: int
    message_id: str
    role: str
    text: str
    at: float
    analyzed: bool
    risk_score: float | None
    risk_level: str | None
    counselor: str | None
    received_at: float
    delivery: str | None
    unread_count: int
    edit_of: str | None


def list_transcript_turns(connection: Connection, session_id: str) -> list[TranscriptTurn]:
    query = select(*turns.c[TranscriptTurn._fields]).filter_by(session_id=session_id)
    return sort_turns(map(TranscriptTurn._make, connection.execute(query)))


def get_last_analyzed_turn_id(connection: Connection, session_id: str) -> int:
    query = select(func.max(turns.c.id)).where(turns.c.session_id == session_id, turns.c.analyzed)
    return connection.scalar(query) or 0


def has_seeker_turn_after(connection: Connection, session_id: str, turn_id: int | None) -> bool:
    if turn_id is None:
        return False
    query = select(turns.c.id).filter_by(session_id=session_id, role=Role.SEEKER.value)
    return connection.scalar(query.where(turns.c.id > turn_id).limit(1)) is not None


def list_alerts(connection: Connection, session_id: str) -> list[AlertRecord]:
    query = select(*alerts.c[AlertRecord._fields]).filter_by(session_id=session_id)
    return list(map(AlertRecord._make, connection.execute(query.order_by(alerts.c.id))))


def acknowledge_alerts(
    connection: Connection, session_id: str, last_alert_id: int | None, actor: str, now: float
) -> int:
    """Acknowledge the alerts up to `last_alert_id`, or all with None. Return their count."""
    condition = alerts.c.session_id == session_id
    if last_alert_id is not None:
        condition &= alerts.c.id <= last_alert_id
    return _close_alerts(connection, condition, acknowledged_by=actor, acknowledged_at=now)


def acknowledge_closed_sessions(
    connection: Connection, last_alert_id: int, actor: str, now: float
) -> None:
    closed_at = select(sessions.c.closed_at).where(sessions.c.id == alerts.c.session_id)
    condition = closed_at.scalar_subquery().is_not(None) & (alerts.c.id <= last_alert_id)
    _close_alerts(connection, condition, acknowledged_by=actor, acknowledged_at=now)


def resolve_alerts(connection: Connection, session_id: str, *reasons: str) -> None:
    """Close the alerts with one of `reasons`, whose condition has ended, unacknowledged."""
    for reason in reasons:
        connection.execute(_RESOLVE_ALERTS, {"session": session_id, "resolved_reason": reason})


def list_notes(connection: Connection, session_id: str) -> list[Note]:
    query = select(*notes.c[Note._fields]).filter_by(session_id=session_id)
    return list(map(Note._make, connection.execute(query.order_by(notes.c.id))))


def insert_note(connection: Connection, note: Note) -> None:
    connection.execute(insert(notes), note._asdict())


def get_hand_over_notes(connection: Connection, session_ids: list[str]) -> dict[str, Note]:
    """Return the latest hand-over note of each session that has one."""
    query = select(*notes.c[Note._fields]).where(notes.c.session_id.in_(session_ids))
    rows = connection.execute(query.filter_by(kind="hand_over").order_by(notes.c.id))
    return {row.session_id: Note._make(row) for row in rows}


def touch_session(connection: Connection, session_id: str) -> None:
    """Make the session's open pages render again."""
    statement = update(sessions).filter_by(id=session_id)
    connection.execute(statement.values(page_version=sessions.c.page_version + 1))


def update_and_reanalyze(
    connection: Connection, session_id: str, now: float, **columns: str | None
) -> None:
    """Set `columns` on the session and mark it due, so that analysis rebuilds its result."""
    statement = update(sessions).filter_by(id=session_id)
    connection.execute(statement.values(**columns, **build_due_values(now, True)))


def find_review(connection: Connection, session_id: str, reviewer: str) -> Review | None:
    query = select(*reviews.c[Review._fields]).filter_by(session_id=session_id, reviewer=reviewer)
    row = connection.execute(query).first()
    return Review._make(row) if row else None


def save_review(connection: Connection, session_id: str, reviewer: str, review: Review) -> None:
    key = {"session_id": session_id, "reviewer": reviewer}
    _replace_row(connection, reviews, key, **review._asdict())


def has_warning_feedback(connection: Connection, session_id: str) -> bool:
    query = select(warning_feedback).filter_by(session_id=session_id)
    return connection.execute(query).first() is not None


def save_warning_feedback(connection: Connection, session_id: str, turn: int, useful: bool) -> None:
    key = {"session_id": session_id, "turn": turn}
    _replace_row(connection, warning_feedback, key, useful=useful)


def save_survey(connection: Connection, session_id: str, moment: str, answers: list[float]) -> None:
    _replace_row(connection, surveys, {"session_id": session_id, "moment": moment}, answers=answers)


def _close_alerts(connection: Connection, condition: ColumnElement[bool], **values: Any) -> int:
    return connection.execute(_CLOSE_ALERTS.where(condition).values(**values)).rowcount


def _replace_row(connection: Connection, table: Table, key: dict[str, Any], **values: Any) -> None:
    connection.execute(delete(table).filter_by(**key))
    connection.execute(insert(table).values(**key, **values))
