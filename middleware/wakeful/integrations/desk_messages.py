"""The message model that every listener converts its provider's payloads to."""

from dataclasses import dataclass
from datetime import datetime

from wakeful_models.core.records import DeliveryState, Role

# Twilio 21610: the recipient opted out. Twilio 63014, Meta 131050: they blocked the sender.
_BLOCKED_ERROR_CODES = ("21610", "63014", "131050")


@dataclass(frozen=True)
class DeskMessage:
    id: str
    role: Role
    text: str = ""
    at: datetime | None = None
    """None means the time of receipt."""
    unread_count: int = 0
    """The number of parts that `text` does not contain, such as attachments."""
    question: str = ""
    """The form label or button prompt that `text` answers."""
    reply_to: str | None = None
    """The ID of the message that this one quotes or reacts to."""
    is_reaction: bool = False
    is_deleted: bool = False
    is_feedback: bool = False
    counselor: str | None = None
    delivery: DeliveryState | None = None


@dataclass(frozen=True)
class DeskThread:
    id: str
    person: str | None = None
    """An opaque ID shared by all of a seeker's threads, if the desk identifies the seeker."""
    channel: str = ""
    assignee: str | None = None
    opt_out_words: frozenset[str] = frozenset()
    """Uppercase words with which the seeker blocks replies. Empty except on SMS."""
    address_digests: frozenset[str] = frozenset()
    """Keyed hashes of the seeker's phone number and e-mail address, by which erasure finds them."""
    thread_form: tuple[DeskMessage, ...] = ()
    """Pre-chat answers. Staff can edit them later, so they are read only for a new thread."""
    person_form: tuple[DeskMessage, ...] = ()
    """Pre-chat answers that the desk keeps on the contact, read only for a new `person`."""


def classify_failure(error: str | None) -> DeliveryState:
    """Return the state of an undelivered reply, given `error`, which starts with its code."""
    is_blocked = (error or "").startswith(_BLOCKED_ERROR_CODES)
    return DeliveryState.BLOCKED if is_blocked else DeliveryState.FAILED
