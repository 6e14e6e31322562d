"""Writes reads of seeker data to the audit log."""

import logging
from collections.abc import Callable, Iterable

from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Database, StoreError
from wakeful_models.core.errors import format_redacted_exception

_PERIOD_SECONDS = 900

logger = logging.getLogger(__name__)


class ReadAuditor:
    """Pages poll every second, so identical reads are recorded once per `_PERIOD_SECONDS`."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock
        self._period, self._recorded = 0, set[tuple[str, str, str]]()

    def record_reads(self, actor: str, action: str, session_ids: Iterable[str]) -> None:
        now = self._clock()
        if (period := int(now // _PERIOD_SECONDS)) != self._period:
            self._period, self._recorded = period, set()
        entries = {(actor, action, session_id) for session_id in session_ids} - self._recorded
        if not entries:
            return
        try:
            with self._database.write(()) as connection:
                for entry in entries:
                    insert_audit_entry(connection, *entry, now)
        except StoreError as error:
            # A full disk must not prevent a counselor from reading an alert.
            logger.error("Failed to audit a read: %s", format_redacted_exception(error))
        else:
            self._recorded |= entries
