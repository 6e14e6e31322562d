"""Twilio Conversations, as Flex and Aselo use it: post-event webhooks, or Event Streams."""

import logging
from typing import Any
from urllib.parse import parse_qs, parse_qsl

from fastapi import Request, Response
from starlette.datastructures import ImmutableMultiDict
from twilio.request_validator import (
    SIGNATURE_HEADER,
    SIGNATURE_SETTINGS_HEADER,
    RequestValidator,
    get_signature_algorithm,
)

from wakeful.api.listeners.rejections import SignatureRejections
from wakeful.intake.listener import ListenerIntake
from wakeful.intake.twilio import TwilioIntake
from wakeful.integrations.http_client import join_url
from wakeful.integrations.payloads import parse_json
from wakeful.integrations.twilio.payloads import parse_events, parse_stream
from wakeful.settings.listeners import TwilioListenerSettings
from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError

# Twilio sends about 20. The time to check a signature grows with the square of their number.
_MAX_FIELD_COUNT = 200

logger = logging.getLogger(__name__)


def get_webhook_url(settings: Settings) -> str:
    """Return the URL that Twilio signs, which differs from the request URL behind a proxy."""
    if settings.public_url is None:
        raise WakefulError(
            "Settings: listeners.twilio needs public_url, as Twilio signs the address that it "
            "calls. Set it to Wakeful's public address, such as https://wakeful.example.org."
        )
    return join_url(settings.public_url, "/listeners/twilio")


class TwilioListener:
    def __init__(self, settings: TwilioListenerSettings, url: str, intake: ListenerIntake) -> None:
        self._settings, self._url = settings, url
        self._intake = TwilioIntake(settings, intake)
        self._rejections = SignatureRejections("Twilio", intake.clock)

    async def handle_webhook(self, request: Request) -> Response:
        """Respond only after the messages are committed."""
        events = self._parse_signed_events(request, await request.body())
        if any("EventType" not in fields for fields in events):
            logger.error("Twilio sent no Conversations event, so it is not read. Move the webhook.")
        await self._intake.store_events(parse_events(events))
        # If a number's SMS webhook points here by mistake, any other body could be texted back.
        return Response("<Response/>", media_type="text/xml")

    def close(self) -> None:
        self._intake.close()

    def _parse_signed_events(self, request: Request, body: bytes) -> list[dict[str, Any]]:
        query, text = request.scope["query_string"].decode("latin-1"), body.decode(errors="replace")
        if "bodySHA256" in parse_qs(query):
            self._verify_signature(request, query, text)
            return parse_stream(parse_json(body))
        try:
            pairs = parse_qsl(text, keep_blank_values=True, max_num_fields=_MAX_FIELD_COUNT)
        except ValueError:
            raise self._rejections.build_error(f"It had over {_MAX_FIELD_COUNT} fields.") from None
        self._verify_signature(request, query, ImmutableMultiDict(pairs))
        return [dict(pairs)]

    def _verify_signature(self, request: Request, query: str, signed: Any) -> None:
        rule = request.headers.get(SIGNATURE_SETTINGS_HEADER)
        key = self._settings.signing_key if rule else self._settings.auth_token
        url, signature = (
            self._url + (query and f"?{query}"),
            request.headers.get(SIGNATURE_HEADER, ""),
        )
        algorithm = get_signature_algorithm(rule)
        # The library would log an unknown algorithm's name, which anyone can send.
        is_supported = algorithm.upper() in {"HMAC_SHA1", "HMAC_SHA256"}
        validator = key and is_supported and RequestValidator(key.get_secret_value())
        if not (validator and validator.validate(url, signed, signature, algorithm)):
            setting = "signing_key" if rule else "auth_token"
            raise self._rejections.build_error(f"Check listeners.twilio.{setting} and public_url.")
