"""Suspends long jobs in favour of short ones, by the CPU time that each has used.

This is a multilevel feedback queue. It is cooperative, because a thread with a low priority in the
operating system can be descheduled while it holds the GIL.
"""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wakeful_models.core.preemption import preemption_handler

QUANTUM_SECONDS = 0.15
"""A job at level 0 is demoted after this much CPU time. Each further level lasts longer."""
MAX_OVERRUN_COUNT = 4
_LEVEL_FACTOR = 4
# Under constant load, the first demoted job still gets one time slice after each such pause.
_MAX_PAUSE_SECONDS = 0.15
_SLICE_SECONDS = 0.05


@dataclass(order=True)
class _RunningJob:
    level: int
    sequence: int
    is_overrun: bool = field(default=False, compare=False)


class TimeSharing:
    def __init__(
        self,
        core_count: int,
        on_overrun: Callable[[], None],
        cpu_clock: Callable[[], float] = time.thread_time,
    ) -> None:
        """`on_overrun` is called when a job leaves level 0, so that another can be started."""
        self._core_count, self._on_overrun, self._cpu_clock = core_count, on_overrun, cpu_clock
        self._jobs: list[_RunningJob] = []
        self._condition, self._sequence = threading.Condition(), itertools.count()

    @property
    def overrun_count(self) -> int:
        """The number of running jobs that started at level 0 and were demoted."""
        with self._condition:
            return sum(job.is_overrun for job in self._jobs)

    @contextmanager
    def run_job(self, is_deferred: bool) -> Iterator[None]:
        """Suspend this thread at preemption points in the block. A deferred job skips level 0."""
        job = _RunningJob(int(is_deferred), next(self._sequence))
        started_at = slice_ends_at = self._cpu_clock()

        def handle_preemption() -> None:
            nonlocal slice_ends_at
            now = self._cpu_clock()
            if now - started_at > QUANTUM_SECONDS * _LEVEL_FACTOR**job.level:
                self._demote(job)
            if job.level and now >= slice_ends_at and not self._wait_for_core(job):
                slice_ends_at = now + _SLICE_SECONDS

        with self._condition:
            self._jobs.append(job)
        try:
            with preemption_handler.set(handle_preemption):
                yield
        finally:
            with self._condition:
                self._jobs.remove(job)
                self._condition.notify_all()

    def _demote(self, job: _RunningJob) -> None:
        with self._condition:
            job.is_overrun |= job.level == 0
            job.level += 1
            self._condition.notify_all()
        if job.level == 1:
            self._on_overrun()

    def _wait_for_core(self, job: _RunningJob) -> bool:
        """Block until a core is free for `job`. Return False if it resumes on a timeout instead."""
        with self._condition:
            while not self._condition.wait_for(lambda: self._has_core(job), _MAX_PAUSE_SECONDS):
                if job is min(other for other in self._jobs if other.level):
                    return False
        return True

    def _has_core(self, job: _RunningJob) -> bool:
        ahead = [other for other in self._jobs if other < job]
        # Beside a job at level 0, one more core is left free for its intake and delivery.
        return len(ahead) + any(other.level == 0 for other in ahead) < self._core_count
