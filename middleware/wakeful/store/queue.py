"""The analysis queue: due sessions, their turns, and the writes of a session update."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Double, bindparam, case, exists, false, select, true, update

from wakeful.store.records import SELECT_SESSIONS, SELECT_TURNS, SessionRecord, TurnRecord
from wakeful.store.sessions import build_due_values
from wakeful.store.tables.sessions import sessions, turns
from wakeful_models.core.records import RiskLevel, Role
from wakeful_models.encoder.runtime import Encoded, Encoder

_MAX_INTEGER = 2**31 - 1
_previous = sessions.alias("earlier")
_SELECT_DUE = select(sessions.c.id).where(
    sessions.c.due_at <= bindparam("now"),
    sessions.c.id.not_in(bindparam("busy", expanding=True)),
    ~exists().where(
        _previous.c.conversation_id == sessions.c.conversation_id,
        _previous.c.number == sessions.c.number - 1,
        _previous.c.due_at <= bindparam("now"),
    ),
)
_SELECT_FAST = (
    _SELECT_DUE.where(sessions.c.deferred_cost.is_(None))
    .order_by(sessions.c.urgent.desc(), sessions.c.due_at)
    .limit(bindparam("limit"))
)
_SELECT_DEFERRED = (
    _SELECT_DUE.where(sessions.c.deferred_cost <= bindparam("max_cost"))
    .order_by(sessions.c.deferred_cost, sessions.c.due_at)
    .limit(1)
)
_SELECT_SESSION = SELECT_SESSIONS.where(sessions.c.id == bindparam("session"))
_IS_SESSION_TURN = turns.c.session_id == bindparam("session")
_SELECT_ORDERED_TURNS = SELECT_TURNS.where(_IS_SESSION_TURN).order_by(turns.c.id)
_SELECT_ANALYZED = _SELECT_ORDERED_TURNS.where(turns.c.analyzed == true())
_SELECT_PENDING = _SELECT_ORDERED_TURNS.where(turns.c.analyzed == false()).limit(bindparam("limit"))
_SELECT_HAS_PENDING_SEEKER = select(
    exists().where(_IS_SESSION_TURN, turns.c.analyzed == false(), turns.c.role == Role.SEEKER.value)
)
_UPDATE_TURN = update(turns).where(turns.c.id == bindparam("turn"))
_is_revision_unchanged = sessions.c.revision == bindparam("seen_revision")
_UPDATE_SESSION = (
    update(sessions)
    .where(sessions.c.id == bindparam("session"), sessions.c.pass_count == bindparam("seen_passes"))
    .values(
        pass_count=sessions.c.pass_count + 1,
        deferred_cost=None,
        due_at=case(
            (_is_revision_unchanged, bindparam("next_due", type_=Double)), else_=bindparam("now")
        ),
        urgent=case(
            (_is_revision_unchanged, bindparam("still_urgent", type_=sessions.c.urgent.type)),
            else_=sessions.c.urgent,
        ),
    )
)


class TurnScore(NamedTuple):
    risk_score: float | None
    risk_level: RiskLevel


@dataclass(frozen=True)
class SessionUpdateRecord:
    """The values that one session update writes."""

    session: SessionRecord
    vectors: Mapping[int, Encoded | None]
    """Of the newly encoded turns, by row ID."""
    scores: Mapping[int, TurnScore]
    risk_level: RiskLevel
    progress: str
    result: str
    next_due_at: float | None
    is_urgent: bool
    console_columns: dict[str, Any]
    """The columns that the console sorts and filters by."""


def list_due_session_ids(
    connection: Connection, now: float, busy_session_ids: Collection[str], limit: int
) -> list[str]:
    """Return the due sessions that are not deferred: urgent ones first, then by `due_at`."""
    values = {"now": now, "busy": list(busy_session_ids), "limit": limit}
    return list(connection.scalars(_SELECT_FAST, values))


def list_cheapest_deferred_id(
    connection: Connection, now: float, busy_session_ids: Collection[str], max_cost: int | None
) -> list[str]:
    """Return at most one ID: that of the due session with the lowest `deferred_cost`."""
    values = {"now": now, "busy": list(busy_session_ids), "max_cost": max_cost or _MAX_INTEGER}
    return list(connection.scalars(_SELECT_DEFERRED, values))


def defer_session(connection: Connection, session_id: str, cost: int) -> None:
    statement = update(sessions).filter_by(id=session_id)
    connection.execute(statement.values(deferred_cost=min(cost, _MAX_INTEGER)))


def load_session(connection: Connection, session_id: str) -> SessionRecord | None:
    row = connection.execute(_SELECT_SESSION, {"session": session_id}).first()
    return SessionRecord._make(row) if row else None


def list_pending_turns(connection: Connection, session_id: str, limit: int) -> list[TurnRecord]:
    return [
        *map(
            TurnRecord._make,
            connection.execute(_SELECT_PENDING, {"session": session_id, "limit": limit}),
        )
    ]


def list_analyzed_turns(connection: Connection, session_id: str) -> list[TurnRecord]:
    return [*map(TurnRecord._make, connection.execute(_SELECT_ANALYZED, {"session": session_id}))]


def has_pending_seeker_turn(connection: Connection, session_id: str) -> bool:
    return bool(connection.scalar(_SELECT_HAS_PENDING_SEEKER, {"session": session_id}))


def decode_stored_vectors(turn: TurnRecord, encoder: Encoder) -> Encoded | None:
    if turn.encoder != encoder.fingerprint or turn.vectors is None:
        return None
    vectors = np.frombuffer(turn.vectors, "<f2").reshape(-1, encoder.width)
    return Encoded([(start, end) for start, end in turn.spans or ()], vectors, bool(turn.complete))


def save_session_update(
    connection: Connection, record: SessionUpdateRecord, encoder: Encoder, now: float
) -> bool:
    """Write `record`. Return False without writing if another process committed an update first."""
    session = record.session
    values = {
        "session": session.id,
        "seen_passes": session.pass_count,
        "seen_revision": session.revision,
        "now": now,
        "next_due": record.next_due_at,
        "still_urgent": record.is_urgent,
        "risk_level": record.risk_level.value,
        "progress": record.progress,
        "result": record.result,
        **record.console_columns,
    }
    if not connection.execute(_UPDATE_SESSION, values).rowcount:
        return False
    encoded_rows, rescored_rows = [], []
    for row_id, (risk_score, risk_level) in record.scores.items():
        row: dict[str, Any] = {
            "turn": row_id,
            "risk_score": risk_score,
            "risk_level": risk_level.value,
        }
        if row_id not in record.vectors:
            rescored_rows.append(row)
            continue
        encoded = record.vectors[row_id]
        encoded_rows.append(
            {
                **row,
                "analyzed": True,
                "encoder": encoded and encoder.fingerprint,
                "spans": encoded and encoded.spans,
                "vectors": encoded and encoded.vectors.astype("<f2").tobytes(),
                "complete": encoded and encoded.complete,
            }
        )
    for rows in filter(None, (encoded_rows, rescored_rows)):
        connection.execute(_UPDATE_TURN, rows)
    if session.closed_at is not None and record.risk_level != session.risk_level:
        # A late turn has changed the `prior_risk` of the next session.
        next_session = update(sessions).where(
            sessions.c.conversation_id == session.conversation_id,
            sessions.c.number == session.number + 1,
        )
        connection.execute(next_session.values(build_due_values(now, False)))
    return True


def reschedule_session(connection: Connection, session_id: str, due_at: float) -> None:
    connection.execute(update(sessions).where(sessions.c.id == session_id).values(due_at=due_at))
