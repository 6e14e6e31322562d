"""Sends the bot's and the counselors' messages on each seeker's own channel."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Protocol

from wakeful_rasa.capture import CapturedTurn
from wakeful_rasa.forwarder import CLOSE
from wakeful_rasa.rate_limited_logging import RetryableError
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.delivery import DeliveryReporter
from wakeful_rasa.relay.entries import record_reply, spool_turn
from wakeful_rasa.relay.messages import (
    DeliveryStatus,
    Failure,
    OutboundMessage,
    SendError,
    SendReceipt,
)
from wakeful_rasa.spool import Job, QueueName, Spool

# Short, so that the counselor sees a failure while the seeker is still present.
_RETRY_SECONDS = 30


class MessageTransport(Protocol):
    is_idempotent: bool

    def split_message(self, conversation: Conversation, message: OutboundMessage) -> list[str]: ...

    async def send(
        self, conversation: Conversation, message: OutboundMessage, part: str
    ) -> SendReceipt: ...


def enqueue(spool: Spool, conversation_id: str, message: OutboundMessage) -> bool:
    """Spool `message` for sending. Return False if it is a duplicate."""
    with spool.transaction():
        if is_new := spool.mark_seen_if_new(message.build_reference(conversation_id)):
            spool.put(
                QueueName.SEEKER, conversation_id, {"message": asdict(message), "parts_sent": 0}
            )
    return is_new


class Sender:
    def __init__(
        self, spool: Spool, reporter: DeliveryReporter, transports: Mapping[str, MessageTransport]
    ) -> None:
        self._spool, self._reporter, self._transports = spool, reporter, transports
        self._conversations = ConversationRepository(spool)

    async def send(self, job: Job) -> bool:
        conversation = self._conversations[job.conversation]
        if job.body == CLOSE:
            # It queued behind the last replies. The seeker may have written again meanwhile.
            with self._spool.transaction():
                if conversation.heard_at <= job.spooled_at:
                    self._spool.put(QueueName.SERVICE, conversation.id, CLOSE)
                self._spool.remove(job)
            return True
        message = OutboundMessage(**job.body["message"])
        if message.role == "bot" and not conversation.allows_bot_reply(message.holding):
            reference = message.build_reference(conversation.id)
            self._reporter.record_status(DeliveryStatus(reference, Failure.UNDELIVERED))
            return True
        transport, failed = self._transports.get(conversation.channel), None
        parts = transport.split_message(conversation, message) if transport else []
        try:
            await self._send_parts(job, transport, conversation, message, parts)
        except SendError as error:
            now = time.time()
            if error.temporary and now - job.body.setdefault("failed_at", now) < _RETRY_SECONDS:
                self._spool.update_job(job, started=False)
                raise RetryableError(str(error)) from None
            failed = DeliveryStatus(
                message.build_reference(conversation.id), error.failure, error.code
            )
        with self._spool.transaction():
            if not message.tracked:
                self._record_turn(conversation, message, failed.failure if failed else None)
            if failed:
                self._reporter.report_delivery(failed, len(parts), job.body["parts_sent"])
            self._spool.remove(job)
        return True

    async def _send_parts(
        self,
        job: Job,
        transport: MessageTransport | None,
        conversation: Conversation,
        message: OutboundMessage,
        parts: list[str],
    ) -> None:
        if transport is None:
            raise SendError(Failure.NO_CHANNEL)
        # Providers have no idempotency key. Only a holding message may be duplicated.
        if job.started and not (transport.is_idempotent or message.holding):
            raise SendError(Failure.UNCONFIRMED)
        if conversation.reply_by and conversation.reply_by < time.time() and not message.template:
            raise SendError(Failure.WINDOW_CLOSED)
        for part in parts[job.body["parts_sent"] :]:
            self._spool.update_job(job, started=True)
            try:
                receipt = await transport.send(conversation, message, part)
            except SendError as error:
                error.temporary |= message.holding and error.failure == Failure.UNCONFIRMED
                raise
            job.body["parts_sent"] += 1
            if receipt.provider_id:
                self._conversations.record_outbound(conversation.id, receipt.provider_id, part)
            if receipt.is_held:
                reference = message.build_reference(conversation.id)
                self._reporter.report_delivery(DeliveryStatus(reference, Failure.HELD))

    def _record_turn(
        self, conversation: Conversation, message: OutboundMessage, failure: Failure | None
    ) -> None:
        """Spool the turn with its state. A status callback may precede the send's response."""
        reference = message.build_reference(conversation.id)
        state = failure.delivery_state if failure else self._reporter.get_state(reference)
        turn = CapturedTurn(
            reference,
            message.role,
            message.text,
            time.time(),
            counselor=message.counselor,
            delivery=state,
        )
        self._spool.mark_seen_if_new(f"recorded {reference}")
        if failure:
            spool_turn(self._spool, conversation, turn)
            return
        record_reply(self._spool, conversation, turn)
        if message.role == "counselor":
            self._conversations.update(conversation.id, replied_at=turn.at)
