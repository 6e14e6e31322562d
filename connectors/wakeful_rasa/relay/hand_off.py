"""Passes a conversation between the bot and a human.

Ownership is stored in the spool. Rasa's own pause ends with `/restart`, with a session's expiry,
and with one failed read of the tracker.
"""

import time
import uuid

from wakeful_rasa.forwarder import CLOSE
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.desk_events import DeskPublisher
from wakeful_rasa.relay.entries import HOLDING, TrackerEntry, watch_risk
from wakeful_rasa.relay.messages import OutboundMessage
from wakeful_rasa.relay.sending import enqueue
from wakeful_rasa.spool import QueueName, Spool

_FALLBACK_INTERVAL_SECONDS = 120


class ConflictError(Exception):
    """The requesting counselor does not own the conversation."""


class HandOff:
    def __init__(self, spool: Spool, desk: DeskPublisher) -> None:
        self._spool, self._desk, self._conversations = spool, desk, ConversationRepository(spool)

    def take(self, conversation: Conversation, counselor: str, take_over: bool) -> None:
        if conversation.counselor not in (None, counselor) and not take_over:
            raise ConflictError("Another counselor has it. Send take_over: true to replace them.")
        with self._spool.transaction(durable=True):
            if not conversation.counselor:
                TrackerEntry("pause", uuid.uuid4().hex).put(self._spool, conversation)
            self._conversations.update(
                conversation.id, counselor=counselor, choices={}, choice_titles={}
            )

    def reply(self, conversation: Conversation, message: OutboundMessage) -> bool:
        """Enqueue `message`. Return False if its id is a duplicate."""
        if self._spool.has_seen(message.build_reference(conversation.id)):
            return False
        if conversation.counselor != message.counselor:
            raise ConflictError("This counselor does not have the conversation. Take it first.")
        with self._spool.transaction(durable=True):
            return enqueue(self._spool, conversation.id, message)

    def close(self, conversation: Conversation, counselor: str) -> None:
        """Idempotent: a repeated close must not cancel a later request for a human."""
        if conversation.counselor is None and conversation.released_at > conversation.heard_at:
            return
        if conversation.counselor != counselor:
            raise ConflictError("This counselor does not have the conversation. Take it first.")
        with self._spool.transaction(durable=True):
            self.release(conversation, send_closing_text=True)
            self._spool.put(QueueName.SEEKER, conversation.id, CLOSE)

    def release(self, conversation: Conversation, send_closing_text: bool) -> None:
        """Return the conversation to the bot."""
        with self._spool.transaction():
            cleared = dict.fromkeys(("counselor", "reason", "imminent_session", "session_id"))
            self._conversations.update(conversation.id, released_at=time.time(), **cleared)
            if not conversation.counselor:
                return
            TrackerEntry("resume", uuid.uuid4().hex).put(self._spool, conversation)
            if send_closing_text and self._desk.settings and self._desk.settings.closing_text:
                # `tracked` keeps it out of the service, whose session is ending.
                text = self._desk.settings.closing_text
                message = OutboundMessage(uuid.uuid4().hex, "bot", text, tracked=True)
                enqueue(self._spool, conversation.id, message)

    def return_to_queue(self, conversation: Conversation) -> None:
        """Release a conversation whose session is open, and request another counselor."""
        with self._spool.transaction():
            self.release(conversation, send_closing_text=False)
            self._conversations.update(conversation.id, released_at=conversation.released_at)
            self._publish_request(conversation.id, "returned")
            watch_risk(self._spool, conversation.id)

    def is_holding_queued(self, conversation_id: str) -> bool:
        jobs = self._spool.list_jobs(QueueName.BOT, conversation_id)
        return any(job.body["kind"] == HOLDING for job in jobs)

    def request_human(self, conversation_id: str, reason: str) -> None:
        conversation = self._conversations[conversation_id]
        if self._desk.settings and conversation.status == "bot":
            self._publish_request(conversation_id, reason)

    def handle_imminent_risk(self, conversation_id: str, session_id: str) -> None:
        if self._conversations[conversation_id].imminent_session != session_id:
            with self._spool.transaction():
                self._publish_request(conversation_id, "imminent", session_id=session_id)
                conversation = self._conversations.update(
                    conversation_id, imminent_session=session_id
                )
                TrackerEntry(HOLDING, uuid.uuid4().hex).put(self._spool, conversation)

    def _publish_request(self, conversation_id: str, reason: str, **data: str) -> None:
        with self._spool.transaction():
            waiting = self._conversations.update(
                conversation_id, reason=reason, asked_at=time.time()
            )
            self._desk.publish_event("human.needed", waiting, **data)

    def send_fallback_message(self, conversation_id: str) -> None:
        """Send `fallback_text` if the seeker awaits a human and the bot has not replied."""
        conversation, now = self._conversations[conversation_id], time.time()
        due_at = min(conversation.heard_at, now - _FALLBACK_INTERVAL_SECONDS)
        if self._desk.settings and conversation.awaits_human and conversation.fallback_at < due_at:
            text = self._desk.settings.fallback_text
            with self._spool.transaction():
                self._conversations.update(conversation_id, fallback_at=now)
                message = OutboundMessage(uuid.uuid4().hex, "bot", text, holding=True)
                enqueue(self._spool, conversation_id, message)
