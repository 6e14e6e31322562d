"""Opens and migrates the database, and provides transactions."""

import itertools
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL
from sqlalchemy import Connection as Connection
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from wakeful.store.engines import LOCK_TIMEOUT_SECONDS, WRITE_IDLE_TIMEOUT_SECONDS, open_engine
from wakeful.store.write_locks import ADMINISTRATION_LOCK, begin_locking
from wakeful_models.core.errors import WakefulError

_MIGRATION_IDLE_TIMEOUT_SECONDS = 30
_CHECKPOINT_TIMEOUT_MS = 50
_BEGIN_SNAPSHOT = {
    "sqlite": "BEGIN",
    # The lock precedes the snapshot, so that no table rewrite commits between it and a query.
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; "
    "LOCK TABLE sessions IN ACCESS SHARE MODE",
}


StoreError = SQLAlchemyError


class StoreBusyError(StoreError):
    """The write lock was not acquired within LOCK_TIMEOUT_SECONDS."""


class Database:
    def __init__(self, url: str | URL, must_exist: bool = False) -> None:
        self.engine = open_engine(url, must_exist)
        self.file = Path(self.engine.url.database or "") if self.engine.name == "sqlite" else None
        """None on PostgreSQL."""
        self.last_write_failed = self.is_truncation_pending = False
        self._write_count, self._write_counter = 0, itertools.count(time.time_ns())
        # SQLite's busy handler sleeps and polls; a threading.Lock wakes the next writer at once.
        self._write_lock = threading.Lock()
        config = Config()
        config.set_main_option("script_location", "wakeful.store:migrations")
        try:
            with self.write(idle_timeout_seconds=_MIGRATION_IDLE_TIMEOUT_SECONDS) as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise WakefulError(f"database_url: {cause}. Check the address and access.") from None
        except CommandError:
            raise WakefulError(
                "database_url: this database belongs to a newer Wakeful, or to another program. "
                "Upgrade Wakeful, or give it a database of its own."
            ) from None

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Open a read transaction with snapshot isolation. It blocks no writer."""
        with self.read() as connection:
            connection.exec_driver_sql(_BEGIN_SNAPSHOT[self.engine.name])
            yield connection

    @contextmanager
    def write(
        self,
        lock_names: Collection[str] = (ADMINISTRATION_LOCK,),
        idle_timeout_seconds: float | None = None,
    ) -> Iterator[Connection]:
        """Open a write transaction, which is durable once the block exits.

        It excludes the writers that share one of `lock_names`, so a read-modify-write needs no row
        locks: to write a session, hold its conversation ID. PostgreSQL aborts a transaction that
        is idle for `idle_timeout_seconds`, so a frozen replica loses its locks.
        """
        try:
            with self._lock_file_writes(), self.engine.begin() as connection:
                if self.file:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    timeout_seconds = idle_timeout_seconds or WRITE_IDLE_TIMEOUT_SECONDS
                    begin_locking(connection, lock_names, timeout_seconds)
                yield connection
        except SQLAlchemyError:
            self.last_write_failed = True
            raise
        self.last_write_failed, self._write_count = False, next(self._write_counter)

    @contextmanager
    def _lock_file_writes(self) -> Iterator[None]:
        if self.file and not self._write_lock.acquire(timeout=LOCK_TIMEOUT_SECONDS):
            raise StoreBusyError
        try:
            yield
        finally:
            if self.file:
                self._write_lock.release()

    def get_version(self) -> str:
        """Return a token that changes with every write by any replica, for conditional polling."""
        if self.file:
            return str(self._write_count)
        with self.read() as connection:
            return str(connection.exec_driver_sql("SELECT pg_current_snapshot()::text").scalar())

    def truncate_write_ahead_log(self) -> bool:
        """Truncate SQLite's write-ahead log, which otherwise retains deleted content.

        Return False, and set `is_truncation_pending`, if a reader such as a backup prevents it.
        """
        if self.file:
            with self._lock_file_writes(), self.read() as connection:
                # Writers are blocked while the checkpoint waits for readers.
                connection.exec_driver_sql(f"PRAGMA busy_timeout={_CHECKPOINT_TIMEOUT_MS}")
                try:
                    is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                finally:
                    connection.exec_driver_sql(
                        f"PRAGMA busy_timeout={1_000 * LOCK_TIMEOUT_SECONDS}"
                    )
            self.is_truncation_pending = bool(is_busy)
        return not self.is_truncation_pending
