"""WhatsApp through Meta's Cloud API."""

import hmac
from typing import Any

from sanic import response

from wakeful_rasa.channels.base import Channel, RequestError, Route, parse_json_object
from wakeful_rasa.channels.providers import post_to_provider
from wakeful_rasa.channels.whatsapp_wire import (
    FAILURES,
    TEMPORARY_CODES,
    WhatsAppSettings,
    is_signed,
    parse_items,
    parse_sent_message_id,
)
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.messages import OutboundMessage, SendReceipt
from wakeful_rasa.relay.splitting import split_text

_MAX_UTF16_UNITS = 4096


class WhatsAppChannel(Channel):
    channel_name = "wakeful_whatsapp"
    settings_class = WhatsAppSettings
    settings: WhatsAppSettings
    max_body_bytes = 4_000_000

    def list_routes(self) -> list[Route]:
        return [("GET", "/webhook", self.verify), ("POST", "/webhook", self.receive)]

    async def verify(self, request: Any) -> Any:
        token = request.args.get("hub.verify_token", "").encode(errors="replace")
        is_valid = hmac.compare_digest(token, self.settings.verify_token.encode())
        if not is_valid or request.args.get("hub.mode") != "subscribe":
            raise RequestError(403, "The verify token is wrong.")
        return response.text(request.args.get("hub.challenge", ""))

    async def receive(self, request: Any) -> Any:
        signature = request.headers.get("X-Hub-Signature-256", "")
        if not is_signed(self.settings.app_secret, request.body, signature):
            log_error_rate_limited(
                "A request to the WhatsApp channel had a wrong signature. "
                "If it was Meta's, check app_secret."
            )
            raise RequestError(403, "The signature is wrong.")
        self.accept(list(parse_items(parse_json_object(request), self.settings.phone_number_ids)))
        return response.text("")

    def split_message(self, conversation: Conversation, message: OutboundMessage) -> list[str]:
        return (
            [message.text] if message.template else split_text(message.plain_text, _MAX_UTF16_UNITS)
        )

    async def send(
        self, conversation: Conversation, message: OutboundMessage, part: str
    ) -> SendReceipt:
        content: dict[str, Any] = {"type": "text", "text": {"body": part}}
        if message.template:
            name, _, language = message.template.partition(":")
            template = {"name": name, "language": {"code": language or "en"}}
            content = {"type": "template", "template": template}
        recipient = dict(conversation.address)
        request = {
            "url": f"{self.settings.api_url.rstrip('/')}/{recipient.pop('number')}/messages",
            "headers": {"Authorization": f"Bearer {self.settings.access_token}"},
            "json": {
                "messaging_product": "whatsapp",
                "recipient_type": "individual",
                "biz_opaque_callback_data": message.build_reference(conversation.id),
                **recipient,
                **content,
            },
        }
        created = await post_to_provider(
            self.relay.providers, request, lambda b: b["error"]["code"], FAILURES, TEMPORARY_CODES
        )
        return SendReceipt(parse_sent_message_id(created))
