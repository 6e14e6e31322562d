"""Finds sessions past the retention period, and removes their text and identifiers."""

from sqlalchemy import Connection, delete, false, insert, update

from wakeful.store.records import SELECT_SESSIONS, SessionRecord
from wakeful.store.tables.history import record_entries
from wakeful.store.tables.rasa import outgoing_replies
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import notes, training_copies


def list_expirable_sessions(
    connection: Connection, closed_before: float, now: float, limit: int
) -> list[SessionRecord]:
    query = SELECT_SESSIONS.where(
        sessions.c.expired == false(),
        sessions.c.closed_at <= closed_before,
        # A late turn is analyzed, and can alert, before it is deleted.
        sessions.c.due_at.is_(None) | (sessions.c.due_at > now),
    )
    return [*map(SessionRecord._make, connection.execute(query.limit(limit)))]


def insert_training_copy(connection: Connection, session_id: str, person: str, copy: str) -> None:
    row = {"session_id": session_id, "person": person, "conversation": copy}
    connection.execute(insert(training_copies).values(row))


def anonymize_session(
    connection: Connection, session_id: str, anonymous_id: str, result: str | None
) -> None:
    values = {
        "expired": True,
        "conversation_id": anonymous_id,
        "external_ref": None,
        "result": result,
        # Invalidates any analysis in progress, which then saves nothing.
        "pass_count": sessions.c.pass_count + 1,
        **dict.fromkeys(("progress", "override", "due_at", "urgency", "to_review_at", "blind_at")),
    }
    connection.execute(update(sessions).where(sessions.c.id == session_id).values(values))
    connection.execute(delete(turns).where(turns.c.session_id == session_id))
    connection.execute(delete(outgoing_replies).filter_by(session_id=session_id))
    for table in (notes, record_entries):
        connection.execute(update(table).filter_by(session_id=session_id).values(text=""))
