"""Groups rows by conversation on disk, so that memory use is independent of file size."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from wakeful_models.core.errors import WakefulError

MAX_ROWS = 100_000


class RowGroups:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.count: int = connection.execute("SELECT count(DISTINCT key) FROM rows").fetchone()[0]

    def __iter__(self) -> Iterator[tuple[str, list[Any], float]]:
        """Yield (key, rows, fraction of keys yielded) in order of first appearance."""
        keys = self._connection.execute("SELECT key FROM rows GROUP BY key ORDER BY min(rowid)")
        for number, (key,) in enumerate(keys, 1):
            yield key, self._select_rows(key), number / self.count

    def take_rows(self, key: str) -> list[Any]:
        self._connection.execute("INSERT OR IGNORE INTO taken VALUES (?)", [key])
        return self._select_rows(key)

    def count_untaken_keys(self) -> tuple[int, Any]:
        """Return the number of keys never passed to `take_rows`, and the first of their rows."""
        count, _, row = self._connection.execute(
            "SELECT count(DISTINCT key), min(rowid), row FROM rows WHERE key NOT IN taken"
        ).fetchone()
        return count, json.loads(row or "null")

    def _select_rows(self, key: str) -> list[Any]:
        query = "SELECT row FROM rows WHERE key = ? ORDER BY rowid LIMIT ?"
        return [json.loads(row) for (row,) in self._connection.execute(query, [key, MAX_ROWS + 1])]


@contextmanager
def group_rows(rows: Iterable[tuple[str, Any]]) -> Iterator[RowGroups]:
    # With no name, SQLite makes a private temporary file that is deleted even after a crash.
    with closing(sqlite3.connect("", check_same_thread=False)) as connection:
        try:
            connection.execute("CREATE TABLE rows (key TEXT, row TEXT)")
            connection.execute("CREATE TABLE taken (key TEXT PRIMARY KEY)")
            connection.executemany(
                "INSERT INTO rows VALUES (?, ?)", ((key, json.dumps(row)) for key, row in rows)
            )
            connection.execute("CREATE INDEX by_key ON rows (key)")
            yield RowGroups(connection)
        except sqlite3.OperationalError as error:
            raise WakefulError(
                f"The temporary directory: {error}. Free some space, or set TMPDIR."
            ) from None
