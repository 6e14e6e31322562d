"""Session owners, follow-up deadlines and staff presence."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for column in (
        sa.Column("owner", sa.String(200)),
        sa.Column("is_assigned", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("follow_up_owner", sa.String(200)),
        sa.Column("follow_up_due_at", sa.Double),
        sa.Column("follow_up_escalate_at", sa.Double),
        sa.Column("follow_up_version", sa.Integer, nullable=False, server_default="0"),
        sa.Column("page_version", sa.Integer, nullable=False, server_default="0"),
    ):
        op.add_column("sessions", column)
    op.create_index("ix_sessions_owned", "sessions", ["owner", "urgency", "owed_by", "owed_since"])
    op.create_index(
        "ix_sessions_follow_ups", "sessions", ["follow_up_owner", "pin_rank", "closed_at"]
    )
    op.create_index("ix_sessions_follow_up_escalate_at", "sessions", ["follow_up_escalate_at"])
    # Existing follow-ups get a due time but no escalation, so that an upgrade raises no alerts.
    op.execute(
        "UPDATE sessions SET follow_up_due_at = closed_at + 86400 WHERE pin_rank IS NOT NULL"
    )
    op.create_table(
        "presence",
        sa.Column("name", sa.String(80), primary_key=True),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Column("is_away", sa.Boolean, nullable=False),
    )
