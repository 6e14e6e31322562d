"""Commits concurrently received turns in one transaction, and returns only after the commit."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from wakeful.runtime.metrics import Metrics
from wakeful.store.database import Database, StoreBusyError
from wakeful.store.engines import LOCK_TIMEOUT_SECONDS
from wakeful.store.intake import IncomingTurn, Receipt, store_turn
from wakeful.store.write_locks import RETRY_SECONDS, try_acquire_locks


class _PendingTurn(NamedTuple):
    turn: IncomingTurn
    received_at: float
    receipt: asyncio.Future[Receipt]
    lock_deadline: float


class GroupCommit:
    def __init__(
        self,
        database: Database,
        idle_seconds: float,
        metrics: Metrics,
        clock: Callable[[], float],
        on_commit: Callable[[], None],
    ) -> None:
        self._database, self._idle_seconds, self._metrics = database, idle_seconds, metrics
        self._clock, self._on_commit = clock, on_commit
        self._pending: list[_PendingTurn] = []
        self._writer: asyncio.Task[None] | None = None

    async def store_turn(self, turn: IncomingTurn) -> Receipt:
        receipt: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        lock_deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
        self._pending.append(_PendingTurn(turn, self._clock(), receipt, lock_deadline))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._commit_pending())
        # A client disconnect must not cancel the commit of the other turns in the group.
        return await asyncio.shield(receipt)

    async def _commit_pending(self) -> None:
        while self._pending:
            group, self._pending = self._pending, []
            try:
                receipts = await asyncio.to_thread(self._commit_group, group)
            except Exception as error:
                for item in group:
                    item.receipt.set_exception(error)
                continue
            skipped = []
            for item, receipt in zip(group, receipts, strict=True):
                if receipt:
                    item.receipt.set_result(receipt)
                elif time.monotonic() > item.lock_deadline:
                    item.receipt.set_exception(StoreBusyError())
                else:
                    skipped.append(item)
            self._pending[:0] = skipped
            if skipped and len(skipped) == len(self._pending):
                await asyncio.sleep(RETRY_SECONDS)

    def _commit_group(self, group: list[_PendingTurn]) -> list[Receipt | None]:
        """Return None for each turn whose conversation another transaction has locked."""
        with self._database.write(()) as connection:
            locked_ids = try_acquire_locks(connection, {i.turn.conversation_id for i in group})
            receipts = [
                store_turn(connection, item.turn, item.received_at, self._idle_seconds)
                if item.turn.conversation_id in locked_ids
                else None
                for item in group
            ]
        if locked_ids:
            self._on_commit()
        stored_count = sum(not receipt.duplicate for receipt in filter(None, receipts))
        self._metrics.turns_stored.inc(stored_count)
        return receipts
