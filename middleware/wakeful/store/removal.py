"""Tracks and runs the removal of deleted content from the database's files."""

import logging
from contextlib import suppress

from sqlalchemy import Connection, delete, func, select

from wakeful.store.database import Database, StoreError
from wakeful.store.erasure import list_personal_tables
from wakeful.store.heartbeats import get_last_heartbeat, record_heartbeat
from wakeful.store.postgresql_rewrite import rewrite_tables
from wakeful.store.sqlite_scrubbing import scrub_database_file
from wakeful.store.tables.sessions import heartbeats
from wakeful_models.core.errors import WakefulError, format_redacted_exception

# The first two are counters, so that a deletion during a removal stays pending.
_REQUESTS, _COMPLETED, _NEXT_RUN = "removals requested", "removals completed", "removal due"
# Retention deletes all day, and each run reads the whole database.
_INTERVAL_SECONDS_PER_BYTE = 3_600 / (64 * 2**20)
_MAX_INTERVAL_SECONDS = 86_400
_FAILURE_DELAY_SECONDS = 900

logger = logging.getLogger(__name__)


def request_removal(connection: Connection, is_urgent: bool) -> None:
    """Call in the transaction that deletes personal data, so that a crash leaves it pending."""
    record_heartbeat(connection, _REQUESTS, _count_requests(connection) + 1)
    if is_urgent:
        connection.execute(delete(heartbeats).filter_by(name=_NEXT_RUN))


def is_removal_pending(connection: Connection) -> bool:
    return _count_requests(connection) > (get_last_heartbeat(connection, _COMPLETED) or 0)


def get_database_bytes(database: Database) -> int:
    if database.file:
        return database.file.stat().st_size
    with database.read() as connection:
        return int(connection.scalar(select(func.pg_database_size(func.current_database()))) or 0)


def remove_deleted_content(database: Database, now: float) -> None:
    """Run a pending removal if it is due. A failure is logged, and leaves it pending."""
    try:
        with database.read() as connection:
            if not is_removal_pending(connection):
                return
            request_count = _count_requests(connection)
            delay_seconds = (get_last_heartbeat(connection, _NEXT_RUN) or now) - now
        # A longer delay means that the clock has stepped back.
        if 0 < delay_seconds <= _MAX_INTERVAL_SECONDS:
            return
        if _rewrite_files(database):
            _record_completion(database, request_count, now)
    except Exception as error:
        cause = error if isinstance(error, WakefulError) else format_redacted_exception(error)
        logger.error("Removing deleted text from disk failed, and stays pending: %s", cause)
        with suppress(StoreError), database.write() as connection:
            record_heartbeat(connection, _NEXT_RUN, now + _FAILURE_DELAY_SECONDS)


def _rewrite_files(database: Database) -> bool:
    """Return False if a long reader, such as a backup, prevented it."""
    if database.file is None:
        return rewrite_tables(database, list_personal_tables())
    return (
        database.truncate_write_ahead_log()
        and scrub_database_file(database.file)
        and database.truncate_write_ahead_log()
    )


def _record_completion(database: Database, request_count: float, now: float) -> None:
    interval_seconds = get_database_bytes(database) * _INTERVAL_SECONDS_PER_BYTE
    with database.write() as connection:
        completed_count = get_last_heartbeat(connection, _COMPLETED) or 0
        record_heartbeat(connection, _COMPLETED, max(completed_count, request_count))
        if _count_requests(connection) == request_count:
            record_heartbeat(
                connection, _NEXT_RUN, now + min(interval_seconds, _MAX_INTERVAL_SECONDS)
            )


def _count_requests(connection: Connection) -> float:
    return get_last_heartbeat(connection, _REQUESTS) or 0
