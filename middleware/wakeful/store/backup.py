"""Copies a whole store: to a backup, from one, or from SQLite to PostgreSQL."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Table, delete, func, insert, select
from sqlalchemy.exc import SQLAlchemyError

from wakeful.store.database import Database
from wakeful.store.tables import metadata
from wakeful.store.tables.sessions import heartbeats
from wakeful_models.core.errors import WakefulError, format_redacted_exception

_BATCH_ROWS = 500
_DRAFT_PREFIX, _DRAFT_NAME = ".wakeful-", "draft.db"

RowCounts = dict[str, int]


def create_backup(source: Database, file: Path) -> RowCounts:
    """Copy `source` to `file`, which appears atomically. The service may be running."""
    if file.exists():
        raise WakefulError(f"{file} exists. Choose a new name.")
    with _create_temporary_path(file.parent) as temporary_path:
        with closing(_open_sqlite(temporary_path)) as target:
            counts = _copy_database(source, target)
        with closing(sqlite3.connect(temporary_path)) as finished:
            # Without a write-ahead log it is one file, and opens on a read-only disk.
            finished.execute("PRAGMA journal_mode=DELETE")
        temporary_path.rename(file)
    return counts


def restore_backup(file: Path, target: Database) -> RowCounts:
    """Copy `file`, a backup or a stopped SQLite store, into an empty `target` atomically."""
    if not file.is_file():
        raise WakefulError(f"{file}: there is no such file.")
    # An older one is migrated as a copy, so that the release that wrote it can still open it.
    with _create_temporary_path(target.file and target.file.parent) as temporary_path:
        try:
            with (
                closing(
                    sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)
                ) as original,
                closing(sqlite3.connect(temporary_path)) as copy,
            ):
                original.execute("SELECT version_num FROM alembic_version, sessions LIMIT 1")
                original.backup(copy)
            source = _open_sqlite(temporary_path)
        except sqlite3.Error as error:
            raise WakefulError(f"{file} does not open as a Wakeful store: {error}.") from None
        except WakefulError as error:
            raise WakefulError(str(error).replace("database_url", str(file), 1)) from None
        with closing(source):
            return _copy_database(source, target)


@contextmanager
def _create_temporary_path(parent: Path | None) -> Iterator[Path]:
    """Yield a path in a private, locked directory. Delete those that killed processes left."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    for draft in parent.glob(f"{_DRAFT_PREFIX}*/{_DRAFT_NAME}"):
        with suppress(Timeout, OSError), FileLock(draft.with_name("lock"), timeout=0):
            shutil.rmtree(draft.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=parent) as directory,
        FileLock(Path(directory, "lock")),
    ):
        yield Path(directory, _DRAFT_NAME)


def _open_sqlite(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)))


def _copy_database(source: Database, target: Database) -> RowCounts:
    try:
        with source.snapshot() as reader, target.write() as writer:
            # A store that has only been started or checked holds nothing else.
            writer.execute(delete(heartbeats))
            for table in metadata.sorted_tables:
                if writer.execute(select(table).limit(1)).first():
                    raise WakefulError(
                        f"database_url: this database already has {table.name}. Name an empty one."
                    )
            return {t.name: _copy_table(t, reader, writer) for t in metadata.sorted_tables}
    except SQLAlchemyError as error:
        raise WakefulError(
            f"Copying failed, and nothing was changed: {format_redacted_exception(error)}. "
            "Check the disk space, and that the source is not damaged."
        ) from None


def _copy_table(table: Table, source: Connection, target: Connection) -> int:
    row_count, query = 0, select(table).execution_options(yield_per=_BATCH_ROWS)
    for rows in source.execute(query).partitions():
        target.execute(insert(table), [row._asdict() for row in rows])
        row_count += len(rows)
    if target.engine.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        counter = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(counter, func.max(serial))))
    return row_count
