"""The outbox, CRM records, and desks' threads."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "outbox",
        sa.Column("id", sa.String(40), primary_key=True),
        sa.Column("session_id", sa.String(36), nullable=False),
        sa.Column("destination", sa.String(40), nullable=False),
        sa.Column("sequence", sa.Integer, nullable=False),
        sa.Column("type", sa.String(40), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("urgent", sa.Boolean, nullable=False),
        sa.Column("queued_at", sa.Double, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("refusals", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("last_failure", sa.String(200)),
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], name="fk_outbox_session"),
        sa.UniqueConstraint("session_id", "destination", "sequence", name="uq_outbox_sequence"),
    )
    op.create_index("ix_outbox_due", "outbox", ["destination", "due_at"])
    op.create_table(
        "crm_records",
        sa.Column("session_id", sa.String(36), primary_key=True),
        sa.Column("destination", sa.String(40), primary_key=True),
        sa.Column("record_id", sa.String(255), nullable=False),
        sa.Column("sequence", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], name="fk_records_session"),
    )
    op.create_table(
        "desk_threads",
        sa.Column("thread", sa.String(255), primary_key=True),
        sa.Column("conversation_id", sa.String(255), nullable=False, index=True),
    )
