"""Polls the service for the risk level until a seeker's latest message is analysed."""

import asyncio
import time

import httpx

from wakeful_rasa.rate_limited_logging import RetryableError
from wakeful_rasa.relay.conversations import ConversationRepository
from wakeful_rasa.relay.hand_off import HandOff
from wakeful_rasa.spool import Job, QueueName, Spool

_FAST_POLL_SECONDS = 0.02


async def wait_for_risk_level(spool: Spool, conversation_id: str, deadline: float) -> None:
    """Return once the latest message is analysed, the service has failed, or at `deadline`."""
    while time.time() < deadline:
        jobs = spool.list_jobs(QueueName.WATCH, conversation_id, limit=1)
        if not jobs or jobs[0].started:
            return
        await asyncio.sleep(_FAST_POLL_SECONDS)


class RiskWatch:
    def __init__(
        self, spool: Spool, hand_off: HandOff, service: httpx.AsyncClient, wait_seconds: float
    ) -> None:
        self._wait_seconds = wait_seconds
        self._spool, self._hand_off, self._service = spool, hand_off, service
        self._conversations = ConversationRepository(spool)

    async def poll_risk(self, job: Job) -> bool:
        """Poll quickly while the bot is waiting. Marking `job` started releases the bot."""
        delay_seconds, deadline = _FAST_POLL_SECONDS, job.spooled_at + self._wait_seconds
        try:
            while True:
                await asyncio.sleep(delay_seconds)
                is_analyzed, may_change = await self._fetch_level(job)
                if is_analyzed or job.started or time.time() > deadline:
                    return is_analyzed and not may_change
                delay_seconds *= 1.3
        finally:
            self._spool.update_job(job, started=True)

    async def _fetch_level(self, job: Job) -> tuple[bool, bool]:
        """Return whether every turn is analysed, and whether a retry may still raise the level."""
        if not self._is_bot_only(job.conversation):
            return True, False
        delivered = not self._spool.list_jobs(QueueName.SERVICE, job.conversation, limit=1)
        response = await self._service.get(f"/v1/conversations/{job.conversation}")
        if response.status_code == 404:
            return delivered, False
        if not response.is_success:
            raise RetryableError(f"HTTP {response.status_code}")
        result = response.json()
        is_open = not result["closed_at"]
        # Until the message has arrived, a closed session is the seeker's previous one.
        if result["risk"]["level"] == "imminent" and (is_open or delivered):
            if self._is_bot_only(job.conversation):
                self._hand_off.handle_imminent_risk(job.conversation, result["session_id"])
            return delivered, False
        # The service tries again after a model's failure, and may then find more.
        may_change = bool(is_open and result["unassessed_count"])
        return delivered and result["analyzed_count"] >= result["turn_count"], may_change

    def _is_bot_only(self, conversation_id: str) -> bool:
        conversation = self._conversations[conversation_id]
        return not conversation.counselor and conversation.heard_at > conversation.released_at
