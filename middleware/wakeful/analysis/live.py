"""Processes the analysis queue in two pools, so that expensive updates delay no cheap one."""

import logging
import os
import time
from collections.abc import Callable, Collection
from functools import partial

from wakeful.alerts.publisher import AlertPublisher
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.reply_cache import ReplyCache
from wakeful.analysis.session_update import SessionUpdate
from wakeful.analysis.update_plan import MAX_FAST_COST, UpdatePlan
from wakeful.runtime.dispatcher import Job
from wakeful.runtime.metrics import Metrics
from wakeful.runtime.time_sharing import MAX_OVERRUN_COUNT, TimeSharing
from wakeful.store import queue
from wakeful.store.database import Connection, Database, StoreError
from wakeful.store.history import update_session_tags
from wakeful.store.records import SessionRecord
from wakeful.store.write_locks import try_acquire_locks
from wakeful_models.core.errors import format_redacted_exception

# Once the fast pool has no thread left for another overrun, it defers any update above this cost.
_MAX_RESERVED_COST = 300
# Only one deferred update above this cost runs at a time.
_MAX_CONCURRENT_COST = 10 * MAX_FAST_COST
_FAILED_SESSION_DELAY_SECONDS = 30
# A conversation that stays locked is skipped for a while: its writer may be frozen.
_LOCK_RETRY_COUNT, _LOCKED_SESSION_DELAY_SECONDS = 10, 0.5

logger = logging.getLogger(__name__)


class LiveAnalysis:
    def __init__(
        self,
        database: Database,
        analyzer: Analyzer,
        publisher: AlertPublisher,
        metrics: Metrics,
        clock: Callable[[], float],
        wake_pool: Callable[[bool], None],
    ) -> None:
        """`wake_pool(is_deferred)` is called when that pool may be able to start a job."""
        self._database, self._analyzer, self._publisher = database, analyzer, publisher
        self._metrics, self._clock, self._wake_pool = metrics, clock, wake_pool
        self._reply_cache = ReplyCache(analyzer.turn_pipeline)
        self.time_sharing = TimeSharing(os.process_cpu_count() or 1, partial(wake_pool, False))
        self._skip_deadlines: dict[str, float] = {}
        self.close_callbacks: dict[Callable[[], object], str] = {}
        """Each callback runs when this process has analysed all turns of its closed session."""

    def find_due_jobs(self, busy_session_ids: Collection[str], max_job_count: int) -> list[Job]:
        """Return the fast jobs, or the deferred ones if there are none."""
        jobs = self.find_fast_jobs(busy_session_ids, max_job_count)
        return jobs or self.find_deferred_jobs(busy_session_ids, max_job_count)

    def find_fast_jobs(self, busy_session_ids: Collection[str], max_job_count: int) -> list[Job]:
        """Return jobs that defer any session whose update costs more than MAX_FAST_COST."""
        with self._database.read() as connection:
            due_ids = queue.list_due_session_ids(
                connection, self._clock(), self._add_skipped_ids(busy_session_ids), max_job_count
            )
        return [Job([due_id], partial(self._analyze_session, due_id, False)) for due_id in due_ids]

    def find_deferred_jobs(self, busy_session_ids: Collection[str], _: int) -> list[Job]:
        """Return a job for the cheapest deferred session, if any."""
        max_cost = _MAX_CONCURRENT_COST if busy_session_ids else None
        with self._database.read() as connection:
            due_ids = queue.list_cheapest_deferred_id(
                connection, self._clock(), self._add_skipped_ids(busy_session_ids), max_cost
            )
        return [Job([due_id], partial(self._analyze_session, due_id, True)) for due_id in due_ids]

    def _add_skipped_ids(self, session_ids: Collection[str]) -> set[str]:
        for session_id, deadline in self._skip_deadlines.copy().items():
            if deadline < time.monotonic():
                self._skip_deadlines.pop(session_id, None)
        return {*session_ids, *self._skip_deadlines.copy()}

    def _try_lock_session(self, connection: Connection, session: SessionRecord) -> bool:
        if try_acquire_locks(connection, [session.conversation_id], _LOCK_RETRY_COUNT):
            return True
        self._skip_deadlines[session.id] = time.monotonic() + _LOCKED_SESSION_DELAY_SECONDS
        return False

    def _analyze_session(self, session_id: str, is_deferred: bool) -> None:
        try:
            with self.time_sharing.run_job(is_deferred):
                if plan := self._load_plan(session_id, is_deferred):
                    self._update_session(plan)
        except StoreError:
            raise
        except Exception as error:
            self._metrics.analysis_failures.inc()
            cause = format_redacted_exception(error)
            logger.error(
                "Session %s failed: %s", session_id, cause, extra={"session_id": session_id}
            )
            with self._database.write(()) as connection:
                retry_at = self._clock() + _FAILED_SESSION_DELAY_SECONDS
                queue.reschedule_session(connection, session_id, retry_at)
        if is_deferred:
            self._wake_pool(False)

    def _load_plan(self, session_id: str, is_deferred: bool) -> UpdatePlan | None:
        """Return None if the session was erased, or has now been deferred."""
        with self._database.read() as connection:
            if not (session := queue.load_session(connection, session_id)):
                return None
            plan = UpdatePlan.load(connection, self._analyzer, session, self._clock())
        has_spare_thread = self.time_sharing.overrun_count < MAX_OVERRUN_COUNT
        if is_deferred or plan.cost <= (MAX_FAST_COST if has_spare_thread else _MAX_RESERVED_COST):
            return plan
        with self._database.write(()) as connection:
            if self._try_lock_session(connection, session):
                queue.defer_session(connection, session_id, plan.cost)
        self._wake_pool(True)
        return None

    def _update_session(self, plan: UpdatePlan) -> None:
        encoder, publisher = self._analyzer.turn_pipeline.encoder, self._publisher
        vectors = self._reply_cache.encode_turns(plan.turns_to_encode)
        update = SessionUpdate(plan, self._analyzer, vectors, publisher.rule, self._clock())
        with self._database.write(()) as connection:
            if not self._try_lock_session(connection, plan.session):
                return
            now = self._clock()
            if not queue.save_session_update(connection, update.record, encoder, now):
                return
            update_session_tags(connection, plan.session, update.result.current_tags)
            if role := update.replied_role:
                publisher.resolve_reply_timeout(connection, plan.session.id, role)
            for event in update.events:
                publisher.publish_alert(connection, event, update.result, now)
            for reason in update.console_reasons:
                publisher.publish_console_alert(connection, reason, update.result, now)
        if update.events:
            publisher.delivery.wake()
        self._metrics.analysis_failures.inc(plan.state.retry_at is not None)
        for turn in plan.pending_turns:
            self._metrics.analysis_delay.observe(self._clock() - turn.received_at)
        for callback, session_id in self.close_callbacks.copy().items():
            if plan.is_final and session_id == plan.session.id:
                callback()
