"""The tag index of the session search, and the risk record."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Index, String, Table, Text

from wakeful.store.tables.base import Serial, metadata

# A session's confirmed tags or, until confirmation, its suggested tags.
session_tags = Table(
    "session_tags",
    metadata,
    Column("session_id", String(36), ForeignKey("sessions.id"), primary_key=True),
    Column("tag", Text, primary_key=True),
    Column("opened_at", Double, nullable=False),
    Index("ix_session_tags_search", "tag", "opened_at", "session_id"),
)

# Append-only, except that retention clears `text`.
record_entries = Table(
    "record_entries",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("session_id", String(36), ForeignKey("sessions.id"), nullable=False, index=True),
    Column("request_id", String(64), nullable=False),
    Column("kind", String(40), nullable=False),
    # Copied from the settings, so that an entry outlives the removal of its kind.
    Column("label", String(100), nullable=False),
    Column("text", Text, nullable=False),
    Column("author", String(200), nullable=False),
    Column("at", Double, nullable=False),
)

# Append-only. A session's row with the highest ID applies, and that ID is its version.
risk_assessments = Table(
    "risk_assessments",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("session_id", String(36), ForeignKey("sessions.id"), nullable=False, index=True),
    Column("statuses", JSON, nullable=False),
    # What the model had computed, and the last turn's row ID, when `author` began the form.
    Column("computed", JSON, nullable=False),
    Column("last_seen", Serial, nullable=False),
    Column("author", String(200), nullable=False),
    Column("at", Double, nullable=False),
)
