"""Alerts, staff records, training copies and reports."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
)

from wakeful.store.tables.base import Serial, metadata

alerts = Table(
    "alerts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("session_id", String(36), ForeignKey("sessions.id"), nullable=False, index=True),
    Column("reason", String(40), nullable=False),
    # For a reply timeout, the deadline that expired, so that each deadline alerts once.
    Column("due_at", Double),
    Column("raised_at", Double, nullable=False),
    # The rank of the risk level, and null once it is acknowledged.
    Column("gravity", Integer, index=True),
    Column("escalate_at", Double, index=True),
    Column("escalated_at", Double),
    Column("acknowledged_by", String(200)),
    Column("acknowledged_at", Double),
)

presence = Table(
    "presence",
    metadata,
    Column("name", String(80), primary_key=True),
    Column("seen_at", Double, nullable=False),
    Column("is_away", Boolean, nullable=False),
)

notes = Table(
    "notes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("session_id", String(36), ForeignKey("sessions.id"), nullable=False, index=True),
    Column("kind", String(20), nullable=False),
    Column("summary", String(100), nullable=False),
    Column("text", Text, nullable=False),
    Column("author", String(200), nullable=False),
    Column("at", Double, nullable=False),
)

reviews = Table(
    "reviews",
    metadata,
    Column("session_id", String(36), ForeignKey("sessions.id"), primary_key=True),
    Column("reviewer", String(200), primary_key=True),
    Column("at", Double, nullable=False),
    Column("blind", Boolean, nullable=False),
    Column("suggested", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("primary_tags", JSON, nullable=False),
    Index("ix_reviews_blind", "blind", "at"),
)

surveys = Table(
    "surveys",
    metadata,
    Column("session_id", String(36), ForeignKey("sessions.id"), primary_key=True),
    Column("moment", String(10), primary_key=True),
    Column("answers", JSON, nullable=False),
)

warning_feedback = Table(
    "warning_feedback",
    metadata,
    Column("session_id", String(36), ForeignKey("sessions.id"), primary_key=True),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("useful", Boolean, nullable=False),
)

training_copies = Table(
    "training_copies",
    metadata,
    Column("session_id", String(36), ForeignKey("sessions.id"), primary_key=True),
    # A digest of the conversation id, by which erasure finds the copy.
    Column("person", String(64), nullable=False, index=True),
    Column("conversation", Text, nullable=False),
)

# Only the latest.
reports = Table(
    "reports",
    metadata,
    Column("asked_at", Double, primary_key=True),
    Column("asked_by", String(200), nullable=False),
    Column("first", Date),
    Column("last", Date),
    # The last heartbeat of the replica that is building the report.
    Column("alive_at", Double, nullable=False),
    Column("html", Text),
    Column("problem", Text),
)
