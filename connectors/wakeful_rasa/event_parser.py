"""Converts a Rasa conversation's events to turns."""

import hashlib
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

from wakeful_rasa.capture import TURN_ID, CapturedTurn
from wakeful_rasa.settings import PluginSettings

ROLES = {"user": "seeker", "agent": "counselor", "bot": "bot"}

_ATTACHMENT_KEYS = ("attachments", "attachment", "media", "image", "file")
_MAX_UNIX_SECONDS = 1e11
_REPLAY_WINDOW_TURNS = 100


def format_answer_source(number: int, message_id: str) -> str:
    """Return the source of the bot's `number`th text after the seeker's `message_id`."""
    return f"answer {number} to {message_id}"


class EventParser:
    """Stateful parser for one conversation's events, which must be passed in order."""

    def __init__(self, settings: PluginSettings) -> None:
        self._settings = settings
        self.channel: str | None = None
        self.external_ref: Any = None
        self._last_message_id: str | None = None
        self._reply_count = 0
        self._titles_by_payload: dict[str, set[str]] = {}
        # Turns without a message id, as (hash of role and text, timestamp, source).
        self._recent_turns: deque[tuple[int, float, str]] = deque(maxlen=_REPLAY_WINDOW_TURNS)
        self._previous: CapturedTurn | None = None
        self._is_replaying = False

    def parse_event(self, event: dict[str, Any]) -> CapturedTurn | None:
        kind, text = event["event"], str(event.get("text") or "")
        if kind == "slot" and event.get("name") == self._settings.external_ref_slot:
            self.external_ref = event.get("value")
        if kind not in ROLES:
            return None
        metadata = event["metadata"] if isinstance(event.get("metadata"), dict) else {}
        source = str(event.get("message_id") or metadata.get(TURN_ID) or "")
        at, is_spooled = _parse_timestamp(event.get("timestamp")), TURN_ID in metadata
        turn = CapturedTurn(source, ROLES[kind], text, at, is_spooled=is_spooled)
        if kind == "user":
            self.channel = event.get("input_channel") or self.channel
            self._last_message_id, self._reply_count = source, 0
            is_triggered = metadata.get("is_external") and text.startswith("EXTERNAL: ")
            if is_triggered or text == "/session_start":
                return None
            turn = self._resolve_button(replace(turn, unread_count=_count_attachments(metadata)))
        else:
            self._titles_by_payload |= _find_buttons(event.get("data"))
            author = metadata.get(self._settings.counselor_mark)
            if author or kind == "agent":
                name = author if isinstance(author, str) else ""
                turn = replace(turn, role="counselor", counselor=name)
            elif not text:
                return None
            elif self._last_message_id and not source:
                # After a crash Rasa repeats its reply with a new timestamp, so use its index.
                self._reply_count += 1
                source = format_answer_source(self._reply_count, self._last_message_id)
                turn = replace(turn, source=source)
        self._previous = turn if turn.source else replace(turn, source=self._derive_source(turn))
        return self._previous

    def _resolve_button(self, turn: CapturedTurn) -> CapturedTurn:
        """Replace a button's payload with its title, which is what the seeker saw and chose."""
        payload, offered = turn.text.strip(), self._titles_by_payload
        # Plain text such as `1` is a payload only directly after the offer.
        self._titles_by_payload = {key: offered[key] for key in offered if key.startswith("/")}
        if not (titles := offered.get(payload)):
            return turn
        if len(titles) > 1:
            return replace(turn, unread_count=turn.unread_count + 1)
        [title] = titles
        is_sentence = " " in payload and not payload.startswith("/") and payload != title
        return replace(turn, text=f"{title}\n{payload}" if is_sentence else title)

    def _derive_source(self, turn: CapturedTurn) -> str:
        """Return the same source for a replayed event, even if its timestamp was rounded.

        A repeated text within one second is a replay only if time went backwards or the previous
        turn was a replay. Otherwise it is a second "yes", to a second question.
        """
        content = hash((turn.role, turn.text))
        matches = [
            (abs(at - turn.at), source)
            for other, at, source in self._recent_turns
            if other == content and abs(at - turn.at) < 1
        ]
        is_backwards = self._previous is not None and turn.at < self._previous.at
        self._is_replaying = bool(matches) and (self._is_replaying or is_backwards)
        if self._is_replaying:
            return min(matches)[1]
        identity = f"{turn.role} {int(turn.at)} {len(matches)} {turn.text}"
        # Hashed, so that a long-lived parser holds no message text.
        source = hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()
        self._recent_turns.append((content, turn.at, source))
        return source


def _parse_timestamp(value: Any) -> float:
    """Accept Unix seconds or milliseconds, or ISO 8601. Any other value gives the current time."""
    with suppress(TypeError, ValueError):
        seconds = float(value)
        seconds /= 1000 if seconds > _MAX_UNIX_SECONDS else 1
        if 0 < seconds < _MAX_UNIX_SECONDS:
            return seconds
    with suppress(ValueError, OverflowError):
        parsed = datetime.fromisoformat(str(value).replace("Z", "+00:00"))
        seconds = parsed.replace(tzinfo=parsed.tzinfo or timezone.utc).timestamp()
        if 0 < seconds < _MAX_UNIX_SECONDS:
            return seconds
    return time.time()


def _count_attachments(metadata: dict[str, Any]) -> int:
    values = (metadata[key] for key in _ATTACHMENT_KEYS if metadata.get(key))
    return sum(len(value) if isinstance(value, list) else 1 for value in values)


def _find_buttons(data: Any) -> dict[str, set[str]]:
    """Map the payload of each button, quick reply or list row nested in `data` to its titles."""
    titles_by_payload: dict[str, set[str]] = {}
    pending = [data]
    while pending:
        if isinstance(item := pending.pop(), list):
            pending += item
        elif isinstance(item, dict):
            payload, title = item.get("payload", item.get("id")), item.get("title")
            if isinstance(payload, str) and isinstance(title, str):
                titles_by_payload.setdefault(payload.strip(), set()).add(title)
            pending += item.values()
    return titles_by_payload
