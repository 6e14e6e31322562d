"""The WhatsApp Cloud API's webhooks. Any field may be missing or of another type."""

import hashlib
import hmac
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from wakeful_rasa.channels.form_answers import parse_form_answers
from wakeful_rasa.rate_limited_logging import log_error_rate_limited
from wakeful_rasa.relay.messages import (
    WHATSAPP_WINDOW_SECONDS,
    DeliveryStatus,
    Echo,
    Failure,
    InboundMessage,
    WebhookItem,
    replace_unstorable,
)
from wakeful_rasa.settings import SettingsError, validate_secret, validate_url

FAILURES = {"131047": Failure.WINDOW_CLOSED}
TEMPORARY_CODES = {"4", "80007", "130429", "131056", "131000", "131016"}

_DIGITS = re.compile(r"[0-9]{1,30}")
_ATTACHMENT_KEYS = ("id", "mime_type", "filename", "latitude", "longitude", "name", "address")


@dataclass(frozen=True)
class WhatsAppSettings:
    app_secret: str = field(repr=False)
    verify_token: str = field(repr=False)
    access_token: str = field(repr=False)
    phone_number_ids: tuple[str, ...] = ()
    api_url: str = "https://graph.facebook.com/v26.0"

    def __post_init__(self) -> None:
        for name in ("app_secret", "verify_token", "access_token"):
            validate_secret(name, getattr(self, name))
        validate_url("api_url", self.api_url)
        if not all(map(_DIGITS.fullmatch, self.phone_number_ids)):
            raise SettingsError("phone_number_ids must contain only digits. Use Meta's ids.")


def is_signed(app_secret: str, body: bytes, signature: str) -> bool:
    expected = f"sha256={hmac.digest(app_secret.encode(), body, 'sha256').hex()}"
    return hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))


def parse_items(envelope: Any, only_numbers: tuple[str, ...] = ()) -> Iterator[WebhookItem]:
    for entry in _get_list(envelope, "entry"):
        for change in _get_list(entry, "changes"):
            value = _get_nested(change, "value")
            number = _get_text(value, "metadata", "phone_number_id")
            if only_numbers and number and number not in only_numbers:
                log_error_rate_limited(
                    "WhatsApp sent an update for a number not in phone_number_ids. Ignored."
                )
                continue
            contacts = _get_list(value, "contacts")
            yield from filter(None, map(_parse_status, _get_list(value, "statuses")))
            for message in _get_list(value, "messages"):
                if inbound := _parse_message(message, contacts, number):
                    yield inbound
                else:
                    log_error_rate_limited(
                        "WhatsApp sent a message with no sender. It is left out."
                    )
            for echo in _get_list(value, "message_echoes"):
                aliases = _build_aliases(_get_text(echo, "to"), _get_text(echo, "to_user_id"))
                if _get_text(echo, "type") not in {"edit", "revoke"}:
                    yield Echo(
                        _get_id(echo), aliases, _parse_content(echo)[0], _get_timestamp(echo)
                    )


def parse_sent_message_id(response: Any) -> str:
    return "".join(_get_text(message, "id") for message in _get_list(response, "messages")[:1])


def _parse_status(status: Any) -> DeliveryStatus | None:
    reference, state = _get_text(status, "biz_opaque_callback_data"), _get_text(status, "status")
    if state == "failed":
        code = "".join(_get_text(error, "code") for error in _get_list(status, "errors")[:1])
        return DeliveryStatus(reference, FAILURES.get(code, Failure.UNDELIVERED), code)
    return DeliveryStatus(reference) if state in {"delivered", "read", "played"} else None


def _parse_message(message: Any, contacts: list[Any], number: str) -> InboundMessage | None:
    phone, user = _get_text(message, "from"), _get_text(message, "from_user_id")
    for contact in contacts:
        contact_phone, contact_user = _get_text(contact, "wa_id"), _get_text(contact, "user_id")
        if (phone and phone == contact_phone) or (user and user == contact_user):
            phone, user = phone or contact_phone, user or contact_user
    aliases, kind = _build_aliases(phone, user), _get_text(message, "type") or "unknown"
    if not aliases:
        return None
    if kind == "system":
        phone = (
            _get_text(message, "system", "wa_id")
            or _get_text(message, "system", "new_wa_id")
            or phone
        )
        user = _get_text(message, "system", "user_id") or user
        aliases += _build_aliases(phone, user)
    text, attachments = _parse_content(
        _get_nested(message, "edit", "message") if kind == "edit" else message
    )
    answers: list[tuple[str, str]] = []
    if form_json := _get_text(message, "interactive", "nfm_reply", "response_json"):
        answers, is_unread = parse_form_answers(form_json)
        text = "\n".join(value for _, value in answers)
        attachments = attachments if is_unread else []
    return InboundMessage(
        id=_get_id(message),
        aliases=aliases,
        address={
            "number": number if _DIGITS.fullmatch(number) else "",
            **({"to": phone} if phone else {"recipient": user}),
        },
        text=text,
        attachments=attachments,
        kind=kind,
        sent_at=_get_timestamp(message),
        window_seconds=WHATSAPP_WINDOW_SECONDS,
        wants_answer=kind not in {"reaction", "edit"},
        edit_of=_get_text(message, "edit", "original_message_id"),
        reaction_to=_get_text(message, "reaction", "message_id"),
        answers=answers,
    )


def _parse_content(message: Any) -> tuple[str, list[dict[str, Any]]]:
    """Return the text to score and the parts that cannot be scored."""
    kind = _get_text(message, "type") or "unknown"
    body = _get_nested(message, kind)
    if kind in {"system", "revoke", "reaction"}:
        return _get_text(body, "emoji"), []
    readable_paths: dict[str, list[tuple[str, ...]]] = {
        "text": [("body",)],
        "button": [("text",)],
        "interactive": [
            ("button_reply", "title"),
            ("list_reply", "title"),
            ("list_reply", "description"),
        ],
    }
    parts = (_get_text(body, *path) for path in readable_paths.get(kind, []))
    if text := "\n".join(filter(None, parts)):
        return text, []
    details = {key: value for key in _ATTACHMENT_KEYS if (value := _get_text(body, key))}
    caption = (
        _get_text(body, "caption")
        or _get_text(body, "body")
        or _get_text(body, "text")
        or _get_text(body)
    )
    return caption, [{"type": kind, **details}]


def _build_aliases(phone: str, user: str) -> list[str]:
    """Format ids as Twilio does, so that both providers map to one conversation."""
    return [f"whatsapp:{name}" for name in (phone and f"+{phone.lstrip('+')}", user) if name]


def _get_id(message: Any) -> str:
    return _get_text(message, "id") or hashlib.sha256(json.dumps(message).encode()).hexdigest()


def _get_timestamp(message: Any) -> float | None:
    stamp = _get_text(message, "timestamp")
    return float(stamp) if _DIGITS.fullmatch(stamp) else None


def _get_nested(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _get_text(value: Any, *path: str) -> str:
    value = _get_nested(value, *path)
    return replace_unstorable(str(value)) if type(value) in (str, int, float) else ""


def _get_list(value: Any, key: str) -> list[Any]:
    items = _get_nested(value, key)
    return items if isinstance(items, list) else []
