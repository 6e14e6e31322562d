"""Search indexes and the risk record."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_FILTERS = ("owner", "risk_level", "channel")


def upgrade() -> None:
    op.create_index("ix_sessions_external_ref", "sessions", ["external_ref"])
    op.create_index("ix_sessions_search", "sessions", ["opened_at", "id"])
    for name in _FILTERS:
        columns = [name, "opened_at", "id", *(other for other in _FILTERS if other != name)]
        op.create_index(f"ix_sessions_search_{name}", "sessions", columns)
    session_tags = op.create_table(
        "session_tags",
        sa.Column("session_id", sa.String(36), sa.ForeignKey("sessions.id"), primary_key=True),
        sa.Column("tag", sa.Text, primary_key=True),
        sa.Column("opened_at", sa.Double, nullable=False),
    )
    _fill_session_tags(session_tags)
    op.create_index("ix_session_tags_search", "session_tags", ["tag", "opened_at", "session_id"])
    _create_record_table(
        "record_entries",
        sa.Column("request_id", sa.String(64), nullable=False),
        sa.Column("kind", sa.String(40), nullable=False),
        sa.Column("label", sa.String(100), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    _create_record_table(
        "risk_assessments",
        sa.Column("statuses", sa.JSON, nullable=False),
        sa.Column("computed", sa.JSON, nullable=False),
        sa.Column("last_seen", _SERIAL, nullable=False),
    )


def _create_record_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column(
            "session_id", sa.String(36), sa.ForeignKey("sessions.id"), nullable=False, index=True
        ),
        *columns,
        sa.Column("author", sa.String(200), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )


def _fill_session_tags(session_tags: sa.Table) -> None:
    query = sa.text(
        "SELECT id, opened_at, result FROM sessions"
        " WHERE id > :last_id AND result IS NOT NULL ORDER BY id LIMIT 1000"
    )
    last_id = ""
    while batch := op.get_bind().execute(query, {"last_id": last_id}).all():
        rows = []
        for last_id, opened_at, stored_result in batch:
            result = json.loads(stored_result)
            if (tags := result.get("confirmed_tags")) is None:
                tags = [tag["tag"] for tag in result["tags"] if tag["suggested"]]
            rows += [{"session_id": last_id, "tag": tag, "opened_at": opened_at} for tag in tags]
        op.bulk_insert(session_tags, rows)
