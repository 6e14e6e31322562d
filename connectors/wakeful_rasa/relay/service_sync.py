"""Applies what staff do in the console: ownership, replies and closes.

The plugin polls for the current state, so the service needs no address or credential for Rasa, and
a missed poll loses nothing.
"""

import asyncio
import time
from typing import Any

import httpx

from wakeful_rasa.backoff import Backoff
from wakeful_rasa.capture import compute_turn_id
from wakeful_rasa.rate_limited_logging import RetryableError, describe_error, log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.hand_off import HandOff
from wakeful_rasa.relay.messages import OutboundMessage
from wakeful_rasa.relay.sending import enqueue
from wakeful_rasa.spool import QueueName, Spool

_POLL_SECONDS = 0.4
# Below the service's heartbeat timeout, so that the console does not wait on a backoff.
_MAX_RETRY_SECONDS = 2


class ServiceSync:
    def __init__(
        self, spool: Spool, hand_off: HandOff, service: httpx.AsyncClient, is_console_desk: bool
    ) -> None:
        self._spool, self._hand_off, self._service = spool, hand_off, service
        self._conversations, self._is_console_desk = ConversationRepository(spool), is_console_desk
        self._turn_ids_by_reply: dict[str, str] = {}

    async def run(self) -> None:
        backoff = Backoff()
        while True:
            try:
                await self.synchronize()
                backoff.reset()
                await asyncio.sleep(_POLL_SECONDS)
            except Exception as error:
                log_error_rate_limited(f"Polling the console failed ({describe_error(error)}).")
                await asyncio.sleep(min(backoff.get_next_delay(), _MAX_RETRY_SECONDS))

    async def synchronize(self) -> None:
        handed_off = self._conversations.list_handed_off()
        settled = [item for item in handed_off if not self._has_jobs(QueueName.SERVICE, item.id)]
        request = {
            "is_console_desk": self._is_console_desk,
            "conversation_ids": [item.id for item in handed_off],
            "session_ids": [item.session_id for item in handed_off if item.session_id],
            "turn_ids_by_reply": self._turn_ids_by_reply,
        }
        response = await self._service.post("/v1/rasa/sync", json=request)
        if not response.is_success:
            raise RetryableError(f"HTTP {response.status_code}")
        state, self._turn_ids_by_reply = response.json(), {}
        for reply in state["replies"]:
            self._enqueue_reply(reply)
        sessions = {session["id"]: session for session in state["sessions"]}
        open_sessions = {
            session["conversation_id"]: session
            for session in sessions.values()
            if not session["close_reason"]
        }
        # The response says nothing about a conversation that changed during the request.
        for conversation in settled:
            if self._conversations.get(conversation.id) == conversation:
                self._reconcile(conversation, sessions, open_sessions.get(conversation.id))
        for session in open_sessions.values():
            if self._is_console_desk and session["owner"]:
                self._apply_owner(session)

    def _reconcile(
        self, conversation: Conversation, sessions: dict[str, Any], open_session: Any
    ) -> None:
        """End the hand-off if its session has closed or, in the console, has lost its owner."""
        if conversation.session_id is None:
            # An external desk's close may still be queued behind a reply.
            if open_session and not self._has_jobs(QueueName.SEEKER, conversation.id):
                self._conversations.update(conversation.id, session_id=open_session["id"])
            return
        reason = sessions.get(conversation.session_id, {"close_reason": "erased"})["close_reason"]
        if not reason:
            if self._is_console_desk and conversation.counselor and not open_session["owner"]:
                self._hand_off.return_to_queue(conversation)
        elif reason == "inactivity" and not self._is_console_desk:
            # An external desk keeps a conversation until it closes it.
            self._conversations.update(conversation.id, session_id=None)
        elif open_session:
            # The seeker wrote after the close, while the bot was still muted.
            self._hand_off.return_to_queue(conversation)
            self._hand_off.send_fallback_message(conversation.id)
        else:
            self._hand_off.release(conversation, send_closing_text=reason == "request")

    def _apply_owner(self, session: dict[str, Any]) -> None:
        conversation = self._conversations.get(session["conversation_id"])
        expected = (session["owner"], session["id"])
        if conversation and (conversation.counselor, conversation.session_id) != expected:
            with self._spool.transaction(durable=True):
                self._hand_off.take(conversation, session["owner"], take_over=True)
                self._conversations.update(conversation.id, session_id=session["id"])

    def _enqueue_reply(self, reply: dict[str, Any]) -> None:
        if not (conversation := self._conversations.get(reply["conversation_id"])):
            return
        is_window_closed = conversation.reply_by and conversation.reply_by < time.time()
        template = reply["template"] if is_window_closed else ""
        message = OutboundMessage(
            reply["id"], "counselor", reply["text"], template=template, counselor=reply["counselor"]
        )
        with self._spool.transaction(durable=True):
            enqueue(self._spool, conversation.id, message)
        reference = message.build_reference(conversation.id)
        self._turn_ids_by_reply[message.id] = compute_turn_id(
            self._spool.conversation_key, reference
        )

    def _has_jobs(self, queue: QueueName, conversation_id: str) -> bool:
        return bool(self._spool.list_jobs(queue, conversation_id, limit=1))
