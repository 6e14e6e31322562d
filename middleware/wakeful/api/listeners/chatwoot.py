"""Chatwoot's account webhook."""

import hmac
import logging

from fastapi import HTTPException, Request

from wakeful.api.listeners.rejections import SignatureRejections
from wakeful.intake.chatwoot import ChatwootIntake
from wakeful.integrations.chatwoot.payloads import Conversation, Message, MessageEvent
from wakeful.integrations.chatwoot.signature import CLOCK_TOLERANCE_SECONDS, compute_signature
from wakeful.integrations.payloads import parse_item, parse_items, parse_json
from wakeful.store.sessions import RETURN_SECONDS
from wakeful_models.core.records import Role

_CONVERSATION_EVENTS = (
    "conversation_created",
    "conversation_updated",
    "conversation_status_changed",
)
_WRONG_ACCOUNT = "account.id does not equal listeners.chatwoot.account_id."

logger = logging.getLogger(__name__)


class ChatwootListener:
    def __init__(self, intake: ChatwootIntake) -> None:
        self._intake, self._settings, self._clock = intake, intake.settings, intake.listener.clock
        self._rejections = SignatureRejections("Chatwoot", self._clock)

    async def handle_webhook(self, request: Request) -> None:
        """Respond only after the message is committed."""
        body = await request.body()
        if not self._is_authentic(request, body):
            raise self._rejections.build_error(
                "Check the secret in listeners.chatwoot, and both clocks."
            )
        payload = parse_json(body)
        event = payload.get("event") if isinstance(payload, dict) else None
        if event in ("message_created", "message_updated"):
            await self._store_message(parse_item(MessageEvent, payload), event == "message_updated")
        elif event in _CONVERSATION_EVENTS:
            await self._update_conversation(parse_item(Conversation, payload), event)

    async def _store_message(self, message: MessageEvent, is_update: bool) -> None:
        if message.account_id not in {None, self._settings.account_id}:
            logger.error("Rejected a Chatwoot message: %s", _WRONG_ACCOUNT)
            raise HTTPException(422, _WRONG_ACCOUNT)
        # A late read receipt must not restore a reply from before installation or retention.
        is_old = message.at and message.at.timestamp() < self._clock() - RETURN_SECONDS
        if is_update and is_old and message.role != Role.SEEKER and not message.submitted_values:
            return
        await self._intake.store_messages(message.conversation, [message])

    async def _update_conversation(self, conversation: Conversation, event: str) -> None:
        if event == "conversation_created":
            # The first message is included so that it precedes the pre-chat answers.
            first = parse_items(Message, filter(None, [conversation.last_message]))
            await self._intake.store_messages(conversation, first, is_new_thread=True)
            return
        # With no message, this only records the contact, which a merge can change.
        await self._intake.store_messages(conversation, [])
        if conversation.has_changed_assignee:
            await self._intake.update_assignee(conversation)
        if event == "conversation_status_changed":
            await self._intake.close_if_resolved(conversation)

    def _is_authentic(self, request: Request, body: bytes) -> bool:
        secret, url_secret = self._settings.secret, self._settings.url_secret
        if url_secret:
            return _is_equal(request.path_params["url_secret"], url_secret.get_secret_value())
        timestamp = request.headers.get("x-chatwoot-timestamp", "")
        if not (secret and timestamp.isdecimal() and len(timestamp) < 20):
            return False
        expected = compute_signature(secret.get_secret_value(), timestamp, body)
        is_recent = abs(int(timestamp) - self._clock()) <= CLOCK_TOLERANCE_SECONDS
        return is_recent and _is_equal(request.headers.get("x-chatwoot-signature", ""), expected)


def _is_equal(actual: str, expected: str) -> bool:
    return hmac.compare_digest(actual.encode(errors="replace"), expected.encode())
