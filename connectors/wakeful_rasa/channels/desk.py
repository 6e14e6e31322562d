"""The routes by which a counselor's desk takes a conversation, replies and closes it."""

import hmac
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from sanic import response

from wakeful_rasa.capture import format_timestamp
from wakeful_rasa.channels.base import RequestError, Route, WebhookRoutes, parse_json_object
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.relay.hand_off import ConflictError
from wakeful_rasa.relay.messages import OutboundMessage, replace_unstorable
from wakeful_rasa.spool import QueueName

# A reply's id is part of the status callback URL, which Twilio signs.
_REPLY_ID = re.compile(r"[A-Za-z0-9_.-]+")
_MAX_CHARS = {"counselor": 255, "id": 100, "text": 16_000, "template": 255}
_LISTED_SECONDS = 3600


class DeskChannel(WebhookRoutes):
    channel_name = "wakeful_desk"
    settings_class = DeskSettings
    settings: DeskSettings

    def list_routes(self) -> list[Route]:
        if self.settings.is_console:
            return []
        item_path = "/conversations/<conversation_id:str>"
        return [
            ("GET", "/backlog", self.get_backlog),
            ("GET", "/conversations", self.list_conversations),
            ("GET", item_path, self.get_conversation),
            ("POST", f"{item_path}/take", self.take),
            ("POST", f"{item_path}/reply", self.reply),
            ("POST", f"{item_path}/close", self.close),
        ]

    async def get_backlog(self, request: Any) -> Any:
        self._authenticate(request)
        return response.json(
            {queue.value: asdict(self.relay.spool.get_backlog(queue)) for queue in QueueName}
        )

    async def list_conversations(self, request: Any) -> Any:
        self._authenticate(request)
        conversations = self.relay.conversations.list_open(time.time() - _LISTED_SECONDS)
        return response.json({"conversations": [item.to_json() for item in conversations]})

    async def get_conversation(self, request: Any, conversation_id: str) -> Any:
        conversation = self._get_conversation(request, conversation_id)
        turns = [
            {"role": turn.role, "text": turn.text, "at": format_timestamp(turn.at)}
            for turn in await self.relay.bot.get_transcript(conversation)
        ]
        details = {"sender_id": conversation.sender_id, "turns": turns}
        return response.json({**conversation.to_json(), **details})

    async def take(self, request: Any, conversation_id: str) -> Any:
        conversation, body = (
            self._get_conversation(request, conversation_id),
            parse_json_object(request),
        )
        counselor, take_over = _require_field(body, "counselor"), body.get("take_over") is True
        with _translate_conflicts():
            self.relay.hand_off.take(conversation, counselor, take_over)
        return response.json(self.relay.conversations[conversation.id].to_json())

    async def reply(self, request: Any, conversation_id: str) -> Any:
        conversation, body = (
            self._get_conversation(request, conversation_id),
            parse_json_object(request),
        )
        message = OutboundMessage(
            id=_require_field(body, "id"),
            role="counselor",
            text=_require_field(body, "text"),
            counselor=_require_field(body, "counselor"),
            template=_require_field(body, "template") if body.get("template") else "",
        )
        if not _REPLY_ID.fullmatch(message.id):
            raise RequestError(422, "id: use only letters, digits, dots, dashes and underscores.")
        with _translate_conflicts():
            is_new = self.relay.hand_off.reply(conversation, message)
        return response.json({**conversation.to_json(), "duplicate": not is_new}, 202)

    async def close(self, request: Any, conversation_id: str) -> Any:
        conversation, body = (
            self._get_conversation(request, conversation_id),
            parse_json_object(request),
        )
        with _translate_conflicts():
            self.relay.hand_off.close(conversation, _require_field(body, "counselor"))
        return response.json(self.relay.conversations[conversation.id].to_json())

    def _authenticate(self, request: Any) -> None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        given, token = token.strip().encode(errors="replace"), self.settings.token.encode()
        if not hmac.compare_digest(given, token) or scheme.lower() != "bearer":
            raise RequestError(
                401, "Send the header `Authorization: Bearer` with the desk's token."
            )

    def _get_conversation(self, request: Any, conversation_id: str) -> Conversation:
        self._authenticate(request)
        if conversation := self.relay.conversations.get(conversation_id):
            return conversation
        raise RequestError(404, "conversation_id: no Wakeful channel knows it.")


def _require_field(body: dict[str, Any], name: str) -> str:
    value = body.get(name)
    text = str(value).strip() if type(value) in (str, int) else ""
    if not 0 < len(text) <= _MAX_CHARS[name]:
        raise RequestError(422, f"{name}: give 1 to {_MAX_CHARS[name]} characters.")
    return replace_unstorable(text)


@contextmanager
def _translate_conflicts() -> Iterator[None]:
    try:
        yield
    except ConflictError as error:
        raise RequestError(409, str(error)) from None
