"""Accounts, tokens and the audit log."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, String, Table

from wakeful.store.tables.base import Serial, metadata

users = Table(
    "users",
    metadata,
    Column("key", String(80), primary_key=True),
    Column("name", String(80), nullable=False),
    Column("role", String(20), nullable=False),
    Column("password_hash", String(200)),
    Column("disabled", Boolean, nullable=False),
    # Set if the account belongs to the OpenID Connect provider.
    Column("oidc_subject", String(64), index=True, unique=True),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("user_key", String(80), ForeignKey("users.key"), nullable=False),
    # A link is good for one sign-in. The other rows are browsers that are signed in.
    Column("is_link", Boolean, nullable=False),
    Column("expires_at", Double, nullable=False),
)

authenticators = Table(
    "authenticators",
    metadata,
    Column("user_key", String(80), ForeignKey("users.key"), primary_key=True),
    Column("secret", String(64), nullable=False),
    Column("last_step", Integer, nullable=False),
    Column("failure_count", Integer, nullable=False),
    Column("locked_until", Double, nullable=False),
)

code_challenges = Table(
    "code_challenges",
    metadata,
    Column("user_key", String(80), ForeignKey("users.key"), primary_key=True),
    Column("digest", String(64), nullable=False),
    Column("new_secret", String(64)),
    Column("expires_at", Double, nullable=False),
)

# One row for each rule that an admin has turned on.
access_rules = Table("access_rules", metadata, Column("name", String(40), primary_key=True))

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("name", String(80), primary_key=True),
    Column("digest", String(64), nullable=False),
    Column("scope", String(20), nullable=False),
    Column("created_at", Double, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Double, nullable=False),
    Column("actor", String(200), nullable=False, index=True),
    Column("action", String(100), nullable=False),
    Column("subject", String(100), nullable=False, index=True),
)
