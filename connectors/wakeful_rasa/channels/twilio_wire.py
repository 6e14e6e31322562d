"""Twilio's messaging webhooks: their signature and their fields."""

import hmac
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from wakeful_rasa.channels.form_answers import parse_form_answers
from wakeful_rasa.relay.messages import (
    WHATSAPP_WINDOW_SECONDS,
    DeliveryStatus,
    Failure,
    InboundMessage,
    WebhookItem,
)
from wakeful_rasa.settings import SettingsError, validate_secret, validate_url

FAILURES = {"21610": Failure.OPTED_OUT, "63014": Failure.OPTED_OUT, "63016": Failure.WINDOW_CLOSED}

_STOP_WORDS = ("STOP", "STOPALL", "UNSUBSCRIBE", "END", "QUIT", "CANCEL", "REVOKE", "OPTOUT")
_MAX_FIELDS = 1000
_MAX_VALIDITY_SECONDS = 36_000
_TEXT_MESSAGE_TYPES = {"", "text", "button", "interactive", "reaction"}

FormFields = list[tuple[str, str]]


@dataclass(frozen=True)
class TwilioSettings:
    account_sid: str
    auth_token: str = field(repr=False)
    webhook_url: str
    signing_key: str = field(default="", repr=False)
    stop_words: tuple[str, ...] = _STOP_WORDS
    start_words: tuple[str, ...] = ("START", "YES", "UNSTOP")
    validity_seconds: int = 900
    message_intent: str = "customercare"
    api_url: str = "https://api.twilio.com"

    def __post_init__(self) -> None:
        if not (self.account_sid.startswith("AC") and self.account_sid.isalnum()):
            raise SettingsError(
                "account_sid does not start with AC. Copy it from Twilio's console."
            )
        validate_secret("auth_token", self.auth_token)
        validate_url("webhook_url", self.webhook_url)
        validate_url("api_url", self.api_url)
        if self.validity_seconds > _MAX_VALIDITY_SECONDS:
            raise SettingsError(
                f"validity_seconds is {self.validity_seconds}. Use at most {_MAX_VALIDITY_SECONDS}."
            )

    def build_webhook_url(self, query: str) -> str:
        return urlsplit(self.webhook_url)._replace(query=query, fragment="").geturl()


def parse_form(body: bytes) -> FormFields:
    """Decode as Latin-1, preserving the signed bytes even if they are invalid UTF-8."""
    text = body.decode("latin-1")
    return parse_qsl(text, True, encoding="latin-1", max_num_fields=_MAX_FIELDS)


def is_signed(
    settings: TwilioSettings, query: str, form: FormFields, signature: str, signing: str = ""
) -> bool:
    """Rasa pins a `twilio` package from before shared keys and SHA-256."""
    key = settings.signing_key if signing else settings.auth_token
    digest = "sha256" if "HMAC_SHA256" in signing.upper() else "sha1"
    url = urlsplit(settings.build_webhook_url(query))
    host = url.netloc.rpartition("@")[2].removesuffix(f":{url.port}")
    port = url.port or (443 if url.scheme == "https" else 80)
    fields = "".join(name + value for name, value in sorted(set(form))).encode("latin-1")
    # Twilio signs the URL with or without the port.
    urls = [url._replace(netloc=netloc).geturl() for netloc in (host, f"{host}:{port}")]
    expected = [b64encode(hmac.digest(key.encode(), u.encode() + fields, digest)) for u in urls]
    given = signature.encode(errors="replace")
    return bool(key) and any(hmac.compare_digest(candidate, given) for candidate in expected)


def parse_items(settings: TwilioSettings, form: FormFields, reference: str) -> list[WebhookItem]:
    fields = {name: value.encode("latin-1").decode(errors="replace") for name, value in form}
    status = fields.get("MessageStatus", "received")
    if status in {"failed", "undelivered", "canceled"}:
        code = fields.get("ErrorCode", "")
        return [DeliveryStatus(reference, FAILURES.get(code, Failure.UNDELIVERED), code)]
    if status == "scheduled":
        return [DeliveryStatus(reference, Failure.HELD)]
    if status in {"delivered", "read"}:
        return [DeliveryStatus(reference)]
    if status not in {"received", "receiving"}:
        return []
    if not all(fields.get(name) for name in ("MessageSid", "From", "To")):
        raise ValueError("MessageSid, From or To is missing.")
    return [_parse_message(settings, fields)]


def _parse_message(settings: TwilioSettings, fields: dict[str, str]) -> InboundMessage:
    # A list reply's `Body` may be only the row's id.
    parts = [fields.get(name, "") for name in ("Body", "ButtonText", "ListTitle")]
    text = "\n".join(dict.fromkeys(filter(None, parts)))
    attachments = [
        {"type": fields.get(name.replace("Url", "ContentType"), "unknown"), "url": url}
        for name, url in fields.items()
        if name.startswith("MediaUrl")
    ]
    if fields.get("Latitude"):
        location = {
            name.lower(): fields.get(name, "") for name in ("Latitude", "Longitude", "Address")
        }
        attachments.append({"type": "location", **location})
    answers: list[tuple[str, str]] = []
    is_unread = fields.get("MessageType", "") not in _TEXT_MESSAGE_TYPES
    if form_json := fields.get("InteractiveData") or fields.get("FlowData"):
        answers, is_unread = parse_form_answers(form_json)
        answers = [("", text), *answers] if text and answers else answers
        text = "\n".join(value for _, value in answers) or text
    if not attachments and (is_unread or not text or fields.get("NumMedia", "0") not in {"0", ""}):
        attachments.append({"type": fields.get("MessageType") or "unknown"})
    is_whatsapp = fields["From"].startswith("whatsapp:")
    # Twilio names a keyword only with Advanced Opt-Out. Its default words are for SMS alone.
    opt_out_type, word = fields.get("OptOutType"), "" if is_whatsapp else text.strip().upper()
    is_stop = (
        opt_out_type == "STOP" if opt_out_type else word in map(str.upper, settings.stop_words)
    )
    is_start = (
        opt_out_type == "START" if opt_out_type else word in map(str.upper, settings.start_words)
    )
    return InboundMessage(
        id=fields["MessageSid"],
        aliases=[name for name in (fields["From"], fields.get("ExternalUserId")) if name],
        address={
            "To": fields["From"],
            "From": fields["To"],
            "MessagingServiceSid": fields.get("MessagingServiceSid", ""),
        },
        text=text,
        attachments=attachments,
        kind=fields.get("MessageType") or ("media" if attachments else "text"),
        window_seconds=WHATSAPP_WINDOW_SECONDS if is_whatsapp else None,
        # A WhatsApp user who writes has unblocked the sender (error 63014).
        keyword="stop" if is_stop else "start" if is_start or is_whatsapp else None,
        answers=answers,
    )
