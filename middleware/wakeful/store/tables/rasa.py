"""What the Rasa plugin polls for: counselors' replies, and erasures to repeat in its spool."""

from sqlalchemy import Column, Double, ForeignKey, Index, String, Table, Text

from wakeful.store.tables.base import metadata

outgoing_replies = Table(
    "outgoing_replies",
    metadata,
    Column("id", String(32), primary_key=True),
    Column(
        "session_id",
        ForeignKey("sessions.id", name="fk_outgoing_replies_session"),
        nullable=False,
        index=True,
    ),
    Column("counselor", String(200), nullable=False),
    Column("text", Text, nullable=False),
    Column("template", String(255), nullable=False),
    Column("created_at", Double, nullable=False),
    # Set when the plugin has spooled the reply: the `message_id` of the turn that it will post.
    Column("turn_message_id", String(255)),
    Column("failure_detail", Text),
    Index("ix_outgoing_replies_created", "created_at"),
)

spool_erasures = Table(
    "spool_erasures",
    metadata,
    # The SHA-256 of the plugin's conversation id, which is itself a keyed hash.
    Column("digest", String(64), primary_key=True),
    Column("erased_at", Double, nullable=False),
)
