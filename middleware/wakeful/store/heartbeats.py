"""The time of the last successful run of each periodic task."""

from sqlalchemy import Connection, insert, select, update

from wakeful.store.tables.sessions import heartbeats


def get_last_heartbeat(connection: Connection, name: str) -> float | None:
    at: float | None = connection.scalar(select(heartbeats.c.at).where(heartbeats.c.name == name))
    return at


def record_heartbeat(connection: Connection, name: str, at: float) -> None:
    statement = update(heartbeats).where(heartbeats.c.name == name)
    if not connection.execute(statement.values(at=at)).rowcount:
        connection.execute(insert(heartbeats).values(name=name, at=at))
