"""Named locks that last for one write transaction. SQLite has one writer, and needs none.

A name is a conversation ID, or stands for a resource. A transaction waits for locks only once, in
ascending order, which prevents deadlocks. Code that serves several seekers never waits: it skips
the locked conversations, so that a frozen replica delays only those that it was writing.
"""

import time
import zlib
from collections.abc import Collection

from sqlalchemy import Connection, select, text

from wakeful.store.tables.sessions import sessions

ADMINISTRATION_LOCK = "\0administration"
"""Covers accounts, reports, erasure and retention. Intake, analysis and delivery never take it."""

_KEYS = "FROM unnest(CAST(:keys AS integer[])) AS key"
_IDLE_TIMEOUT = "set_config('idle_in_transaction_session_timeout', :idle_timeout, true)"
_ACQUIRE = text(f"SELECT pg_advisory_xact_lock(0, key) {_KEYS}")
_BEGIN = text(f"SELECT {_IDLE_TIMEOUT}, (SELECT count(pg_advisory_xact_lock(0, key)) {_KEYS})")
_TRY_ACQUIRE = text(f"SELECT key {_KEYS} WHERE pg_try_advisory_xact_lock(0, key)")
RETRY_SECONDS = 0.005


def begin_locking(
    connection: Connection, names: Collection[str], idle_timeout_seconds: float
) -> None:
    """Acquire `names`. PostgreSQL ends the transaction once it idles for the timeout."""
    values = {"keys": _compute_keys(names), "idle_timeout": f"{idle_timeout_seconds}s"}
    connection.execute(_BEGIN, values)


def acquire_locks(connection: Connection, names: Collection[str]) -> None:
    if connection.engine.name != "sqlite":
        connection.execute(_ACQUIRE, {"keys": _compute_keys(names)})


def acquire_session_locks(connection: Connection, session_ids: Collection[str]) -> None:
    query = select(sessions.c.conversation_id).where(sessions.c.id.in_(session_ids))
    acquire_locks(connection, connection.scalars(query).all())


def try_acquire_locks(
    connection: Connection, names: Collection[str], retry_count: int = 0
) -> set[str]:
    """Return the `names` that were acquired. Retries are RETRY_SECONDS apart."""
    if connection.engine.name == "sqlite" or not names:
        return set(names)
    keys = set(connection.scalars(_TRY_ACQUIRE, {"keys": _compute_keys(names)}))
    acquired = {name for name in names if _compute_key(name) in keys}
    if retry_count and (remaining := set(names) - acquired):
        time.sleep(RETRY_SECONDS)
        acquired |= try_acquire_locks(connection, remaining, retry_count - 1)
    return acquired


def _compute_keys(names: Collection[str]) -> list[int]:
    return sorted({*map(_compute_key, names)})


def _compute_key(name: str) -> int:
    return 0 if name == ADMINISTRATION_LOCK else zlib.crc32(name.encode()) >> 1 | 1
