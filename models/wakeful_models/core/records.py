"""Turns, conversations and labels, as parsed from files and requests."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

DEFAULT_TAGS = (
    "third_party",
    "abuse_emotional",
    "abuse_physical",
    "abuse_sexual",
    "anxiety_stress",
    "bullying",
    "depressed",
    "did_not_engage",
    "eating_body_image",
    "gender_sexual_identity",
    "grief",
    "isolated",
    "other",
    "prank",
    "relationship",
    "self_harm",
    "substance_abuse",
    "suicide",
    "testing",
)

# NUL and lone surrogates (an emoji split by SMS) can be neither stored nor tokenized.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SMALL_NUMBER = re.compile(r"-?\d{1,9}(\.\d*)?")


class Role(StrEnum):
    SEEKER = "seeker"
    COUNSELOR = "counselor"
    BOT = "bot"


class RiskLevel(StrEnum):
    NO_SIGNAL = "no_signal"
    NOT_ASSESSED = "not_assessed"
    ELEVATED = "elevated"
    IMMINENT = "imminent"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def at_risk(self) -> bool:
        return self.rank >= RiskLevel.ELEVATED.rank

    def at_least(self, other: RiskLevel) -> RiskLevel:
        return self if self.rank >= other.rank else other


_RANKS = {level: rank for rank, level in enumerate(RiskLevel)}


class Priority(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class DeliveryState(StrEnum):
    SENT = "sent"
    DELIVERED = "delivered"
    HELD = "held"
    FAILED = "failed"
    BLOCKED = "blocked"


class SeekerStatus(StrEnum):
    LEFT = "left"
    BLOCKED = "blocked"


def is_delivered(state: str | None) -> bool:
    """Return False if a reply in `state` is known not to have reached the seeker."""
    return state in {None, DeliveryState.SENT, DeliveryState.DELIVERED}


def _coerce_text(value: Any) -> Any:
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _normalize_keyword(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _validate_timestamp(value: Any) -> Any:
    # As Unix time, 20270102 or a spreadsheet's 46389.5 would silently become a date in 1970.
    if _SMALL_NUMBER.fullmatch(str(value).strip()):
        raise ValueError("This number is no Unix time. Write a date like 2027-01-02T03:04:05Z")
    return (value.strip() or None) if isinstance(value, str) else value


def _default_to_utc(timestamp: datetime | None) -> datetime | None:
    return timestamp.replace(tzinfo=UTC) if timestamp and timestamp.tzinfo is None else timestamp


AS_TEXT = BeforeValidator(_coerce_text)
AS_KEYWORD = BeforeValidator(_normalize_keyword)
Identifier = Annotated[str, Field(min_length=1, max_length=255), AS_TEXT]
Timestamp = Annotated[
    datetime | None, BeforeValidator(_validate_timestamp), AfterValidator(_default_to_utc)
]


class Turn(BaseModel):
    role: Annotated[Role, AS_KEYWORD]
    text: Annotated[str, AS_TEXT]
    at: Timestamp = None
    counselor: Annotated[str, Field(max_length=200), AS_TEXT] | None = None
    """The name of the counselor who wrote the turn."""
    unread_count: Annotated[int, Field(ge=0, le=10_000)] = 0
    """The number of parts, such as images, that `text` does not represent."""
    delivery: Annotated[DeliveryState | None, AS_KEYWORD] = None


class MarkedTurn(Turn):
    """A transcript turn with its optional training annotations."""

    disclosure: bool | None = None
    phase: Annotated[str | None, AS_KEYWORD] = None


class Conversation(BaseModel):
    id: Identifier
    turns: list[MarkedTurn]
    # Validated by the task that reads them, so an invalid unused label does not reject the record.
    labels: dict[str, Any] | None = None
    columns: dict[str, str] = Field(default_factory=dict, exclude=True)
    """The source's other columns, by heading."""
