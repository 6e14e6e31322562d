"""Extracts the answers from a submitted WhatsApp Flow."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wakeful_rasa.relay.messages import replace_unstorable

MAX_FIELD_COUNT = 30
MAX_DEPTH = 6

# Flows prefix generated field names and option ids with their position.
_POSITION_PREFIX = re.compile(r"^(screen_)?\d+_|_\d+$")


def parse_form_answers(raw_json: str) -> tuple[list[tuple[str, str]], bool]:
    """Return each field's (label, value), and whether any part could not be read."""
    try:
        fields = list(_iter_fields(json.loads(raw_json), "", 0))
    except (ValueError, RecursionError):
        return [], True
    answers = [(label, value) for label, value in fields if value is not None]
    if len(answers) > MAX_FIELD_COUNT:
        remainder = "\n".join(value for _, value in answers[MAX_FIELD_COUNT:])
        return [*answers[:MAX_FIELD_COUNT], ("", remainder)], True
    return answers, len(answers) < len(fields) or not answers


def _iter_fields(value: Any, label: str, depth: int) -> Iterator[tuple[str, str | None]]:
    """A value of None marks an upload, or nesting deeper than MAX_DEPTH."""
    if depth > MAX_DEPTH or (isinstance(value, dict) and "mime_type" in value):
        yield label, None
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "flow_token":
                yield from _iter_fields(item, _split_identifier(key), depth + 1)
    elif isinstance(value, list):
        for item in value:
            yield from _iter_fields(item, label, depth + 1)
    elif isinstance(value, bool):
        yield label, "yes" if value else "no"
    elif value is not None and (text := str(value).strip()):
        yield label, _split_identifier(text)


def _split_identifier(text: str) -> str:
    if re.fullmatch(r"\w+", text):
        text = _POSITION_PREFIX.sub("", text).replace("_", " ").strip() or text
    return replace_unstorable(text)
