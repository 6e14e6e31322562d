"""A captured turn, and its request bodies for `POST /v1/turns`."""

from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

from wakeful_rasa.pseudonyms import compute_pseudonym

# The metadata key that holds the id of a turn that a Wakeful channel has already spooled.
TURN_ID = "wakeful_id"

# Within the service's limits.
_PART_CHARS = 100_000
_MAX_FIELD_CHARS = 255
_MAX_NAME_CHARS = 200


@dataclass(frozen=True)
class CapturedTurn:
    source: str
    """The only input to the turn's id, so that a turn captured twice is deduplicated."""
    role: str
    text: str
    at: float
    unread_count: int = 0
    """The number of parts, such as images, that are not in `text`."""
    counselor: str = ""
    delivery: str = ""
    is_spooled: bool = False
    """True if a Wakeful channel has spooled it, so the tracker hook must not."""


def format_timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, timezone.utc).isoformat()


def compute_turn_id(key: str, source: str, part_index: int = 0) -> str:
    return f"{compute_pseudonym(key, source)}-{part_index}"


def build_turn_bodies(
    turn: CapturedTurn, key: str, sender_id: str, channel: str | None, external_ref: Any = None
) -> list[dict[str, Any]]:
    optional_fields = {
        "unread_count": turn.unread_count,
        "counselor": turn.counselor[:_MAX_NAME_CHARS],
        "delivery": turn.delivery,
    }
    return [
        {
            "conversation_id": compute_pseudonym(key, sender_id),
            "id": compute_turn_id(key, turn.source, start // _PART_CHARS),
            "role": turn.role,
            "text": turn.text[start : start + _PART_CHARS],
            "at": format_timestamp(turn.at),
            "channel": str(channel or "")[:_MAX_FIELD_CHARS],
            "external_ref": str(external_ref or "")[:_MAX_FIELD_CHARS],
            **{name: value for name, value in optional_fields.items() if value},
        }
        for start in range(0, max(1, len(turn.text)), _PART_CHARS)
    ]
