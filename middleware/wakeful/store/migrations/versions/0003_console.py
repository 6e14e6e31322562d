"""Alerts, reviews, accounts and the audit log."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("id", Serial, primary_key=True),
        sa.Column(
            "session_id", sa.String(36), sa.ForeignKey("sessions.id"), nullable=False, index=True
        ),
        sa.Column("reason", sa.String(40), nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("raised_at", sa.Double, nullable=False),
        sa.Column("gravity", sa.Integer, index=True),
        sa.Column("escalate_at", sa.Double, index=True),
        sa.Column("escalated_at", sa.Double),
        sa.Column("acknowledged_by", sa.String(200)),
        sa.Column("acknowledged_at", sa.Double),
    )
    op.create_table(
        "notes",
        sa.Column("id", Serial, primary_key=True),
        sa.Column(
            "session_id", sa.String(36), sa.ForeignKey("sessions.id"), nullable=False, index=True
        ),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("summary", sa.String(100), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author", sa.String(200), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("session_id", sa.String(36), sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("reviewer", sa.String(200), primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("blind", sa.Boolean, nullable=False),
        sa.Column("suggested", sa.JSON, nullable=False),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("primary_tags", sa.JSON, nullable=False),
    )
    op.create_table(
        "surveys",
        sa.Column("session_id", sa.String(36), sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("moment", sa.String(10), primary_key=True),
        sa.Column("answers", sa.JSON, nullable=False),
    )
    op.create_table(
        "warning_feedback",
        sa.Column("session_id", sa.String(36), sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("turn", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("useful", sa.Boolean, nullable=False),
    )
    op.create_table(
        "training_copies",
        sa.Column("session_id", sa.String(36), sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("person", sa.String(64), nullable=False, index=True),
        sa.Column("conversation", sa.Text, nullable=False),
    )
    op.create_table(
        "users",
        sa.Column("key", sa.String(80), primary_key=True),
        sa.Column("name", sa.String(80), nullable=False),
        sa.Column("role", sa.String(20), nullable=False),
        sa.Column("password_hash", sa.String(200)),
        sa.Column("disabled", sa.Boolean, nullable=False),
    )
    op.create_table(
        "sign_ins",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("user_key", sa.String(80), sa.ForeignKey("users.key"), nullable=False),
        sa.Column("is_link", sa.Boolean, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "api_tokens",
        sa.Column("name", sa.String(80), primary_key=True),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("scope", sa.String(20), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("actor", sa.String(200), nullable=False, index=True),
        sa.Column("action", sa.String(100), nullable=False),
        sa.Column("subject", sa.String(100), nullable=False, index=True),
    )
    op.create_index("ix_reviews_blind", "reviews", ["blind", "at"])
