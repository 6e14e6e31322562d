"""Queries for stored API tokens."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from wakeful.store.tables.access import api_tokens


class ApiToken(NamedTuple):
    name: str
    digest: str
    scope: str
    created_at: float


def list_tokens(connection: Connection) -> list[ApiToken]:
    rows = connection.execute(select(api_tokens).order_by(api_tokens.c.name))
    return list(map(ApiToken._make, rows))


def insert_token(connection: Connection, token: ApiToken) -> None:
    connection.execute(insert(api_tokens), token._asdict())


def delete_token(connection: Connection, name: str) -> bool:
    """Return False if no token has `name`."""
    return bool(connection.execute(delete(api_tokens).filter_by(name=name)).rowcount)
