"""Processes one spool queue: in order within a conversation, concurrently across them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from wakeful_rasa.backoff import INITIAL_DELAY_SECONDS, Backoff
from wakeful_rasa.rate_limited_logging import describe_error, log_error_rate_limited
from wakeful_rasa.spool import Job, QueueName, Spool

_STOP_TIMEOUT_SECONDS = 5


class Worker:
    def __init__(
        self,
        spool: Spool,
        queue: QueueName,
        handle_job: Callable[[Job], Awaitable[bool]],
        error_message: str,
    ) -> None:
        """`handle_job` returns True if the job is done. If it raises, `error_message` is logged."""
        self._spool, self._queue, self._handle_job, self._error_message = (
            spool,
            queue,
            handle_job,
            error_message,
        )
        self._running: dict[str, tuple[asyncio.Task[None], asyncio.Event]] = {}
        self._stopping = False

    def start(self) -> None:
        self._spool.on_put[self._queue] = self._wake
        for job in self._spool.list_jobs(self._queue):
            self._wake(job.conversation)

    async def stop(self) -> None:
        """Wait up to _STOP_TIMEOUT_SECONDS for running jobs, so that no send is unconfirmed."""
        self._stopping = True
        for conversation in self._running:
            self._wake(conversation)
        if tasks := [task for task, _ in self._running.values()]:
            await asyncio.wait(tasks, timeout=_STOP_TIMEOUT_SECONDS)
        for task in tasks:
            task.cancel()

    def _wake(self, conversation: str) -> None:
        if conversation in self._running:
            self._running[conversation][1].set()
        elif not self._stopping:
            wakeup = asyncio.Event()
            task = asyncio.create_task(self._drain(conversation, wakeup))
            self._running[conversation] = task, wakeup

    async def _drain(self, conversation: str, wakeup: asyncio.Event) -> None:
        backoff = Backoff()
        while not self._stopping:
            wakeup.clear()
            try:
                jobs = self._spool.list_jobs(self._queue, conversation, limit=1)
                if not jobs:
                    break
                if await self._handle_job(jobs[0]):
                    self._spool.remove(jobs[0])
                    backoff.reset()
                    await asyncio.sleep(0)
                    continue
            except Exception as error:
                log_error_rate_limited(
                    f"{self._error_message} ({describe_error(error)}). The work stays spooled."
                )
                # Minimum delay, because the failed job may itself have set `wakeup`.
                await asyncio.sleep(INITIAL_DELAY_SECONDS)
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(wakeup.wait(), backoff.get_next_delay())
                backoff.reset()
        del self._running[conversation]
