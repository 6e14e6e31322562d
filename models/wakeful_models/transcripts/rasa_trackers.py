"""Converts a Rasa tracker's events into the sessions that the live service would create."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from wakeful_models.core.records import Role
from wakeful_models.transcripts.dates import DateParser
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.names import normalize_name
from wakeful_models.transcripts.sessions import build_session_records
from wakeful_models.transcripts.source import SourceRecord

MALFORMED_EVENT = (
    "an event is not as Rasa writes it, with `event` and `timestamp`. Export it again."
)

_ROLES = {"user": Role.SEEKER, "agent": Role.COUNSELOR, "bot": Role.BOT}
_ATTACHMENT_KEYS = ("attachments", "attachment", "media", "image", "file")
_MAX_UNIX_SECONDS = 1e11
_MAX_REPEATS_COMPARED = 10

TrackerTurn = dict[str, Any]


@dataclass(frozen=True)
class TrackerParser:
    idle_seconds: float
    layout: Layout

    def parse_event(self, event: Any) -> TrackerTurn | None:
        """Return the event's turn, if it has one. Raise ValueError if the event is invalid."""
        try:
            if (role := _ROLES.get(normalize_name(event["event"]))) is None:
                return None
            text, metadata = str(event.get("text") or ""), event.get("metadata") or {}
            if role == Role.BOT and metadata.get(self.layout.counselor_mark):
                role = Role.COUNSELOR
            is_external = metadata.get("is_external") and text.startswith("EXTERNAL: ")
            at = self._parse_timestamp(event["timestamp"])
            attachments = [metadata[key] for key in _ATTACHMENT_KEYS if metadata.get(key)]
        except LookupError, TypeError, AttributeError, ValueError, OverflowError, OSError:
            raise ValueError(MALFORMED_EVENT) from None
        if is_external or text == "/session_start":
            return None
        return {
            "id": str(event.get("message_id") or metadata.get("wakeful_id") or ""),
            "role": role,
            "text": unicodedata.normalize("NFC", text),
            "at": at,
            "channel": event.get("input_channel"),
            "unread_count": sum(len(a) if isinstance(a, list) else 1 for a in attachments),
            "buttons": _find_buttons(event.get("data")),
        }

    def build_records(
        self, location: str, sender: Any, turns: Iterable[TrackerTurn], progress: float
    ) -> Iterator[SourceRecord]:
        ordered = sorted(_drop_replayed_turns(turns), key=lambda turn: turn["at"])
        fields = (
            turn | {"at": datetime.fromtimestamp(turn["at"], UTC)}
            for turn in _resolve_button_answers(ordered)
            if turn["text"] or turn["role"] != Role.BOT
        )
        return build_session_records(location, sender, fields, self.idle_seconds, progress)

    def _parse_timestamp(self, value: Any) -> float:
        try:
            seconds = float(value)
        except ValueError:
            if (parsed := DateParser(self.layout).parse_datetime(value)) is None:
                raise
            seconds = parsed.timestamp()
        seconds /= 1_000 if seconds > _MAX_UNIX_SECONDS else 1
        return datetime.fromtimestamp(seconds, UTC).timestamp()


def _find_buttons(data: Any) -> list[tuple[str, str]]:
    """Return the (payload, title) of each button, quick reply or list row nested in `data`."""
    buttons, pending = [], [data]
    while pending:
        if isinstance(item := pending.pop(), list):
            pending += item
        elif isinstance(item, dict):
            payload, title = item.get("payload", item.get("id")), item.get("title")
            if isinstance(payload, str) and isinstance(title, str):
                buttons.append((payload.strip(), title))
            pending += item.values()
    return buttons


def _resolve_button_answers(turns: Iterable[TrackerTurn]) -> Iterator[TrackerTurn]:
    """Replace each payload that a seeker sent with the title of the latest such button."""
    titles_by_payload: dict[str, set[str]] = {}
    has_buttons = False
    for turn in turns:
        offered = defaultdict(set)
        for payload, title in turn["buttons"]:
            offered[payload].add(title)
        titles_by_payload |= offered
        has_buttons |= bool(offered)
        payload = turn["text"].strip()
        titles = titles_by_payload.get(payload, set()) if turn["role"] == Role.SEEKER else set()
        is_unknown_payload = has_buttons and turn["role"] == Role.SEEKER and payload.startswith("/")
        # Plain text such as `1` or `yes` is a button's payload only directly after the offer.
        if turn["role"] == Role.SEEKER:
            titles_by_payload = {p: t for p, t in titles_by_payload.items() if p.startswith("/")}
        if len(titles) == 1:
            [title] = titles
            # A payload in words may say more than its title.
            is_sentence = " " in payload and not payload.startswith("/") and payload != title
            turn = turn | {"text": f"{title}\n{payload}" if is_sentence else title}
        elif titles or (is_unknown_payload and payload != "/restart"):
            turn = turn | {"unread_count": turn["unread_count"] + 1}
        yield turn


def _drop_replayed_turns(turns: Iterable[TrackerTurn]) -> Iterator[TrackerTurn]:
    """Yield each turn once, although a tracker store may repeat events and round their times.

    Without an id, a repeated text at the same time is a new turn only if it directly follows a new
    turn other than the one that it followed before: a second "yes", to a second question.
    """
    seen_ids = set()
    earlier: dict[tuple[str, str, int], deque[tuple[float, str | None]]] = defaultdict(
        lambda: deque(maxlen=_MAX_REPEATS_COMPARED)
    )
    previous: TrackerTurn | None = None
    for turn in turns:
        role, text, at = turn["role"], turn["text"], turn["at"]
        previous_text = previous["text"] if previous else None
        if turn["id"]:
            is_new = (role, turn["id"], text) not in seen_ids
            seen_ids.add((role, turn["id"], text))
        else:
            contexts = {
                context
                for second in range(int(at) - 1, int(at) + 2)
                for earlier_at, context in earlier.get((role, text, second), ())
                if _is_same_time(at, earlier_at)
            }
            follows_new_turn = previous is not None and previous["at"] <= at
            is_new = not contexts or (follows_new_turn and previous_text not in {text, *contexts})
        previous = turn if is_new else None
        if is_new:
            earlier[role, text, int(at)].append((at, previous_text))
            yield turn


def _is_same_time(first: float, second: float) -> bool:
    """Return True if the timestamps are equal at the precision of the coarser one."""
    decimals = min(len(f"{at:.6f}".rstrip("0").partition(".")[2]) for at in (first, second))
    return abs(Decimal(f"{first:.6f}") - Decimal(f"{second:.6f}")) < Decimal(10) ** -decimals
