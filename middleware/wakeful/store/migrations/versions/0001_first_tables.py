"""Sessions, turns and heartbeats."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("conversation_id", sa.String(255), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("channel", sa.String(255)),
        sa.Column("external_ref", sa.String(255)),
        sa.Column("opened_at", sa.Double, nullable=False),
        sa.Column("deadline_at", sa.Double, index=True),
        sa.Column("closed_at", sa.Double),
        sa.Column("close_reason", sa.String(20)),
        sa.Column("turn_count", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double, index=True),
        sa.Column("urgent", sa.Boolean, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("event_count", sa.Integer, nullable=False, server_default="0"),
        sa.Column("pass_count", sa.Integer, nullable=False),
        sa.Column("risk_level", sa.String(20)),
        sa.Column("progress", sa.Text),
        sa.Column("result", sa.Text),
        sa.Column("urgency", sa.Integer),
        sa.Column("owed_by", sa.String(20)),
        sa.Column("owed_since", sa.Double),
        sa.Column("watch_at", sa.Double, index=True),
        sa.Column("pin_rank", sa.Integer),
        sa.Column("to_review_at", sa.Double, index=True),
        sa.Column("blind_at", sa.Double, index=True),
        sa.Column("override", sa.Text),
        sa.Column("confirmation", sa.Text),
        sa.Column("expired", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.UniqueConstraint("conversation_id", "number", name="uq_sessions_number"),
    )
    op.create_index("ix_sessions_queue", "sessions", ["urgency", "owed_by", "owed_since"])
    op.create_index("ix_sessions_pinned", "sessions", ["pin_rank", "closed_at"])
    op.create_index("ix_sessions_retention", "sessions", ["expired", "closed_at"])
    op.create_table(
        "turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("session_id", sa.String(36), nullable=False),
        sa.Column("conversation_id", sa.String(255), nullable=False),
        sa.Column("message_id", sa.String(255), nullable=False),
        sa.Column("role", sa.String(20), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("after_close", sa.Boolean, nullable=False),
        sa.Column("analyzed", sa.Boolean, nullable=False),
        sa.Column("encoder", sa.String(16)),
        sa.Column("spans", sa.JSON),
        sa.Column("vectors", sa.LargeBinary),
        sa.Column("complete", sa.Boolean),
        sa.Column("risk_score", sa.Double),
        sa.Column("risk_level", sa.String(20)),
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], name="fk_turns_session"),
        sa.UniqueConstraint("conversation_id", "message_id", name="uq_turns_message"),
    )
    op.create_index("ix_turns_in_order", "turns", ["session_id", "analyzed", "at", "id"])
    op.create_table(
        "heartbeats",
        sa.Column("name", sa.String(40), primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
