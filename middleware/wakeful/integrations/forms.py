"""Converts a submitted form to seeker messages, each with its label as the question."""

import hashlib
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from wakeful.integrations.desk_messages import DeskMessage
from wakeful_models.core.records import Role

MAX_FIELD_COUNT = 30
MAX_DEPTH = 4
_MAX_LABEL_CHARS = 400

_TECHNICAL_LABEL = re.compile(r"(.* )?(token|u?u?id|sid|url)", re.IGNORECASE)
_PROFILE_LABEL = re.compile(
    r"(.* )?(\w*name|age|gender|language|locale|location|province|district|region|country|city)",
    re.IGNORECASE,
)
# An e-mail address, URL, IP address, date or phone number. A number of up to 3 digits is kept.
_CONTACT_DETAIL = re.compile(r"[^\s@]+@\S+|https?://\S+|[\d\s+().:/-]{4,}")
_WORD_BOUNDARY = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
# WhatsApp Flows prefix generated field names and option IDs with their position.
_POSITION_PREFIX = re.compile(r"^(screen_)?\d+_")


def parse_form(id_prefix: str, form: Any, at: datetime | None = None) -> list[DeskMessage]:
    """Return a message per answer in `form`, a JSON value, without profile and contact details.

    An upload, a value nested deeper than MAX_DEPTH and fields after MAX_FIELD_COUNT are unread.
    """
    messages: list[DeskMessage] = []
    for path, label, text in _iter_answers(form, (), ""):
        # Keyed by path, because JSON objects have no stable order between a webhook and a poll.
        message_id = f"{id_prefix}:{hashlib.sha256(ascii(path).encode()).hexdigest()[:8]}"
        if len(messages) == MAX_FIELD_COUNT:
            return [*messages, DeskMessage(message_id, Role.SEEKER, "", at, unread_count=1)]
        messages.append(
            DeskMessage(message_id, Role.SEEKER, text, at, int(not text), question=label)
        )
    return messages


def _iter_answers(
    value: Any, path: tuple[Any, ...], label: str
) -> Iterator[tuple[tuple[Any, ...], str, str]]:
    """Yield (path, label, text). An empty text marks a value that cannot be read."""
    if len(path) > MAX_DEPTH or (isinstance(value, dict) and "mime_type" in value):
        yield path, label, ""
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _iter_answers(item, (*path, key), _split_identifier(key[-_MAX_LABEL_CHARS:]))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _iter_answers(item, (*path, index), label)
    elif isinstance(value, bool):
        yield path, label, "yes" if value else "no"
    elif value is not None and (text := str(value).strip()) and _is_answer(label, text):
        yield path, label, _split_identifier(text)


def _is_answer(label: str, text: str) -> bool:
    if _CONTACT_DETAIL.fullmatch(text):
        return False
    if text.isascii() and " " not in text and _TECHNICAL_LABEL.fullmatch(label):
        return False
    # A sentence typed into a name field is still scored.
    is_short = len(text.split()) <= 2 and (text.isascii() or len(text) <= 3)
    return not (is_short and _PROFILE_LABEL.fullmatch(label))


def _split_identifier(text: str) -> str:
    if not re.fullmatch(r"\w+", text):
        return text
    return _WORD_BOUNDARY.sub(" ", _POSITION_PREFIX.sub("", text)).strip() or text
