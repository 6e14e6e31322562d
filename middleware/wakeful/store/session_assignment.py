"""Chooses the session of an incoming turn. The sender's timestamp is only a hint."""

import uuid
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from wakeful.store.tables.sessions import sessions, turns
from wakeful_models.core.records import RiskLevel, Role
from wakeful_policies.ordering import is_clock_offset

_UNANALYZED_URGENCY = RiskLevel.IMMINENT.rank - RiskLevel.NOT_ASSESSED.rank
_MAX_CANDIDATE_SESSIONS = 10
# A late turn may be the true first turn, so it may be dated slightly before all the others.
_START_TOLERANCE_SECONDS = 20


class AssignedSession(NamedTuple):
    id: str
    number: int
    seeker_status: str | None
    closed_at: float | None
    """By the sender's clock, if the close request gave a time."""

    def is_closed_before(self, at: float | None) -> bool:
        """Return True if the session closed before `at`. None means the present."""
        return self.closed_at is not None and (at is None or self.closed_at < at)


_SELECT_NEWEST_SESSIONS = (
    select(
        *sessions.c["id", "number", "seeker_status"],
        func.coalesce(sessions.c.sender_closed_at, sessions.c.closed_at),
    )
    .where(sessions.c.conversation_id == bindparam("conversation"))
    .order_by(sessions.c.number.desc())
    .limit(_MAX_CANDIDATE_SESSIONS)
)
_INSERT_SESSION = insert(sessions)


def get_or_create_session(
    connection: Connection,
    conversation_id: str,
    may_open: bool,
    at: float | None,
    received_at: float,
) -> AssignedSession:
    """Return the session during which the turn was written; else the latest or a new one.

    `may_open` is True for a seeker's message, which alone opens a session after a closed one.
    """
    rows = connection.execute(_SELECT_NEWEST_SESSIONS, {"conversation": conversation_id})
    candidates = [*map(AssignedSession._make, rows.all())]
    if at and (session := _find_session_at(connection, candidates, may_open, at, received_at)):
        return session
    latest = candidates[0] if candidates else None
    if latest and (latest.closed_at is None or not may_open):
        return latest
    if latest:
        # Its turns are analysed first, as the seeker may be answering its last question.
        is_due = (sessions.c.id == latest.id) & sessions.c.due_at.is_not(None)
        connection.execute(update(sessions).where(is_due).values(urgent=True))
    session = AssignedSession(str(uuid.uuid4()), latest.number + 1 if latest else 1, None, None)
    values = {
        "id": session.id,
        "conversation_id": conversation_id,
        "number": session.number,
        "opened_at": received_at,
        "turn_count": 0,
        "urgent": False,
        "revision": 0,
        "pass_count": 0,
        "urgency": _UNANALYZED_URGENCY,
        "owed_by": Role.COUNSELOR.value,
        "owed_since": received_at,
    }
    connection.execute(_INSERT_SESSION, values)
    return session


def _find_session_at(
    connection: Connection,
    candidates: list[AssignedSession],
    may_open: bool,
    at: float,
    received_at: float,
) -> AssignedSession | None:
    """Return the session whose time span contains `at`, unless `at` reflects a slow clock."""
    if all(session.closed_at is None or session.closed_at < at for session in candidates):
        return None
    nearest = None
    for session in candidates:
        query = select(*turns.c["role", "at", "received_at"]).filter_by(session_id=session.id)
        rows = connection.execute(query).all()
        if not rows or session.is_closed_before(at):
            break
        seeker_lags = [row.received_at - row.at for row in rows if row.role == Role.SEEKER]
        if may_open and is_clock_offset(received_at - at, seeker_lags):
            return None
        started_at = min(min(row.at, row.received_at) for row in rows)
        if at >= started_at:
            return session
        if at >= started_at - _START_TOLERANCE_SECONDS:
            nearest = session
    return nearest
