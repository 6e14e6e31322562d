"""What the listeners record about a desk's threads, contacts and messages."""

from sqlalchemy import Column, Double, String, Table

from wakeful.store.tables.base import metadata

desk_threads = Table(
    "desk_threads",
    metadata,
    Column("thread", String(255), primary_key=True),
    Column("conversation_id", String(255), nullable=False, index=True),
)

# Many to many: a person can have concurrent conversations, and a desk can merge two contacts.
desk_persons = Table(
    "desk_persons",
    metadata,
    Column("person", String(255), primary_key=True),
    Column("conversation_id", String(255), primary_key=True, index=True),
)

# Apart from `desk_persons`, so that only an erasure by address follows these links.
desk_addresses = Table(
    "desk_addresses",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("conversation_id", String(255), primary_key=True, index=True),
)

# States of messages that are not in `turns`: erased ones, and replies whose failure arrived first.
desk_message_states = Table(
    "desk_message_states",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("state", String(20), nullable=False),
    Column("recorded_at", Double, nullable=False, index=True),
)
