"""Undelivered events, and the CRM records created by delivered events."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from wakeful.store.tables.base import metadata

# One row for each event and destination.
outbox = Table(
    "outbox",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("session_id", ForeignKey("sessions.id", name="fk_outbox_session"), nullable=False),
    Column("destination", String(40), nullable=False),
    Column("sequence", Integer, nullable=False),
    Column("type", String(40), nullable=False),
    Column("body", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("refusals", Integer, nullable=False),
    # Null makes it a dead letter.
    Column("due_at", Double),
    # Also makes it a dead letter, although an alert is still retried.
    Column("is_rejected", Boolean, nullable=False, server_default=false()),
    # A new alert for the session moves `due_at` forward, but never this.
    Column("held_until", Double, nullable=False),
    Column("last_failure", String(200)),
    UniqueConstraint("session_id", "destination", "sequence", name="uq_outbox_sequence"),
    Index("ix_outbox_due", "destination", "due_at"),
)

crm_records = Table(
    "crm_records",
    metadata,
    Column("session_id", ForeignKey("sessions.id", name="fk_records_session"), primary_key=True),
    Column("destination", String(40), primary_key=True),
    Column("record_id", String(255), nullable=False),
    # The latest event written to it.
    Column("sequence", Integer, nullable=False),
)
