"""Sessions, their turns, and the sweep's heartbeat."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from wakeful.store.tables.base import Serial, metadata

sessions = Table(
    "sessions",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("conversation_id", String(255), nullable=False),
    Column("number", Integer, nullable=False),
    Column("channel", String(255)),
    Column("external_ref", String(255), index=True),
    Column("opened_at", Double, nullable=False),
    Column("deadline_at", Double, index=True),
    Column("closed_at", Double),
    # The time of the close by the sender's clock, if the request gave one.
    Column("sender_closed_at", Double),
    Column("seeker_status", String(20)),
    Column("close_reason", String(20)),
    Column("turn_count", Integer, nullable=False),
    # When the session is next due for analysis, and whether it has priority.
    Column("due_at", Double, index=True),
    Column("urgent", Boolean, nullable=False),
    # Incremented by intake and closing, so that analysis detects concurrent changes.
    Column("revision", Integer, nullable=False),
    # Incremented when a reply starts or stops counting as delivered.
    Column("delivery_revision", Integer, nullable=False, server_default="0"),
    # Set while the next update is too expensive for the fast analysis pool.
    Column("deferred_cost", Integer),
    Column("event_count", Integer, nullable=False, server_default="0"),
    # Written by analysis alone.
    Column("pass_count", Integer, nullable=False),
    Column("risk_level", String(20)),
    Column("progress", Text),
    Column("result", Text),
    # Console sort keys, maintained by analysis. `urgency` is null once the close is analysed.
    Column("urgency", Integer),
    Column("owed_by", String(20)),
    Column("owed_since", Double),
    Column("watch_at", Double, index=True),
    # The rank of the risk level, until someone records a follow-up.
    Column("pin_rank", Integer),
    Column("follow_up_owner", String(200)),
    Column("follow_up_due_at", Double),
    # Equals `follow_up_due_at` until the overdue alert is raised.
    Column("follow_up_escalate_at", Double, index=True),
    Column("follow_up_version", Integer, nullable=False, server_default="0"),
    Column("owner", String(200)),
    # True if a person or a desk chose the owner, which a turn's `counselor` then cannot change.
    Column("is_assigned", Boolean, nullable=False, server_default=false()),
    # Incremented by staff actions, so that the session's open pages render again.
    Column("page_version", Integer, nullable=False, server_default="0"),
    Column("to_review_at", Double, index=True),
    Column("blind_at", Double, index=True),
    # What staff have recorded, as JSON. Analysis reads these.
    Column("override", Text),
    Column("confirmation", Text),
    Column("expired", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("conversation_id", "number", name="uq_sessions_number"),
    Index("ix_sessions_queue", "urgency", "owed_by", "owed_since"),
    Index("ix_sessions_owned", "owner", "urgency", "owed_by", "owed_since"),
    Index("ix_sessions_follow_ups", "follow_up_owner", "pin_rank", "closed_at"),
    Index("ix_sessions_pinned", "pin_rank", "closed_at"),
    # For the search: each is in result order, and also covers the other two filters.
    Index("ix_sessions_search", "opened_at", "id"),
    Index("ix_sessions_search_owner", "owner", "opened_at", "id", "risk_level", "channel"),
    Index("ix_sessions_search_risk_level", "risk_level", "opened_at", "id", "owner", "channel"),
    Index("ix_sessions_search_channel", "channel", "opened_at", "id", "owner", "risk_level"),
    Index("ix_sessions_retention", "expired", "closed_at"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("session_id", ForeignKey("sessions.id", name="fk_turns_session"), nullable=False),
    Column("conversation_id", String(255), nullable=False),
    Column("message_id", String(255), nullable=False),
    Column("role", String(20), nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("received_at", Double, nullable=False),
    # Feedback, or a reply dated after the close: stored, but excluded from the departure.
    Column("after_close", Boolean, nullable=False),
    # A seeker's turn that was stored after the close.
    Column("is_late", Boolean, nullable=False, server_default=false()),
    Column("counselor", String(200)),
    Column("unread_count", Integer, nullable=False, server_default="0"),
    # The message ID that this turn reused with different content.
    Column("edit_of", String(255)),
    Column("delivery", String(20)),
    Column("analyzed", Boolean, nullable=False),
    Column("encoder", String(16)),
    Column("spans", JSON),
    Column("vectors", LargeBinary),
    Column("complete", Boolean),
    # A seeker turn's own score, and the level that the session then had.
    Column("risk_score", Double),
    Column("risk_level", String(20)),
    UniqueConstraint("conversation_id", "message_id", name="uq_turns_message"),
    Index("ix_turns_in_order", "session_id", "analyzed", "at", "id"),
)

heartbeats = Table(
    "heartbeats",
    metadata,
    Column("name", String(40), primary_key=True),
    Column("at", Double, nullable=False),
)
