"""Message types exchanged between the channels and the relay."""

import re
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

WHATSAPP_WINDOW_SECONDS = 24 * 3600
# Lone surrogates cannot be encoded as UTF-8, and PostgreSQL rejects NUL.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def replace_unstorable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


@dataclass(frozen=True)
class InboundMessage:
    """A seeker's message. With neither text nor attachments it is a notice, and no turn."""

    id: str
    aliases: list[str]
    """All known sender ids. On first contact, the first becomes Rasa's `sender_id`."""
    address: dict[str, str]
    """The provider's addressing fields for a reply."""
    text: str = ""
    attachments: list[dict[str, Any]] = field(default_factory=list)
    """The parts that cannot be scored."""
    kind: str = "text"
    sent_at: float | None = None
    window_seconds: float | None = None
    keyword: Literal["stop", "start"] | None = None
    wants_answer: bool = True
    edit_of: str = ""
    """The id of the message that this one edits."""
    reaction_to: str = ""
    """The provider's id of the message to which `text`, an emoji, reacts."""
    answers: list[tuple[str, str]] = field(default_factory=list)
    """The label and value of each field of a submitted form, if `text` is a form."""


@dataclass(frozen=True)
class Echo:
    """A counselor's message sent outside the plugin, such as from the WhatsApp Business app."""

    id: str
    aliases: list[str]
    text: str
    sent_at: float | None


class Failure(str, Enum):
    OPTED_OUT = "opted_out"
    LEFT = "left"
    WINDOW_CLOSED = "window_closed"
    NOT_COLLECTED = "not_collected"
    HELD = "held"
    UNDELIVERED = "undelivered"
    UNREACHABLE = "provider_unreachable"
    UNCONFIRMED = "unconfirmed"
    NO_CHANNEL = "channel_removed"

    @property
    def delivery_state(self) -> str:
        """The service's name for the state of a reply with this failure."""
        if self in {Failure.NOT_COLLECTED, Failure.HELD}:
            return "held"
        return "blocked" if self == Failure.OPTED_OUT else "failed"


@dataclass(frozen=True)
class DeliveryStatus:
    """The delivery result of an outbound message."""

    reference: str
    failure: Failure | None = None
    code: str = ""


WebhookItem = InboundMessage | Echo | DeliveryStatus


@dataclass(frozen=True)
class OutboundMessage:
    id: str
    role: Literal["bot", "counselor"]
    text: str
    buttons: list[str] = field(default_factory=list)
    template: str = ""
    counselor: str = ""
    holding: bool = False
    """True for a holding message, which tells the seeker that a human was requested."""
    tracked: bool = False
    """True if the message is already in Rasa's tracker."""

    def build_reference(self, conversation_id: str) -> str:
        """Return the key that providers echo in status callbacks."""
        return f"{conversation_id}.{self.role}.{self.id}"

    @property
    def plain_text(self) -> str:
        options = [f"{number}. {title}" for number, title in enumerate(self.buttons, 1)]
        return "\n".join([self.text, *options]).strip()


@dataclass(frozen=True)
class SendReceipt:
    provider_id: str = ""
    is_held: bool = False
    """True if the provider accepted the message but scheduled it for later."""


class SendError(Exception):
    def __init__(self, failure: Failure, code: str = "", temporary: bool = False) -> None:
        super().__init__(f"{failure.value} {code}".strip())
        self.failure, self.code, self.temporary = failure, code, temporary
