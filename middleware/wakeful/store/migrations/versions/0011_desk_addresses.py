"""Keyed hashes of a desk contact's phone number and e-mail address, for erasure.

On PostgreSQL, ANALYZE also stops copying samples of seekers' text into pg_statistic.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_PERSONAL_TABLES = (
    "notes",
    "outbox",
    "outgoing_replies",
    "record_entries",
    "sessions",
    "training_copies",
    "turns",
)


def upgrade() -> None:
    op.create_table(
        "desk_addresses",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("conversation_id", sa.String(255), primary_key=True, index=True),
    )
    if op.get_bind().dialect.name == "postgresql":
        _disable_statistics()


def _disable_statistics() -> None:
    inspector = sa.inspect(op.get_bind())
    for table in _PERSONAL_TABLES:
        for column in inspector.get_columns(table):
            if isinstance(column["type"], sa.Text):
                op.execute(f'ALTER TABLE {table} ALTER "{column["name"]}" SET STATISTICS 0')
