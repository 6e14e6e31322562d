"""SMS, MMS and WhatsApp through Twilio."""

from typing import Any

from sanic import response

from wakeful_rasa.channels.base import Channel, RequestError, Route
from wakeful_rasa.channels.providers import post_to_provider
from wakeful_rasa.channels.twilio_wire import (
    FAILURES,
    TwilioSettings,
    is_signed,
    parse_form,
    parse_items,
)
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.messages import OutboundMessage, SendReceipt
from wakeful_rasa.relay.splitting import split_text

_MAX_UTF16_UNITS = 1600


class TwilioChannel(Channel):
    channel_name = "wakeful_twilio"
    settings_class = TwilioSettings
    settings: TwilioSettings

    def list_routes(self) -> list[Route]:
        return [("POST", "/webhook", self.receive)]

    async def receive(self, request: Any) -> Any:
        signature = request.headers.get("X-Twilio-Signature", "")
        signing = request.headers.get("X-Twilio-Webhooks-Signature-Settings", "")
        try:
            form = parse_form(request.body)
            signed = is_signed(self.settings, request.query_string, form, signature, signing)
        except ValueError:
            signed = False
        if not signed:
            log_error_rate_limited(
                "A request to the Twilio channel had a wrong signature. If it was Twilio's, check "
                "auth_token, and that webhook_url is exactly the address in Twilio's console."
            )
            raise RequestError(403, "The signature is wrong.")
        try:
            items = parse_items(self.settings, form, request.args.get("message", ""))
        except ValueError as error:
            raise RequestError(400, str(error)) from None
        self.accept(items)
        # Twilio sends any other response body to the seeker.
        return response.text("<Response/>", content_type="text/xml")

    def split_message(self, conversation: Conversation, message: OutboundMessage) -> list[str]:
        if message.template and conversation.reply_by:
            return [message.text]
        return split_text(message.plain_text, _MAX_UTF16_UNITS)

    async def send(
        self, conversation: Conversation, message: OutboundMessage, part: str
    ) -> SendReceipt:
        settings, templated = self.settings, message.template and conversation.reply_by
        form = {
            **{name: value for name, value in conversation.address.items() if value},
            **({"ContentSid": message.template} if templated else {"Body": part}),
            "StatusCallback": settings.build_webhook_url(
                f"message={message.build_reference(conversation.id)}"
            ),
            "ValidityPeriod": settings.validity_seconds,
        }
        if not conversation.reply_by:
            # Without an essential intent, Twilio's Compliance Toolkit may hold an SMS overnight.
            form["MessageIntent"] = settings.message_intent
        account = f"{settings.api_url.rstrip('/')}/2010-04-01/Accounts/{settings.account_sid}"
        auth = (settings.account_sid, settings.auth_token)
        request = {"url": f"{account}/Messages.json", "data": form, "auth": auth}
        created = await post_to_provider(
            self.relay.providers, request, lambda body: body["code"], FAILURES
        )
        return SendReceipt(is_held=created.get("status") == "scheduled")
