"""Twilio Conversations' events, as its webhooks and Event Streams give them."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from wakeful.integrations.payloads import OR_NONE, OptionalText, OptionalTimestamp, parse_items
from wakeful_models.core.records import AS_TEXT


def _decode_json_string(value: Any) -> Any:
    """A webhook encodes a structured field as a string. Event Streams may not."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


# These go into the path of a request.
_Sid = Annotated[str, Field(pattern=r"^[A-Z]{2}[0-9a-zA-Z]{1,64}$")]
_OptionalSid = Annotated[_Sid | None, OR_NONE]
_OptionalShortText = Annotated[Annotated[str, Field(max_length=1_000), AS_TEXT] | None, OR_NONE]
_JsonValue = Annotated[Any, BeforeValidator(_decode_json_string)]


class Event(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal)

    conversation_sid: _Sid


class MessageEvent(Event):
    message_sid: _Sid
    author: _OptionalShortText = None
    body: OptionalText = Field(None, validation_alias=AliasChoices("Body", "MessageBody"))
    subject: OptionalText = Field(None, validation_alias=AliasChoices("Subject", "MessageSubject"))
    media: _JsonValue = None
    date_created: OptionalTimestamp = None
    source: _OptionalShortText = None
    participant_sid: _OptionalSid = None
    chat_service_sid: _OptionalSid = None


class MessageUpdated(MessageEvent):
    """Also sent when only the message's attributes change."""


class DeliveryUpdated(Event):
    message_sid: _Sid
    status: _OptionalShortText = None
    error_code: _OptionalShortText = None


class AttributesUpdated(Event):
    attributes: _JsonValue = None


class ParticipantAdded(Event):
    identity: _OptionalShortText = None


class ParticipantRemoved(Event):
    identity: _OptionalShortText = None
    address: _OptionalShortText = Field(
        None,
        validation_alias=AliasChoices(
            "MessagingBinding.Address", AliasPath("MessagingBinding", "Address")
        ),
    )


class Closed(Event):
    state_updated: OptionalTimestamp = None


# Each model with its webhook event name and its Event Streams type.
_EVENT_TYPES: list[tuple[type[Event], str, str]] = [
    (MessageEvent, "onMessageAdded", "message.added"),
    (MessageUpdated, "onMessageUpdated", "message.updated"),
    (AttributesUpdated, "onConversationAdded", "conversation.added"),
    (AttributesUpdated, "onConversationUpdated", "conversation.updated"),
    (DeliveryUpdated, "onDeliveryUpdated", "delivery.updated"),
    (ParticipantAdded, "onParticipantAdded", "participant.added"),
    (ParticipantRemoved, "onParticipantRemoved", "participant.removed"),
    (Closed, "onConversationStateUpdated", "conversation-state.updated"),
    (Closed, "onConversationRemoved", "conversation.removed"),
]


def parse_stream(payload: Any) -> list[dict[str, Any]]:
    """Convert Event Streams' CloudEvents to the fields of the equivalent webhooks."""
    events = payload if isinstance(payload, list) else [payload]
    return [
        {**event["data"], "EventType": event.get("type")}
        for event in events
        if isinstance(event, dict) and isinstance(event.get("data"), dict)
    ]


def parse_events(payloads: list[dict[str, Any]]) -> list[Event]:
    """Return the valid, known events in the order of _EVENT_TYPES: messages first, closes last."""
    events: list[Event] = []
    for model, webhook_name, stream_type in _EVENT_TYPES:
        names = (webhook_name, f"com.twilio.conversations.{stream_type}")
        matching = [fields for fields in payloads if fields.get("EventType") in names]
        if webhook_name == "onConversationStateUpdated":
            # `inactive` is not a close: a timer can set it after a minute, and it is reversible.
            matching = [fields for fields in matching if fields.get("StateTo") == "closed"]
        events += parse_items(model, matching)
    return events
