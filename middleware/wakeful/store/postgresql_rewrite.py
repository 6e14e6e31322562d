"""Rewrites PostgreSQL tables while they are in use, which removes deleted rows from their files.

VACUUM leaves the bytes of dead rows in each page, and VACUUM FULL blocks intake until it ends. So,
as pg_repack does, this copies the tables, replays the changes that a trigger logged meanwhile, and
swaps them. It needs only the tables' owner. The originals are untouched until the swap commits.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing

from sqlalchemy import Connection, Table, text
from sqlalchemy.exc import DBAPIError, OperationalError

from wakeful.store.database import Database
from wakeful.store.locks import open_lock_connection
from wakeful.store.table_copies import TableCopy
from wakeful_models.core.errors import WakefulError

# Other statements queue behind a waiting exclusive lock, so the wait is short and is retried.
_EXCLUSIVE_LOCK_TIMEOUT_MS = 50
_ATTEMPT_COUNT, _RETRY_SECONDS = 20, 0.25
# lock_not_available and deadlock_detected. Importing psycopg would slow a start on SQLite.
_LOCK_SQLSTATES = {"55P03", "40P01"}
# The change logs have no statistics, and any other plan scans a whole table.
_USE_INDEX_LOOKUPS = ["SET LOCAL enable_hashjoin = off", "SET LOCAL enable_mergejoin = off"]
_SELECT_UNCOPIED_OBJECT = text("""
    SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
    WHERE refobjid = ANY(CAST(:names AS regclass[])) AND classid = ANY(CAST(
        '{pg_policy,pg_publication_rel,pg_rewrite,pg_trigger}' AS regclass[]))
    AND objid NOT IN (SELECT oid FROM pg_trigger WHERE tgisinternal OR tgname = 'rewrite_changes')
    UNION ALL SELECT 'publication ' || pubname FROM pg_publication_tables
    WHERE tablename = ANY(CAST(CAST(:names AS regclass[]) AS text[]))
""")
# A snapshot from before the copy, such as that of a starting pg_dump, would find the copy empty.
_SELECT_HAS_OLDER_SNAPSHOT = text("""
    SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database()
    AND usesysid IS NOT NULL AND pid != pg_backend_pid()
    AND age(backend_xmin) > age(CAST(CAST(:transaction_id AS xid8) AS xid))
""")
_SELECT_IS_OLDEST = text(
    "SELECT pg_snapshot_xmin(pg_current_snapshot()) > CAST(:transaction_id AS xid8)"
)


def rewrite_tables(database: Database, tables: Sequence[Table]) -> bool:
    """Return False if another process is rewriting, or a long transaction prevents the locks.

    `tables` starts with the one that `Database.snapshot` locks, and includes all that refer to it.
    """
    with closing(open_lock_connection(database)) as connection:
        if not connection.exec_driver_sql("SELECT pg_try_advisory_lock(1, 0)").scalar():
            return False
        names = [table.name for table in tables]
        if description := connection.scalar(_SELECT_UNCOPIED_OBJECT, {"names": names}):
            raise WakefulError(
                f"database_url: {description} prevents rewriting Wakeful's tables. Drop it."
            )
        return _Rewrite(connection, tables).run_steps()


class _Rewrite:
    def __init__(self, connection: Connection, tables: Sequence[Table]) -> None:
        self._connection = connection.execution_options(no_parameters=True)
        self._revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
        self._copies = [TableCopy(connection, table) for table in tables]
        self._names = ", ".join(table.name for table in tables)

    def run_steps(self) -> bool:
        # An interrupted run leaves its helpers. This also fails early during a backup.
        drop_helpers = self._collect_statements("drop_helpers")
        if not self._retry_exclusively(drop_helpers):
            return False
        try:
            self._run_transaction(["SET jit = off", *self._collect_statements("create_helpers")])
            is_swapped = self._copy_and_swap()
        except DBAPIError:
            # The copies may have filled the disk.
            self._retry_exclusively(drop_helpers)
            raise
        if not is_swapped:
            self._retry_exclusively(drop_helpers)
            return False
        self._run_transaction(drop_helpers)
        for statement in self._collect_statements("validate_foreign_keys"):
            self._run_transaction([statement])
        return self._vacuum_statistics()

    def _vacuum_statistics(self) -> bool:
        """Remove the dropped tables' sample IDs, if the role owns the database."""
        connection = self._connection
        swapped = {"transaction_id": connection.scalar(text("SELECT pg_current_xact_id()"))}
        connection.exec_driver_sql(f"SET lock_timeout = {_EXCLUSIVE_LOCK_TIMEOUT_MS}")
        for _ in range(_ATTEMPT_COUNT):
            # VACUUM keeps the dead rows that an older transaction can see.
            is_oldest = connection.scalar(_SELECT_IS_OLDEST, swapped)
            if is_oldest and not connection.scalar(_SELECT_HAS_OLDER_SNAPSHOT, swapped):
                return self._retry_transaction(["VACUUM FULL pg_statistic"])
            time.sleep(_RETRY_SECONDS)
        return False

    def _copy_and_swap(self) -> bool:
        if not self._retry_exclusively(self._collect_statements("track_changes")):
            return False
        for statement in self._collect_statements("copy_rows"):
            self._run_transaction([statement])
        copied = {"transaction_id": self._connection.scalar(text("SELECT pg_current_xact_id()"))}
        apply_changes = [*_USE_INDEX_LOOKUPS, *self._collect_statements("apply_changes")]
        swap = [
            f"DO $$ BEGIN IF (SELECT version_num FROM alembic_version) != '{self._revision}' "
            "THEN RAISE 'The schema was migrated during the rewrite.'; END IF; END $$",
            *apply_changes,
            *self._collect_statements("move_sequences"),
            f"DROP TABLE {self._names}",
            *self._collect_statements("rename_copy"),
            *self._collect_statements("add_foreign_keys"),
        ]
        for _ in range(_ATTEMPT_COUNT):
            # Twice, so that the swap has only the changes made during the second, short run.
            for _ in range(2):
                isolation = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                self._run_transaction([isolation, *apply_changes])
            if self._connection.scalar(_SELECT_HAS_OLDER_SNAPSHOT, copied):
                time.sleep(_RETRY_SECONDS)
            elif self._retry_exclusively(swap, attempt_count=1):
                return True
        return False

    def _collect_statements(self, step: str) -> list[str]:
        return [statement for copy in self._copies for statement in getattr(copy, step)]

    def _retry_exclusively(
        self, statements: list[str], attempt_count: int = _ATTEMPT_COUNT
    ) -> bool:
        locking = [
            # This blocks no reader or writer, and waits long enough to cancel an autovacuum.
            f"LOCK TABLE {self._names} IN SHARE UPDATE EXCLUSIVE MODE",
            f"SET LOCAL lock_timeout = {_EXCLUSIVE_LOCK_TIMEOUT_MS}",
            f"LOCK TABLE {self._names}",
        ]
        return self._retry_transaction([*locking, *statements], attempt_count)

    def _retry_transaction(
        self, statements: list[str], attempt_count: int = _ATTEMPT_COUNT
    ) -> bool:
        for _ in range(attempt_count):
            try:
                self._run_transaction(statements)
            except OperationalError as error:
                if getattr(error.orig, "sqlstate", None) not in _LOCK_SQLSTATES:
                    raise
                time.sleep(_RETRY_SECONDS)
            else:
                return True
        return False

    def _run_transaction(self, statements: Iterable[str]) -> None:
        """Send one query, which the server completes even if this process freezes."""
        self._connection.exec_driver_sql(";".join(statements))
