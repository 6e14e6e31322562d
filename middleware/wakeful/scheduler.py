"""The scheduled jobs: the deadline sweep, test alerts, and removal of deleted text from disk."""

import logging
import threading
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.job import Job
from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.background import BackgroundScheduler

from wakeful.alerts.publisher import AlertPublisher
from wakeful.delivery.scheduled_alerts import RETRY_SECONDS, send_due_test_alerts
from wakeful.privacy.retention import expire_sessions
from wakeful.settings.root import Settings
from wakeful.store import sessions
from wakeful.store.database import Connection, Database
from wakeful.store.deadlines import list_overdue_conversation_ids, shift_deadlines_after_clock_step
from wakeful.store.removal import remove_deleted_content
from wakeful.store.write_locks import try_acquire_locks
from wakeful_models.core.errors import format_redacted_exception
from wakeful_policies.deadlines import is_sweep_overdue

_TRUNCATE_INTERVAL_SECONDS = 60
_REMOVAL_INTERVAL_SECONDS = 30
_SWEEP_LOCK = "\0sweep"

logger = logging.getLogger(__name__)


class _IntervalJobStore(MemoryJobStore):  # type: ignore[misc]
    """Keeps interval jobs running after the wall clock steps backwards."""

    def get_due_jobs(self, now: datetime) -> list[Job]:
        for job in self.get_all_jobs():
            if job.next_run_time > now + 2 * job.trigger.interval:
                job.modify(next_run_time=now)
        return list(super().get_due_jobs(now))


class Scheduler:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        publisher: AlertPublisher,
        clock: Callable[[], float],
        on_close: Callable[[], None],
    ) -> None:
        self._database, self._settings, self._publisher = database, settings, publisher
        self._clock, self._on_close = clock, on_close
        self._scheduler = BackgroundScheduler(
            timezone=UTC, jobstores={"default": _IntervalJobStore()}
        )
        self._last_success_at: float | None = None
        self._truncated_at = 0.0
        self._stop_event = threading.Event()

    @property
    def last_sweep_age_seconds(self) -> float | None:
        return None if self._last_success_at is None else self._clock() - self._last_success_at

    @property
    def is_on_time(self) -> bool:
        return self._last_success_at is not None and not is_sweep_overdue(
            self._last_success_at, self._clock(), self._settings.sweep_seconds
        )

    def start(self) -> None:
        self.sweep()
        self._scheduler.add_job(
            self.sweep,
            "interval",
            seconds=self._settings.sweep_seconds,
            coalesce=True,
            misfire_grace_time=None,
        )
        self._scheduler.add_job(
            lambda: send_due_test_alerts(self._database, self._settings, self._clock()),
            "interval",
            seconds=RETRY_SECONDS,
            coalesce=True,
            misfire_grace_time=None,
        )
        self._scheduler.start()
        # Not a scheduler job, which a shutdown would wait for. An interrupted removal runs again.
        threading.Thread(target=self._run_removals, name="Removal", daemon=True).start()

    def stop(self) -> None:
        self._stop_event.set()
        if self._scheduler.running:
            self._scheduler.shutdown()

    def sweep(self) -> None:
        try:
            with self._database.write(()) as connection:
                now = self._clock()
                is_recorded = self._try_record_sweep(connection, now)
                overdue_ids = list_overdue_conversation_ids(connection, now)
                locked_ids = try_acquire_locks(connection, overdue_ids)
                has_escalated = self._publisher.sweep_deadlines(connection, locked_ids, now)
                # Otherwise another replica may be postponing these deadlines.
                closed_count = is_recorded and sessions.close_idle_sessions(
                    connection, locked_ids, now
                )
        except Exception as error:
            logger.error(
                "Deadline sweep failed; retrying in sweep_seconds=%s: %s",
                self._settings.sweep_seconds,
                format_redacted_exception(error),
            )
            return
        self._last_success_at = now
        if closed_count:
            self._on_close()
        if has_escalated:
            self._publisher.delivery.wake()
        self._apply_retention(now)

    def _try_record_sweep(self, connection: Connection, now: float) -> bool:
        """Return False if another replica is sweeping."""
        if not try_acquire_locks(connection, [_SWEEP_LOCK]):
            return False
        settings = self._settings
        if step := shift_deadlines_after_clock_step(connection, now, settings.idle_seconds):
            logger.warning("The clock stepped back by %.0f s; deadlines were moved.", step)
        sessions.record_sweep(connection, now, settings.sweep_seconds, settings.idle_seconds)
        return True

    def _run_removals(self) -> None:
        while not self._stop_event.wait(_REMOVAL_INTERVAL_SECONDS):
            remove_deleted_content(self._database, self._clock())

    def _apply_retention(self, now: float) -> None:
        """Run in a separate transaction, so that a failure here delays no alert."""
        try:
            expire_sessions(
                self._database, self._settings.privacy, now, self._settings.tags.risk_tags
            )
            # The periodic truncation covers erasures by other processes.
            is_due = abs(now - self._truncated_at) >= _TRUNCATE_INTERVAL_SECONDS
            if is_due or self._database.is_truncation_pending:
                self._truncated_at = now
                self._database.truncate_write_ahead_log()
        except Exception as error:
            logger.error(
                "Deleting the text of expired sessions failed: %s", format_redacted_exception(error)
            )
