"""Replies written in the console, and erasures for the Rasa plugin's spool."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "outgoing_replies",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column(
            "session_id",
            sa.String(36),
            sa.ForeignKey("sessions.id", name="fk_outgoing_replies_session"),
            nullable=False,
            index=True,
        ),
        sa.Column("counselor", sa.String(200), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("template", sa.String(255), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("turn_message_id", sa.String(255)),
        sa.Column("failure_detail", sa.Text),
    )
    op.create_index("ix_outgoing_replies_created", "outgoing_replies", ["created_at"])
    op.create_table(
        "spool_erasures",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("erased_at", sa.Double, nullable=False),
    )
