"""Zeroes the unallocated region of each B-tree page of a live SQLite database in WAL mode.

`secure_delete` zeroes deleted cells and free pages, but not the stale copies that rebalancing
leaves between a page's cell pointers and its cells (sqlite.org/fileformat2.html, section 1.6).
SQL reaches those only through VACUUM, which blocks writers until it has copied the whole file.

This runs as a child process: closing a second descriptor of the file in the service's process
would release that process's POSIX locks on it.
"""

import os
import sqlite3
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from io import FileIO
from itertools import batched
from pathlib import Path

from wakeful_models.core.errors import WakefulError

_HEADER_BYTES_BY_PAGE_TYPE = {2: 12, 5: 12, 10: 8, 13: 8}
# Overflow and freelist pages start with a page number. From here on it resembles a page type.
_MAX_PAGE_COUNT = 2**25
_PAGES_PER_TRANSACTION = 256
# Longer than the sleeps of a waiting writer's busy handler, so that it gets the lock.
_PAUSE_SECONDS = 0.03
_CHECKPOINT_ATTEMPTS, _CHECKPOINT_DELAY_SECONDS, _LOCK_ATTEMPTS = 10, 0.002, 50
# A concurrent rebalancing can renumber a page from ahead of the scan to behind it.
_PASS_COUNT = 2
_EXIT_BUSY = 75


def scrub_database_file(path: Path) -> bool:
    """Return False if a long reader prevented it. Checkpoint before, and truncate the log after."""
    command = [sys.executable, "-P", "-m", __name__, str(path.resolve())]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode not in {0, _EXIT_BUSY}:
        cause = process.stderr.strip().rpartition("\n")[2] or f"exit status {process.returncode}"
        raise WakefulError(f"{path}: {cause}")
    return process.returncode == 0


class _Scrubber:
    def __init__(self, file: FileIO, writer: sqlite3.Connection, reader: sqlite3.Connection):
        self._file, self._writer, self._reader = file, writer, reader
        self._page_bytes = self._get_pragma("page_size")

    def scrub_pages(self) -> bool:
        if self._get_pragma("auto_vacuum") or self._get_pragma("page_count") >= _MAX_PAGE_COUNT / 2:
            raise WakefulError(
                f"auto_vacuum must be NONE, and page_count below {_MAX_PAGE_COUNT // 2}. "
                "Turn auto_vacuum off and run VACUUM, or move to PostgreSQL."
            )
        for offsets in batched(self._find_stale_pages(), _PAGES_PER_TRANSACTION, strict=False):
            if not any(self._try_scrub_batch(offsets) for _ in range(_LOCK_ATTEMPTS)):
                return False
        os.fsync(self._file)
        return True

    def _find_stale_pages(self) -> Iterator[int]:
        """Yield file offsets, as hints: it holds no lock. The first page holds only the schema."""
        for offset in range(self._page_bytes, self._file.seek(0, os.SEEK_END), self._page_bytes):
            if self._find_stale_range(offset):
                yield offset

    def _find_stale_range(self, offset: int) -> range | None:
        """Return the unallocated region of the page at `offset`, unless it is all zeros."""
        self._file.seek(offset)
        page = self._file.read(self._page_bytes)
        if not (page and (header_bytes := _HEADER_BYTES_BY_PAGE_TYPE.get(page[0]))):
            return None
        cell_count, content_start = struct.unpack_from(">HH", page, 3)
        start, end = header_bytes + 2 * cell_count, content_start or 2**16
        is_stale = end <= len(page) and page.count(0, start, end) < end - start
        return range(offset + start, offset + end) if is_stale else None

    def _try_scrub_batch(self, offsets: tuple[int, ...]) -> bool:
        time.sleep(_PAUSE_SECONDS)
        # Before locking too, so that little is left to copy while writers wait.
        self._checkpoint_log()
        self._writer.execute("BEGIN IMMEDIATE")
        with self._writer:
            # With no writer and no frame left to copy, the file is current and cannot change.
            for _ in range(_CHECKPOINT_ATTEMPTS):
                if self._checkpoint_log():
                    break
                time.sleep(_CHECKPOINT_DELAY_SECONDS)
            else:
                return False
            for stale_range in filter(None, map(self._find_stale_range, offsets)):
                self._file.seek(stale_range.start)
                self._file.write(bytes(len(stale_range)))
            # Any commit makes other connections drop their cached copies of these pages.
            self._writer.execute(f"PRAGMA user_version = {self._get_pragma('user_version')}")
        return True

    def _checkpoint_log(self) -> bool:
        """Return True if the database file has every frame of the write-ahead log."""
        [(is_busy, frame_count, copied_count)] = self._reader.execute("PRAGMA wal_checkpoint")
        return not is_busy and bool(frame_count == copied_count)

    def _get_pragma(self, name: str) -> int:
        [(value,)] = self._writer.execute(f"PRAGMA {name}")
        return int(value)


def _run_passes(path: str) -> int:
    with (
        FileIO(path, "r+") as file,
        closing(sqlite3.connect(path, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, isolation_level=None)) as reader,
    ):
        scrubber = _Scrubber(file, writer, reader)
        return 0 if all(scrubber.scrub_pages() for _ in range(_PASS_COUNT)) else _EXIT_BUSY


if __name__ == "__main__":
    sys.exit(_run_passes(sys.argv[1]))
