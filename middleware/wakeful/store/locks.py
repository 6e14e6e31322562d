"""Inter-process locks: per session on PostgreSQL, per database file on SQLite."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import SQLAlchemyError

from wakeful.store.database import Database
from wakeful.store.engines import REPLICA_TIMEOUT_SECONDS
from wakeful_models.core.errors import WakefulError

_KEYS = "FROM unnest(CAST(:keys AS bigint[])) AS key"
_ACQUIRE = text(f"SELECT key {_KEYS} WHERE pg_try_advisory_lock(key)")
_RELEASE = text(f"SELECT pg_advisory_unlock(key) {_KEYS}")


class AdvisoryLocks:
    """This replica's session locks in one `namespace`. Not thread-safe.

    PostgreSQL releases advisory locks when their connection closes, so the sessions of a killed
    replica are available immediately, with no lease to expire.
    """

    def __init__(self, database: Database, namespace: str) -> None:
        self._database, self._namespace = database, namespace
        self._connection: Connection | None = None
        self._held_keys: set[int] = set()

    def acquire_only(self, session_ids: Collection[str]) -> set[str]:
        """Lock `session_ids`, release all others, and return the IDs locked by another replica.

        Call more often than REPLICA_TIMEOUT_SECONDS, or PostgreSQL closes the connection.
        """
        if self._database.file:
            return set()
        requested_ids = {
            self._compute_lock_key(session_id): session_id for session_id in session_ids
        }
        try:
            connection = self._connection or open_lock_connection(self._database)
            self._connection = connection
            if stale_keys := self._held_keys - requested_ids.keys():
                connection.execute(_RELEASE, {"keys": list(stale_keys)})
            self._held_keys -= stale_keys
            self._held_keys.update(
                connection.scalars(_ACQUIRE, {"keys": [*requested_ids.keys() - self._held_keys]})
            )
        except SQLAlchemyError:
            self.close()
            raise
        return {
            session_id for key, session_id in requested_ids.items() if key not in self._held_keys
        }

    def close(self) -> None:
        connection, self._connection, self._held_keys = self._connection, None, set()
        if connection:
            with suppress(SQLAlchemyError):
                # A connection returned to the pool would retain its locks.
                connection.invalidate()
                connection.close()

    def _compute_lock_key(self, session_id: str) -> int:
        digest = hashlib.blake2b(f"{self._namespace} {session_id}".encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True)


def open_lock_connection(database: Database) -> Connection:
    """Return an unpooled autocommit connection, which PostgreSQL closes if this process freezes."""
    connection = database.read().execution_options(isolation_level="AUTOCOMMIT")
    connection.detach()
    connection.exec_driver_sql(f"SET idle_session_timeout = '{REPLICA_TIMEOUT_SECONDS}s'")
    return connection


@contextmanager
def lock_database_file(file: Path, timeout_seconds: float, remedy: str) -> Iterator[None]:
    """Lock `file` exclusively. SQLite has no advisory locks, so it supports one service."""
    lock = FileLock(f"{file.resolve()}.lock", mode=0o600)
    try:
        lock.acquire(timeout_seconds)
    except Timeout:
        raise WakefulError(f"{file} is in use by `wakeful serve`. {remedy}") from None
    try:
        yield
    finally:
        lock.release()
