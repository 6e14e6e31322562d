"""Queries for TOTP authenticators, pending code challenges and the rule that requires them."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from wakeful.store.accounts import User, find_user_by_key
from wakeful.store.tables.access import access_rules, authenticators, code_challenges

_TOTP_RULE = "require_totp"


class Authenticator(NamedTuple):
    user_key: str
    secret: str
    last_step: int = 0
    """The time step of the last accepted code. Codes up to this step are replays."""
    failure_count: int = 0
    locked_until: float = 0


def find_authenticator(connection: Connection, user_key: str) -> Authenticator | None:
    row = connection.execute(select(authenticators).filter_by(user_key=user_key)).first()
    return Authenticator._make(row) if row else None


def list_enrolled_user_keys(connection: Connection) -> set[str]:
    return set(connection.scalars(select(authenticators.c.user_key)))


def save_authenticator(connection: Connection, authenticator: Authenticator) -> None:
    delete_authenticator(connection, authenticator.user_key)
    connection.execute(insert(authenticators), authenticator._asdict())


def delete_authenticator(connection: Connection, user_key: str) -> None:
    connection.execute(delete(authenticators).filter_by(user_key=user_key))


def save_challenge(
    connection: Connection, user_key: str, digest: str, new_secret: str | None, expires_at: float
) -> None:
    delete_challenge(connection, user_key)
    row = {"user_key": user_key, "digest": digest, "new_secret": new_secret}
    connection.execute(insert(code_challenges).values(expires_at=expires_at, **row))


def find_challenge(
    connection: Connection, digest: str, now: float
) -> tuple[User, str | None] | None:
    """Return the user and the secret to enrol of the unexpired challenge with `digest`."""
    query = select(code_challenges).where(code_challenges.c.expires_at > now)
    row = connection.execute(query.filter_by(digest=digest)).first()
    user = find_user_by_key(connection, row.user_key) if row else None
    return (user, row.new_secret) if row and user and not user.disabled else None


def delete_challenge(connection: Connection, user_key: str) -> None:
    connection.execute(delete(code_challenges).filter_by(user_key=user_key))


def is_totp_required(connection: Connection) -> bool:
    return connection.scalar(select(access_rules).filter_by(name=_TOTP_RULE)) is not None


def save_totp_required(connection: Connection, is_required: bool) -> None:
    connection.execute(delete(access_rules).filter_by(name=_TOTP_RULE))
    if is_required:
        connection.execute(insert(access_rules).values(name=_TOTP_RULE))
