"""Polls for messages that Chatwoot's webhook missed. Chatwoot never retries a webhook."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Collection
from typing import NamedTuple

# Its thread pool is separate from asyncio's, on which intake commits.
from starlette.concurrency import run_in_threadpool

from wakeful.intake.chatwoot import ChatwootIntake
from wakeful.integrations.chatwoot.client import ChatwootClient
from wakeful.integrations.chatwoot.payloads import Conversation, Message
from wakeful.integrations.chatwoot.signature import CLOCK_TOLERANCE_SECONDS
from wakeful.integrations.http_client import HttpClient, RemoteError
from wakeful.store.database import Connection
from wakeful.store.heartbeats import get_last_heartbeat, record_heartbeat
from wakeful.store.sessions import RETURN_SECONDS
from wakeful_models.core.errors import format_redacted_exception

POLL_HEARTBEAT_NAME = "chatwoot poll"
_FAILURE_HEARTBEAT_NAME = "chatwoot poll failure"
_TIMEOUT_SECONDS = 10
_MAX_DELAY_SECONDS = 300
# Chatwoot lists 25 conversations a page by default.
_MIN_PAGE_SIZE = 10


logger = logging.getLogger(__name__)


class _Snapshot(NamedTuple):
    conversation: Conversation | None
    messages: list[Message]


class ChatwootPoller:
    """Polls by time, not by last stored ID, since a lost message may precede a delivered one."""

    def __init__(self, intake: ChatwootIntake, idle_seconds: float) -> None:
        self._intake, self._idle_seconds = intake, idle_seconds
        self._database, self._clock = intake.listener.database, intake.listener.clock
        self._http = HttpClient(_TIMEOUT_SECONDS)
        self._client = ChatwootClient(intake.settings, self._http)
        self._snapshots: dict[int, _Snapshot] = {}

    async def poll_forever(self) -> None:
        while True:
            delay_seconds = self._intake.settings.poll_seconds
            try:
                await self.poll_once()
            except RemoteError as error:
                logger.warning("Polling Chatwoot failed (%s). See `wakeful check`.", error)
                retry_after = min(error.failure.retry_after_seconds or 0, _MAX_DELAY_SECONDS)
                delay_seconds = max(delay_seconds, retry_after)
            except Exception as error:
                logger.error("Polling Chatwoot failed: %s", format_redacted_exception(error))
            await asyncio.sleep(delay_seconds)

    async def poll_once(self) -> None:
        """After a RemoteError, the next poll covers the same time again."""
        started_at = self._clock()
        try:
            await self._store_active(started_at)
        except Exception:
            await run_in_threadpool(self._record_poll, started_at, _FAILURE_HEARTBEAT_NAME)
            raise
        await run_in_threadpool(self._record_poll, started_at)

    def close(self) -> None:
        self._http.close()

    async def _store_active(self, started_at: float) -> None:
        since = await run_in_threadpool(self._load_start_time, started_at)
        active = await run_in_threadpool(self._list_active, since)
        self._snapshots = {
            key: snapshot for key, snapshot in self._snapshots.items() if key in active
        }
        stored_count, failure = 0, None
        for conversation in active.values():
            try:
                stored_count += await self._store_missed(conversation, since)
            except RemoteError as error:
                if error.failure.status in {None, 429}:
                    raise
                # One broken conversation must not hide the others. A deleted one is no failure.
                failure = failure if error.failure.status == 404 else error
        if stored_count:
            logger.info("Polling stored %d messages that no webhook delivered.", stored_count)
        if failure:
            raise failure

    async def _store_missed(self, conversation: Conversation, since: float) -> int:
        previous = self._snapshots.get(conversation.id, _Snapshot(None, []))
        if conversation.last_message and conversation == previous.conversation:
            return 0
        messages = await run_in_threadpool(self._list_messages, conversation.id, since)
        previous_by_id = {item.id: item for item in previous.messages}
        changed = [item for item in messages if item != previous_by_id.get(item.id)]
        stored_count = await self._intake.store_messages(conversation, changed)
        if previous.conversation and previous.conversation.assignee != conversation.assignee:
            await self._intake.update_assignee(conversation)
        await self._intake.close_if_resolved(conversation)
        self._snapshots[conversation.id] = _Snapshot(conversation, messages)
        return stored_count

    def _load_start_time(self, now: float) -> float:
        with self._database.read() as connection:
            last = get_last_heartbeat(connection, POLL_HEARTBEAT_NAME)
        if last is None:
            # Import open chats only, not history. Recorded now, in case this poll fails.
            last = now - self._idle_seconds
            self._record_poll(last)
        return max(last - CLOCK_TOLERANCE_SECONDS, now - RETURN_SECONDS)

    def _record_poll(self, at: float, name: str = POLL_HEARTBEAT_NAME) -> None:
        with self._database.write([name]) as connection:
            record_heartbeat(connection, name, at)

    def _list_active(self, since: float) -> dict[int, Conversation]:
        pages = itertools.count(1)
        items = _fetch_since(lambda _: self._client.list_conversations(next(pages)), since)
        if len(items) > _MIN_PAGE_SIZE:
            # A conversation that became active meanwhile has moved to a page already read.
            items |= _fetch_since(
                lambda seen_ids: [] if seen_ids else self._client.list_conversations(1), since
            )
        return {key: item for key, item in items.items() if self._intake.is_watched(item)}

    def _list_messages(self, number: int, since: float) -> list[Message]:
        items = _fetch_since(
            lambda seen_ids: self._client.list_messages(number, min(seen_ids, default=None)), since
        )
        return [items[key] for key in sorted(items)]


def is_polling_current(connection: Connection, now: float) -> bool:
    """Return False if the latest poll, on any replica, failed or is overdue."""
    succeeded_at = get_last_heartbeat(connection, POLL_HEARTBEAT_NAME) or 0
    failed_at = get_last_heartbeat(connection, _FAILURE_HEARTBEAT_NAME) or 0
    return succeeded_at > max(failed_at, now - CLOCK_TOLERANCE_SECONDS)


def _fetch_since[Dated: (Conversation, Message)](
    fetch_page: Callable[[Collection[int]], list[Dated]], since: float
) -> dict[int, Dated]:
    """Fetch pages, newest first, back to `since`. `fetch_page` receives the IDs seen so far."""
    items: dict[int, Dated] = {}
    while new := [item for item in fetch_page(items.keys()) if item.id not in items]:
        recent = [item for item in new if item.at is None or item.at.timestamp() >= since]
        items |= {item.id: item for item in recent}
        if len(recent) < len(new):
            break
    return items
