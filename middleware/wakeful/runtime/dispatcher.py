"""Polls for due jobs and runs them in a thread pool, at most one per session across replicas."""

import logging
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

from wakeful.runtime.time_sharing import MAX_OVERRUN_COUNT, TimeSharing
from wakeful_models.core.errors import format_redacted_exception

_POLL_SECONDS = 0.25
_ERROR_DELAY_SECONDS = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Job:
    session_ids: list[str]
    run: Callable[[], None]


type FindJobs = Callable[[Collection[str], int], list[Job]]
"""Takes the IDs of the sessions to skip and the maximum job count."""


class SessionLocks(Protocol):
    def acquire_only(self, session_ids: Collection[str]) -> set[str]:
        """Lock `session_ids`, release all others, and return the IDs locked by another replica."""

    def close(self) -> None: ...


class Dispatcher:
    """Has no queue: a job that a crash or an exception interrupts is still due in the store."""

    def __init__(
        self,
        name: str,
        find_jobs: FindJobs,
        thread_count: int,
        locks: SessionLocks,
        time_sharing: TimeSharing | None = None,
    ) -> None:
        """Up to MAX_OVERRUN_COUNT jobs that `time_sharing` has demoted get additional threads."""
        self._name, self._find_jobs, self._locks = name, find_jobs, locks
        self._thread_count, self._time_sharing = thread_count, time_sharing
        self._pool = ThreadPoolExecutor(thread_count + MAX_OVERRUN_COUNT * bool(time_sharing), name)
        self._thread = threading.Thread(target=self._dispatch_jobs, name=name, daemon=True)
        self._running_jobs: set[Job] = set()
        self._wake_event, self._stop_event = threading.Event(), threading.Event()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake_event.set()

    def stop(self) -> None:
        self._stop_event.set()
        self.wake()
        if self.is_alive:
            self._thread.join()
        self._pool.shutdown()

    def _dispatch_jobs(self) -> None:
        # The locks must be held until the last job has finished.
        while self._running_jobs or not self._stop_event.is_set():
            self._wake_event.clear()
            self._run_and_log_errors(self._submit_due_jobs)
            self._wake_event.wait(_POLL_SECONDS)
        self._locks.close()

    def _submit_due_jobs(self) -> None:
        running_jobs = self._running_jobs.copy()
        overrun_count = self._time_sharing.overrun_count if self._time_sharing else 0
        thread_count = self._thread_count + min(overrun_count, MAX_OVERRUN_COUNT)
        idle_count = 0 if self._stop_event.is_set() else max(thread_count - len(running_jobs), 0)
        busy_ids = {session_id for job in running_jobs for session_id in job.session_ids}
        remote_ids: set[str] = set()
        while True:
            jobs = self._find_jobs(busy_ids | remote_ids, idle_count) if idle_count else []
            due_ids = {session_id for job in jobs for session_id in job.session_ids}
            if not (locked_ids := self._locks.acquire_only(busy_ids | due_ids) & due_ids):
                break
            remote_ids |= locked_ids
        for job in jobs:
            self._running_jobs.add(job)
            self._pool.submit(self._run_job, job)

    def _run_job(self, job: Job) -> None:
        self._run_and_log_errors(job.run)
        self._running_jobs.discard(job)
        self.wake()

    def _run_and_log_errors(self, function: Callable[[], None]) -> None:
        try:
            function()
        except Exception as error:
            logger.error("%s failed; retrying: %s", self._name, format_redacted_exception(error))
            self._stop_event.wait(_ERROR_DELAY_SECONDS)
