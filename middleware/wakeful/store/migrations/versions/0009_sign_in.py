"""OpenID Connect accounts and TOTP authenticators."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("users", sa.Column("oidc_subject", sa.String(64)))
    op.create_index("ix_users_oidc_subject", "users", ["oidc_subject"], unique=True)
    op.create_table(
        "authenticators",
        sa.Column("user_key", sa.String(80), sa.ForeignKey("users.key"), primary_key=True),
        sa.Column("secret", sa.String(64), nullable=False),
        sa.Column("last_step", sa.Integer, nullable=False),
        sa.Column("failure_count", sa.Integer, nullable=False),
        sa.Column("locked_until", sa.Double, nullable=False),
    )
    op.create_table(
        "code_challenges",
        sa.Column("user_key", sa.String(80), sa.ForeignKey("users.key"), primary_key=True),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("new_secret", sa.String(64)),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table("access_rules", sa.Column("name", sa.String(40), primary_key=True))
