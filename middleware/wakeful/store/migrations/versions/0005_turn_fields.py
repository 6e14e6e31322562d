"""A turn's author, unread parts, edits and delivery state; the seeker's status; rejected events."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("turns", sa.Column("counselor", sa.String(200)))
    op.add_column(
        "turns", sa.Column("unread_count", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column("turns", sa.Column("edit_of", sa.String(255)))
    op.add_column("turns", sa.Column("delivery", sa.String(20)))
    op.add_column(
        "turns", sa.Column("is_late", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column(
        "outbox", sa.Column("is_rejected", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("sessions", sa.Column("seeker_status", sa.String(20)))
    op.add_column("sessions", sa.Column("sender_closed_at", sa.Double))
    op.add_column("sessions", sa.Column("deferred_cost", sa.Integer))
    op.add_column(
        "sessions", sa.Column("delivery_revision", sa.Integer, nullable=False, server_default="0")
    )
