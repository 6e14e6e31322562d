"""A desk's contacts, and the states of its messages that have no turn."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "desk_persons",
        sa.Column("person", sa.String(255), primary_key=True),
        sa.Column("conversation_id", sa.String(255), primary_key=True, index=True),
    )
    op.create_table(
        "desk_message_states",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("recorded_at", sa.Double, nullable=False, index=True),
    )
