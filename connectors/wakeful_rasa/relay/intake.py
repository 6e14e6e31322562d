"""Stores verified webhook items. A channel acknowledges only after `accept` returns."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import replace

from wakeful_rasa.capture import CapturedTurn, format_timestamp
from wakeful_rasa.erasure import is_erased
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation, ConversationRepository
from wakeful_rasa.relay.delivery import DeliveryReporter
from wakeful_rasa.relay.desk_events import DeskPublisher
from wakeful_rasa.relay.entries import (
    MESSAGE,
    TrackerEntry,
    build_service_turns,
    record_reply,
    spool_turn,
    watch_risk,
)
from wakeful_rasa.relay.messages import (
    Echo,
    Failure,
    InboundMessage,
    WebhookItem,
    replace_unstorable,
)
from wakeful_rasa.relay.seeker_turns import build_seeker_turns
from wakeful_rasa.spool import Spool

# Provider timestamps have 1 s resolution, so use ours unless the message is late.
_LATE_SECONDS = 5
_MAX_DELAY_SECONDS = 30 * 24 * 3600


class Intake:
    def __init__(self, spool: Spool, desk: DeskPublisher, reporter: DeliveryReporter) -> None:
        self._spool, self._desk, self._reporter = spool, desk, reporter
        self._conversations = ConversationRepository(spool)
        self.busy_at = 0.0

    def accept(self, channel: str, items: list[WebhookItem]) -> bool:
        """Store `items` atomically. Return False on a write error, so the provider retries."""
        try:
            with self._spool.transaction(durable=True):
                for item in items:
                    if isinstance(item, InboundMessage):
                        self._store_message(channel, item)
                    elif isinstance(item, Echo):
                        self._store_echo(item)
                    else:
                        self._reporter.report_delivery(item)
        except sqlite3.Error as error:
            log_error_rate_limited(
                f"Wakeful's spool cannot be written ({error}). Channels answer 503."
            )
            self._forward_from_memory(
                channel, [item for item in items if isinstance(item, InboundMessage)]
            )
            return False
        finally:
            self.busy_at = time.monotonic()
        return True

    def _store_message(self, channel: str, message: InboundMessage) -> None:
        if not self._spool.mark_seen_if_new(f"{channel} {message.id}"):
            return
        at, text = _resolve_timestamp(message.sent_at), replace_unstorable(message.text)
        conversation = self._conversations.find_or_create(message.aliases)
        if not conversation.channel and is_erased(self._spool, conversation.id):
            # An erasure during a hand-off leaves Rasa's tracker paused.
            TrackerEntry("resume", f"resume {message.id}").put(self._spool, conversation)
        turns = build_seeker_turns(message, conversation, at, self._spool.conversation_key)
        conversation = replace(conversation, channel=channel, address=message.address)
        if turns:
            window = message.window_seconds
            reply_by = max(at + window, conversation.reply_by or 0) if window else None
            conversation = replace(
                conversation, heard_at=time.time(), reply_by=reply_by, choice_titles={}
            )
        self._conversations.save(conversation, message.aliases)
        payload = {
            "id": self._spool.hash_identifier(message.id),
            "kind": message.kind,
            "text": text,
            "attachments": message.attachments,
            "at": format_timestamp(at),
        }
        self._desk.publish_event("message.received", conversation, message=payload)
        for turn in turns:
            spool_turn(self._spool, conversation, turn)
        if turns and conversation.blocked:
            # The service clears the status at each seeker turn, but an SMS opt-out persists.
            self._reporter.report_seeker_status(conversation)
        if message.keyword:
            failure = Failure.OPTED_OUT if message.keyword == "stop" else None
            self._reporter.set_blocked(conversation.id, failure)
        if not turns:
            return
        metadata = {"attachments": message.attachments} if message.attachments else {}
        wants_answer = message.wants_answer and not conversation.counselor
        TrackerEntry(MESSAGE, message.id, text, at, metadata, wants_answer).put(
            self._spool, conversation
        )
        if self._desk.settings:
            watch_risk(self._spool, conversation.id)

    def _store_echo(self, echo: Echo) -> None:
        conversation = self._conversations.find(echo.aliases)
        if conversation and self._spool.mark_seen_if_new(f"echo {echo.id}"):
            turn = CapturedTurn(
                echo.id,
                "counselor",
                replace_unstorable(echo.text),
                _resolve_timestamp(echo.sent_at),
            )
            record_reply(self._spool, conversation, turn)
            self._conversations.update(conversation.id, replied_at=time.time())
            self._conversations.record_outbound(conversation.id, echo.id, echo.text)

    def _forward_from_memory(self, channel: str, messages: list[InboundMessage]) -> None:
        """Forward `messages` although the spool is unwritable: Twilio may not retry."""
        for message in messages:
            conversation = Conversation("", message.aliases[0])
            with suppress(sqlite3.Error):
                conversation = self._conversations.find_or_create(message.aliases)
            conversation = replace(conversation, channel=channel)
            at, key = _resolve_timestamp(message.sent_at), self._spool.conversation_key
            for turn in build_seeker_turns(message, conversation, at, key):
                self._spool.add_turns(build_service_turns(self._spool, conversation, turn))


def _resolve_timestamp(sent_at: float | None) -> float:
    now = time.time()
    return sent_at if sent_at and _LATE_SECONDS < now - sent_at < _MAX_DELAY_SECONDS else now
