"""The console's latest report."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("asked_at", sa.Double, primary_key=True),
        sa.Column("asked_by", sa.String(200), nullable=False),
        sa.Column("first", sa.Date),
        sa.Column("last", sa.Date),
        sa.Column("alive_at", sa.Double, nullable=False),
        sa.Column("html", sa.Text),
        sa.Column("problem", sa.Text),
    )
