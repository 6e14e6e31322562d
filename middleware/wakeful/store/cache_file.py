"""The SQLite key-value file behind `--cache`. It is separate from the service's database."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from wakeful_models.core.errors import WakefulError

_FILE_NAME = "wakeful-cache-1.db"
_LOCK_TIMEOUT_SECONDS = 60


class CacheFile:
    """Safe to share between threads. Several processes may open the same directory."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._lock = connection, threading.Lock()

    def read_values(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the entries that exist."""
        query = "SELECT key, value FROM entries WHERE key = ?"
        with self._lock:
            return dict(row for key in keys for row in self._connection.execute(query, [key]))

    def write_values(self, values: Mapping[bytes, bytes]) -> None:
        with self._lock, self._connection:
            self._connection.executemany("REPLACE INTO entries VALUES (?, ?)", values.items())


@contextmanager
def open_cache_file(directory: Path) -> Iterator[CacheFile]:
    """Create `directory` and the file, readable only by their owner, if they do not exist."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = directory / _FILE_NAME
    path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS, check_same_thread=False)
    try:
        with closing(connection):
            connection.execute("CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, value)")
            yield CacheFile(connection)
    except sqlite3.DatabaseError as error:
        raise WakefulError(
            f"--cache: {path}: {error}. Check the disk space, or delete the file."
        ) from None
