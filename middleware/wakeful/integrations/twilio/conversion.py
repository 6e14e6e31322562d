"""Converts Twilio Conversations' events to the listeners' message model."""

import re

from wakeful.integrations.desk_messages import DeskMessage, classify_failure
from wakeful.integrations.email_text import extract_email_text
from wakeful.integrations.forms import parse_form
from wakeful.integrations.twilio.authors import unescape_identity
from wakeful.integrations.twilio.payloads import AttributesUpdated, DeliveryUpdated, MessageEvent
from wakeful_models.core.records import DeliveryState, Role

# Aselo's widget sends this hidden line as the visitor, with their IP address if it captures it.
_AUTOMATIC_LINES = ("Incoming webchat contact from", "Nuevo contacto del webchat de")
_TRAILING_IP_ADDRESS = re.compile(r" (undefined|\d+(\.\d+){3}|[\da-f]*(:[\da-f]*){2,7})$")
_MAX_AUTOMATIC_LINE_CHARS = 250
_DELIVERY_STATES = {
    "sent": DeliveryState.SENT,
    "delivered": DeliveryState.DELIVERED,
    "read": DeliveryState.DELIVERED,
    "scheduled": DeliveryState.HELD,
}


def convert_message(
    event: MessageEvent, role: Role, automatic_lines: tuple[str, ...] = ()
) -> DeskMessage:
    text, message_id, at = event.body or "", event.message_sid, event.date_created
    if role != Role.SEEKER:
        counselor = unescape_identity(event.author or "") if role == Role.COUNSELOR else None
        return DeskMessage(message_id, role, text, at, counselor=counselor)
    line = _TRAILING_IP_ADDRESS.sub("", text[:_MAX_AUTOMATIC_LINE_CHARS].strip())
    is_short = len(text) < _MAX_AUTOMATIC_LINE_CHARS
    if is_short and not event.media and line in (*_AUTOMATIC_LINES, *automatic_lines):
        return DeskMessage(message_id, Role.BOT, line, at)
    if event.subject or event.source == "EMAIL":
        text = extract_email_text(event.subject or "", text)
    unread_count = len(event.media) if isinstance(event.media, list) else int(bool(event.media))
    return DeskMessage(message_id, role, text, at, unread_count)


def convert_pre_chat_form(event: AttributesUpdated) -> list[DeskMessage]:
    attributes = event.attributes if isinstance(event.attributes, dict) else {}
    return parse_form(f"{event.conversation_sid}:form", attributes.get("pre_engagement_data"))


def convert_delivery_state(event: DeliveryUpdated) -> DeliveryState | None:
    if event.status in {"failed", "undelivered"}:
        return classify_failure(event.error_code)
    return _DELIVERY_STATES.get(event.status or "")
