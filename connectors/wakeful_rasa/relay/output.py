"""The bot's output channel. It only spools, so Rasa never blocks on a provider."""

import uuid
from typing import Any

from rasa.core.channels.channel import OutputChannel

from wakeful_rasa.capture import compute_turn_id
from wakeful_rasa.event_parser import format_answer_source
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import ConversationRepository
from wakeful_rasa.relay.hand_off import HandOff
from wakeful_rasa.relay.messages import OutboundMessage, replace_unstorable
from wakeful_rasa.relay.sending import enqueue
from wakeful_rasa.spool import Spool


class SpooledOutput(OutputChannel):  # type: ignore[misc]
    def __init__(
        self, spool: Spool, hand_off: HandOff, channel: str, cause: str = "", holding: bool = False
    ) -> None:
        """Message ids derive from `cause`, so that a retry sends no duplicates."""
        self._spool, self._hand_off, self._conversations = (
            spool,
            hand_off,
            ConversationRepository(spool),
        )
        self._channel, self._cause, self._holding = channel, cause or uuid.uuid4().hex, holding
        self.count = self._answer_count = 0
        self._turn_id = ""
        self.references: list[str] = []
        """Of the messages that the tracker hook captures as turns."""
        self.unsent_references: list[str] = []

    def name(self) -> str:
        """Rasa selects a response's channel-specific variant by this name."""
        return self._channel

    async def send_response(self, recipient_id: str, message: dict[str, Any]) -> None:
        """Rasa calls this for each bot event. Its text, which is sent first, becomes a turn."""
        if message.get("text"):
            self._answer_count += 1
            source = format_answer_source(self._answer_count, self._cause)
            self._turn_id = compute_turn_id(self._spool.conversation_key, source)
        await super().send_response(recipient_id, message)

    async def send_text_message(self, recipient_id: str, text: str, **kwargs: Any) -> None:
        await self.send_text_with_buttons(recipient_id, text, [])

    async def send_image_url(self, recipient_id: str, image: str, **kwargs: Any) -> None:
        await self.send_text_message(recipient_id, image)

    async def send_custom_json(self, recipient_id: str, json_message: Any, **kwargs: Any) -> None:
        """Rasa's default would text the JSON to the seeker."""
        conversation = self._conversations.get(self._spool.hash_identifier(recipient_id))
        if conversation and isinstance(json_message, dict) and json_message.get("hand_off"):
            self._hand_off.request_human(conversation.id, "bot_asked")

    async def send_text_with_buttons(
        self, recipient_id: str, text: str | None, buttons: list[dict[str, Any]], **kwargs: Any
    ) -> None:
        conversation = self._conversations.get(self._spool.hash_identifier(recipient_id))
        if conversation is None:
            log_error_rate_limited(
                "The bot wrote to someone who has not used a Wakeful channel. Nothing is sent."
            )
            return
        text, titles = (
            replace_unstorable(text or ""),
            [replace_unstorable(str(b.get("title", ""))) for b in buttons],
        )
        turn_id, self._turn_id = self._turn_id, ""
        message_id = turn_id or self._spool.hash_identifier(f"{self._cause} {self.count + 1}")
        message = OutboundMessage(
            message_id, "bot", text, titles, holding=self._holding, tracked=True
        )
        is_sent = (text.strip() or titles) and conversation.allows_bot_reply(self._holding)
        if turn_id:
            references = self.references if is_sent else self.unsent_references
            references.append(message.build_reference(conversation.id))
        if not is_sent:
            return
        self.count += 1
        with self._spool.transaction():
            enqueue(self._spool, conversation.id, message)
            if buttons:
                choices = {
                    typed: str(button.get("payload") or title)
                    for number, (button, title) in enumerate(zip(buttons, titles, strict=True), 1)
                    for typed in (str(number), title.strip().casefold())
                }
                numbered = {str(number): title for number, title in enumerate(titles, 1)}
                self._conversations.update(conversation.id, choices=choices, choice_titles=numbered)
