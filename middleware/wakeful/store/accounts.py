"""Queries for staff accounts and their sign-in tokens."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select, update

from wakeful.schemas.roles import StaffRole
from wakeful.store.tables.access import sign_ins, users


@dataclass(frozen=True)
class User:
    key: str
    name: str
    role: StaffRole
    password_hash: str | None = None
    disabled: bool = False
    oidc_subject: str | None = None


def list_users(connection: Connection) -> list[User]:
    return _load_users(connection, select(users).order_by(users.c.key))


def find_user_by_key(connection: Connection, key: str) -> User | None:
    return _find_user(connection, select(users).filter_by(key=key))


def find_user_by_subject(connection: Connection, subject: str) -> User | None:
    return _find_user(connection, select(users).filter_by(oidc_subject=subject))


def find_user_by_digest(
    connection: Connection, digest: str, is_link: bool, now: float
) -> User | None:
    """Return the enabled user whose unexpired sign-in token has `digest`."""
    query = select(users).join(sign_ins).where(sign_ins.c.expires_at > now, ~users.c.disabled)
    query = query.where(sign_ins.c.digest == digest, sign_ins.c.is_link == is_link)
    return _find_user(connection, query)


def insert_user(connection: Connection, user: User) -> None:
    connection.execute(insert(users), asdict(user))


def update_user(connection: Connection, key: str, **values: Any) -> None:
    connection.execute(update(users).filter_by(key=key).values(values))


def insert_sign_in(
    connection: Connection, digest: str, user_key: str, is_link: bool, expires_at: float
) -> None:
    row = {"digest": digest, "user_key": user_key, "is_link": is_link, "expires_at": expires_at}
    connection.execute(insert(sign_ins), row)


def delete_sign_in(connection: Connection, digest: str) -> None:
    connection.execute(delete(sign_ins).filter_by(digest=digest))


def delete_user_sign_ins(connection: Connection, user_key: str) -> None:
    connection.execute(delete(sign_ins).filter_by(user_key=user_key))


def delete_expired_sign_ins(connection: Connection, now: float) -> None:
    connection.execute(delete(sign_ins).where(sign_ins.c.expires_at < now))


def _find_user(connection: Connection, query: Select[Any]) -> User | None:
    return next(iter(_load_users(connection, query)), None)


def _load_users(connection: Connection, query: Select[Any]) -> list[User]:
    rows = connection.execute(query).mappings()
    return [User(**{**row, "role": StaffRole(row["role"])}) for row in rows]
