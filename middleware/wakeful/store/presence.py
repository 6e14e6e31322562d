"""Which staff have the console open. Kept in the database so that all replicas agree."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from wakeful.schemas.roles import StaffRole
from wakeful.store.tables.access import users
from wakeful.store.tables.staff import presence
from wakeful.store.write_locks import acquire_locks, try_acquire_locks

HEARTBEAT_SECONDS = 10
TIMEOUT_SECONDS = 3 * HEARTBEAT_SECONDS


class StaffPresence(NamedTuple):
    name: str
    is_supervisor: bool
    seen_at: float
    is_away: bool
    is_present: bool


def load_roster(connection: Connection, now: float) -> dict[str, StaffPresence]:
    """Return every enabled counselor and supervisor by name, those who are present first."""
    query = (
        select(users.c.name, users.c.role, presence.c.seen_at, presence.c.is_away)
        .outerjoin(presence, presence.c.name == users.c.name)
        .where(~users.c.disabled, users.c.role != StaffRole.ADMIN.value)
        .order_by(users.c.key)
    )
    roster = []
    for name, role, seen_at, is_away in connection.execute(query):
        is_present = bool(seen_at) and abs(now - seen_at) < TIMEOUT_SECONDS and not is_away
        is_supervisor = role == StaffRole.SUPERVISOR
        roster.append(StaffPresence(name, is_supervisor, seen_at or 0, bool(is_away), is_present))
    return {member.name: member for member in sorted(roster, key=lambda item: not item.is_present)}


def record_presence(
    connection: Connection, name: str, now: float, is_away: bool | None = None
) -> None:
    """Store a heartbeat of `name`. With `is_away` None, the away status is unchanged."""
    # A heartbeat is part of the alert poll, so it never waits for another replica.
    lock_names = [f"\0presence {name}"]
    if is_away is not None:
        acquire_locks(connection, lock_names)
    elif not try_acquire_locks(connection, lock_names):
        return
    values = {"seen_at": now} | ({} if is_away is None else {"is_away": is_away})
    if not connection.execute(update(presence).filter_by(name=name).values(values)).rowcount:
        connection.execute(insert(presence).values(name=name, seen_at=now, is_away=bool(is_away)))


def delete_presence(connection: Connection, name: str) -> None:
    connection.execute(delete(presence).filter_by(name=name))
