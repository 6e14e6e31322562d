"""Converts Chatwoot's conversations and messages to the listeners' message model."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wakeful.integrations.addresses import normalize_address
from wakeful.integrations.chatwoot.contacts import format_person_id, hash_contact_address
from wakeful.integrations.chatwoot.payloads import Conversation, Message
from wakeful.integrations.desk_messages import DeskMessage, DeskThread, classify_failure
from wakeful.integrations.email_text import extract_email_text
from wakeful.integrations.forms import parse_form
from wakeful.settings.listeners import ChatwootListenerSettings
from wakeful_models.core.records import DeliveryState, Role

_TEXT_CONTENT_TYPES = (None, "text", "incoming_email")
_ARRIVED_STATES = {
    "sent": DeliveryState.SENT,
    "delivered": DeliveryState.DELIVERED,
    "read": DeliveryState.DELIVERED,
}


def convert_conversation(
    conversation: Conversation, settings: ChatwootListenerSettings
) -> DeskThread:
    thread_id, contact_id = settings.format_external_ref(conversation.id), conversation.contact_id
    is_followed = settings.follow_contacts
    contact_fields = (conversation.contact_phone_number, conversation.contact_email)
    addresses = filter(None, map(normalize_address, filter(None, contact_fields)))
    # A Twilio inbox is either SMS or WhatsApp, and only SMS has opt-out keywords.
    is_sms = conversation.channel == "sms" and "whatsapp" not in (conversation.source_id or "")
    thread = DeskThread(
        thread_id,
        person=format_person_id(settings, contact_id) if contact_id and is_followed else None,
        address_digests=frozenset(hash_contact_address(settings, item) for item in addresses),
        channel=conversation.channel,
        assignee=conversation.assignee,
        opt_out_words=settings.opt_out_words if is_sms else frozenset(),
    )
    if conversation.channel != "web":
        return thread
    return replace(
        thread,
        thread_form=tuple(parse_form(f"{thread_id}:form", conversation.custom_attributes)),
        person_form=tuple(parse_form(f"{thread.person}:form", conversation.contact_attributes)),
    )


def convert_message(message: Message, conversation: Conversation) -> list[DeskMessage]:
    """Return `message`, followed by any answers that the seeker submitted inside it."""
    if message.role is None or (message.is_reaction and message.role != Role.SEEKER):
        return []
    if message.role == Role.SEEKER:
        return _convert_incoming(message, conversation)
    is_failed = message.status == "failed" or (message.external_error and not message.status)
    reply = DeskMessage(
        str(message.id),
        message.role,
        _normalize_content(message.content),
        message.at,
        counselor=message.sender_name if message.role == Role.COUNSELOR else None,
        delivery=classify_failure(message.external_error)
        if is_failed
        else _ARRIVED_STATES.get(message.status or ""),
    )
    return [reply, *_convert_submitted_values(message, reply.text)]


def _convert_incoming(message: Message, conversation: Conversation) -> list[DeskMessage]:
    message_id, text = str(message.id), _normalize_content(message.content)
    if message.is_reaction:
        # The message's ID is reused when the seeker picks another emoji, or withdraws it.
        message_id += f":{text.encode().hex()[:32]}"
        if message.is_deleted or not text:
            return []
    if message.is_deleted or message.is_unsupported:
        # `content` is Chatwoot's placeholder.
        is_deleted = bool(message.is_deleted)
        return [DeskMessage(message_id, Role.SEEKER, "", message.at, 1, is_deleted=is_deleted)]
    attachments = _as_list(message.attachments)
    unread_count = len(attachments) + (message.content_type not in _TEXT_CONTENT_TYPES)
    if message.flow_response is not None:
        if not unread_count and (answers := _convert_flow_response(message)):
            return answers
        unread_count += 1
    reply_to = message.in_reply_to and str(message.in_reply_to)
    is_email = message.content_type == "incoming_email" or conversation.channel == "email"
    if is_email or message.email_subject:
        body, reply_to = text or _normalize_content(message.email_body or message.email_html), None
        subject, thread_subject = message.email_subject or "", conversation.mail_subject or ""
        text = extract_email_text(subject, body, thread_subject)
    # An automatic transcription is scored, but the recording still counts as unread.
    transcriptions = [_get_text(item, "transcribed_text") for item in attachments]
    incoming = DeskMessage(
        message_id,
        Role.SEEKER,
        "\n".join(filter(None, [text, *transcriptions])),
        message.at,
        unread_count,
        reply_to=reply_to or None,
        is_reaction=bool(message.is_reaction),
    )
    return [incoming]


def _convert_flow_response(message: Message) -> list[DeskMessage]:
    form = message.flow_response
    if isinstance(form, str):
        with suppress(ValueError, RecursionError):
            form = json.loads(form)
    return parse_form(str(message.id), form, message.at)


def _convert_submitted_values(message: Message, prompt: str) -> list[DeskMessage]:
    """Chatwoot stores button, form and rating answers in the prompting message, with no time."""
    values, id_prefix = message.submitted_values, f"{message.id}:answer"
    if isinstance(values, dict) and isinstance(rating := values.get("csat_survey_response"), dict):
        comment = _get_text(rating, "feedback_message")
        return [DeskMessage(id_prefix, Role.SEEKER, comment, is_feedback=True)] if comment else []
    fields = {_get_text(item, "name"): item for item in _as_list(message.items)}
    answers = []
    for index, value in enumerate(_as_list(values)):
        name, answer = _get_text(value, "name"), value
        if isinstance(value, dict) and "value" in value:
            answer = _get_text(value, "title") or _get_option_label(
                fields.get(name), value["value"]
            )
        elif title := _get_text(value, "title"):
            answer = title
        label = name and (_get_text(fields.get(name), "label") or name)
        parsed = parse_form(f"{id_prefix}:{index}", {label: answer} if label else answer)
        answers += [replace(item, question=item.question or prompt) for item in parsed]
    return answers


def _get_option_label(field: Any, value: Any) -> Any:
    options = _as_list(field.get("options")) if isinstance(field, dict) else []
    chosen = (item for item in options if isinstance(item, dict) and item.get("value") == value)
    return _get_text(next(chosen, None), "label") or value


def _normalize_content(content: str | None) -> str:
    """Webhooks drop the backslash of a Markdown line break and trailing newlines. Polls do not."""
    return (content or "").replace("\r\n", "\n").replace("\\\n", "\n").rstrip()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _get_text(value: Any, key: str) -> str:
    text = value.get(key) if isinstance(value, dict) else None
    return text.strip() if isinstance(text, str) else ""
