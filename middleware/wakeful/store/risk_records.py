"""Queries for the risk record."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, select

from wakeful.schemas.risk_record import ConfirmedAssessment, RecordEntry, RiskRecord
from wakeful.store.records import SessionRecord
from wakeful.store.tables.history import record_entries, risk_assessments
from wakeful.store.tables.sessions import sessions, turns
from wakeful_policies.risk_record import Confirmation, ItemStatus


class NewEntry(NamedTuple):
    session_id: str
    request_id: str
    kind: str
    label: str
    text: str
    author: str
    at: float


class StoredAssessment(NamedTuple):
    id: int
    confirmation: Confirmation
    last_seen: int
    author: str
    at: float


def load_risk_record(connection: Connection, session_id: str) -> RiskRecord:
    assessment = None
    if stored := find_assessment(connection, session_id):
        at = datetime.fromtimestamp(stored.at, UTC)
        assessment = ConfirmedAssessment(**stored.confirmation.statuses, by=stored.author, at=at)
    return RiskRecord(assessment=assessment, entries=list_entries(connection, session_id))


def list_entries(connection: Connection, session_id: str) -> list[RecordEntry]:
    query = select(record_entries).filter_by(session_id=session_id).order_by(record_entries.c.id)
    return [_build_entry(row) for row in connection.execute(query)]


def find_earlier_entry(
    connection: Connection, session: SessionRecord, kind: str
) -> tuple[str, RecordEntry] | None:
    """Return the session ID and the newest entry of `kind` in any session before `session`."""
    query = (
        select(record_entries)
        .join(sessions)
        .where(
            sessions.c.conversation_id == session.conversation_id,
            sessions.c.number < session.number,
            record_entries.c.kind == kind,
        )
    )
    row = connection.execute(query.order_by(record_entries.c.id.desc()).limit(1)).first()
    return (row.session_id, _build_entry(row)) if row else None


def has_entry(connection: Connection, entry: NewEntry) -> bool:
    """Return True if `entry` is stored, comparing all fields except the label and the time."""
    keys = {name: value for name, value in entry._asdict().items() if name not in {"label", "at"}}
    return connection.scalar(select(record_entries.c.id).filter_by(**keys)) is not None


def insert_entry(connection: Connection, entry: NewEntry) -> None:
    connection.execute(insert(record_entries), entry._asdict())


def find_assessment(connection: Connection, session_id: str) -> StoredAssessment | None:
    query = select(risk_assessments).filter_by(session_id=session_id)
    row = connection.execute(query.order_by(risk_assessments.c.id.desc()).limit(1)).first()
    if row is None:
        return None
    statuses, computed = (
        {item: ItemStatus(status) for item, status in stored.items()}
        for stored in (row.statuses, row.computed)
    )
    confirmation = Confirmation(statuses, computed)
    return StoredAssessment(row.id, confirmation, row.last_seen, row.author, row.at)


def insert_assessment(
    connection: Connection,
    session_id: str,
    confirmation: Confirmation,
    last_seen: int,
    author: str,
    now: float,
) -> None:
    row = {"session_id": session_id, "last_seen": last_seen, "author": author, "at": now}
    statuses = {"statuses": dict(confirmation.statuses), "computed": dict(confirmation.computed)}
    connection.execute(insert(risk_assessments), row | statuses)


def has_risk_turn_after(
    connection: Connection, session_id: str, last_seen: int, threshold: float
) -> bool:
    query = select(func.max(turns.c.risk_score)).filter_by(session_id=session_id)
    return (connection.scalar(query.where(turns.c.id > last_seen)) or 0) >= threshold


def _build_entry(row: Any) -> RecordEntry:
    at = datetime.fromtimestamp(row.at, UTC)
    return RecordEntry(
        id=row.id, kind=row.kind, label=row.label, text=row.text, by=row.author, at=at
    )
