"""Finds all of one person's records, and deletes them from every table that can hold them."""

from collections.abc import Collection
from itertools import batched

from sqlalchemy import Connection, Table, delete, select

from wakeful.store.desk_messages import DESK_MESSAGE_ID, ERASED, record_message_states
from wakeful.store.tables import metadata
from wakeful.store.tables.desks import desk_persons, desk_threads
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import training_copies

KEY_COLUMNS = ("session_id", "conversation_id")
"""A table with either column is erased through it, with no registration."""

_IDS_PER_STATEMENT = 500


def list_personal_tables() -> list[Table]:
    """Return the tables that erasure deletes from, `sessions` first."""
    tables = [table for table in metadata.sorted_tables if {*KEY_COLUMNS} & {*table.c.keys()}]
    return sorted(tables, key=lambda table: table is not sessions)


def find_conversation_ids(connection: Connection, identifiers: Collection[str]) -> set[str]:
    """Return the conversations that `identifiers` name, by the first kind of ID that matches.

    A case number that equals another person's conversation ID thus erases only one of the two.
    """
    for column in (
        sessions.c.conversation_id,
        sessions.c.id,
        desk_threads.c.thread,
        desk_persons.c.person,
        sessions.c.external_ref,
    ):
        query = select(column.table.c.conversation_id).where(column.in_(identifiers))
        if conversation_ids := set(connection.scalars(query)):
            return conversation_ids
    return set()


def expand_to_person(connection: Connection, keys: Collection[str]) -> set[str]:
    """Return `keys` with every person and conversation ID that a desk links to them."""
    linked, added = set(keys), set(keys)
    while added:
        is_linked = desk_persons.c.person.in_(added) | desk_persons.c.conversation_id.in_(added)
        rows = connection.execute(select(desk_persons).where(is_linked))
        added = {key for row in rows for key in row} - linked
        linked |= added
    return linked


def list_session_ids(
    connection: Connection, conversation_ids: Collection[str], digests: Collection[str]
) -> list[str]:
    """Include the expired sessions that share a training copy's `person` with `digests`."""
    copies = training_copies.c
    retained = select(sessions.c.id).where(sessions.c.conversation_id.in_(conversation_ids))
    persons = connection.scalars(select(copies.person).where(copies.session_id.in_(retained)))
    copied = select(copies.session_id).where(copies.person.in_({*digests, *persons}))
    return list(connection.scalars(retained.union(copied)))


def delete_person(
    connection: Connection, conversation_ids: Collection[str], session_ids: list[str], now: float
) -> None:
    """Delete the rows, and mark desk messages as erased so that a poll cannot restore them."""
    is_from_desk = turns.c.conversation_id.in_(select(desk_threads.c.conversation_id))
    query = select(DESK_MESSAGE_ID).where(turns.c.conversation_id.in_(conversation_ids))
    message_ids = set(connection.scalars(query.where(is_from_desk)))
    record_message_states(connection, message_ids, ERASED, now)
    for table in reversed(list_personal_tables()):
        for name, keys in zip(KEY_COLUMNS, (session_ids, conversation_ids), strict=True):
            column = table.c.get("id" if table is sessions and name == "session_id" else name)
            if column is not None:
                for chunk in batched(keys, _IDS_PER_STATEMENT, strict=False):
                    connection.execute(delete(table).where(column.in_(chunk)))
