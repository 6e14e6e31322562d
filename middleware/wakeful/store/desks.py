"""Links between a desk's threads, its contacts and conversations.

A desk opens a new thread for a returning seeker. Linking both threads to one conversation gives the
new session its `prior_risk`.
"""

from collections.abc import Collection, Set

from sqlalchemy import Connection, delete, exists, insert, select

from wakeful.store.sessions import RETURN_SECONDS, close_on_request, get_latest_session_id
from wakeful.store.tables.desks import desk_addresses, desk_persons, desk_threads
from wakeful.store.tables.sessions import sessions, turns
from wakeful_models.core.records import RiskLevel, Role

# Desks give some times in whole seconds.
_ROUNDING_SECONDS = 1


def find_thread_conversation(connection: Connection, thread: str) -> str | None:
    query = select(desk_threads.c.conversation_id).where(desk_threads.c.thread == thread)
    conversation_id: str | None = connection.scalar(query)
    return conversation_id


def list_persons(connection: Connection, conversation_id: str) -> list[str]:
    query = select(desk_persons.c.person).filter_by(conversation_id=conversation_id)
    return list(connection.scalars(query.order_by(desk_persons.c.person)))


def list_seeker_threads(connection: Connection, conversation_id: str) -> set[str]:
    """Return the conversation's threads in which the seeker has written."""
    query = select(sessions.c.external_ref).filter_by(conversation_id=conversation_id)
    return {thread for thread in connection.scalars(query) if thread}


def link_thread(connection: Connection, thread: str, person: str | None, at: float) -> str:
    """Return the conversation of `thread`, which is chosen once, and link `person` to it."""
    conversation_id = find_thread_conversation(connection, thread)
    if conversation_id is None:
        conversation_id = (person and _choose_conversation(connection, person, at)) or thread
        row = {"thread": thread, "conversation_id": conversation_id}
        connection.execute(insert(desk_threads).values(row))
    if person and person not in list_persons(connection, conversation_id):
        row = {"person": person, "conversation_id": conversation_id}
        connection.execute(insert(desk_persons).values(row))
    return conversation_id


def is_linked(
    connection: Connection, conversation_id: str, person: str | None, address_digests: Set[str]
) -> bool:
    has_person = person in {None, *list_persons(connection, conversation_id)}
    return has_person and address_digests <= _list_address_digests(connection, conversation_id)


def link_addresses(connection: Connection, conversation_id: str, digests: Set[str]) -> None:
    for digest in digests - _list_address_digests(connection, conversation_id):
        row = {"digest": digest, "conversation_id": conversation_id}
        connection.execute(insert(desk_addresses).values(row))


def list_address_conversations(connection: Connection, digest: str) -> list[str]:
    return list(
        connection.scalars(select(desk_addresses.c.conversation_id).filter_by(digest=digest))
    )


def find_current_session(connection: Connection, thread: str) -> str | None:
    """Return the open session of `thread`, unless the seeker has moved to another thread."""
    conversation_id = find_thread_conversation(connection, thread)
    latest_id = conversation_id and get_latest_session_id(connection, conversation_id)
    query = select(sessions.c.id).where(
        sessions.c.id == latest_id,
        sessions.c.closed_at.is_(None),
        sessions.c.external_ref.is_(None) | (sessions.c.external_ref == thread),
    )
    session_id: str | None = connection.scalar(query)
    return session_id


def close_thread(connection: Connection, thread: str, closed_at: float, now: float) -> None:
    """Close the thread's session, unless the seeker wrote after `closed_at` or in a new thread."""
    session_id = find_current_session(connection, thread)
    written_since = exists().where(
        turns.c.session_id == session_id,
        turns.c.role == Role.SEEKER.value,
        ~turns.c.after_close,
        turns.c.at >= closed_at + _ROUNDING_SECONDS,
    )
    if session_id and not connection.scalar(select(written_since)):
        close_on_request(connection, session_id, now, closed_at + _ROUNDING_SECONDS)


def delete_threads(connection: Connection, session_ids: Collection[str]) -> None:
    """Delete the links of each conversation whose latest session is in `session_ids`."""
    later = sessions.alias("later")
    conversation_ids = select(sessions.c.conversation_id).where(
        sessions.c.id.in_(session_ids),
        ~exists().where(
            later.c.conversation_id == sessions.c.conversation_id,
            later.c.number > sessions.c.number,
        ),
    )
    for table in (desk_threads, desk_persons, desk_addresses):
        connection.execute(delete(table).where(table.c.conversation_id.in_(conversation_ids)))


def _list_address_digests(connection: Connection, conversation_id: str) -> set[str]:
    query = select(desk_addresses.c.digest).filter_by(conversation_id=conversation_id)
    return set(connection.scalars(query))


def _choose_conversation(connection: Connection, person: str, at: float) -> str | None:
    """Return the person's conversation with the highest recent risk that was idle at `at`."""
    linked = select(desk_persons.c.conversation_id).where(desk_persons.c.person == person)
    conversation_ids = {person, *connection.scalars(linked)}
    query = select(*sessions.c["conversation_id", "closed_at", "risk_level"])
    rows = connection.execute(query.where(sessions.c.conversation_id.in_(conversation_ids))).all()
    busy_ids = {row.conversation_id for row in rows if row.closed_at is None or row.closed_at >= at}
    candidates = [
        (
            RiskLevel(row.risk_level or RiskLevel.NOT_ASSESSED).rank
            if row.closed_at >= at - RETURN_SECONDS
            else -1,
            row.closed_at,
            str(row.conversation_id),
        )
        for row in rows
        if row.conversation_id not in busy_ids
    ]
    if candidates:
        return max(candidates)[2]
    return None if person in busy_ids else person
