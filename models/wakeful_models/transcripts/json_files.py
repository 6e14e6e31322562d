"""Streams the values of a JSON file: JSON Lines, an array, or indented objects."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, TextIO

import ijson

from wakeful_models.core.errors import WakefulError

MAX_VALUE_CHARS = 20_000_000

_SPANS_LINES = re.compile(rb"(\xef\xbb\xbf)?\s*(\[|\{([^\r\n]*[{\[,])?[ \t]*[\r\n])")
_LEADING_BOM = re.compile("^\ufeff", re.MULTILINE)
_UNDECODED = re.compile("[\udc80-\udcff]")
_UNDECODED_MARK = "\ufdd0"  # A noncharacter: it does not occur in valid text.
_NOT_UTF8 = "not UTF-8. Save the file as UTF-8."
_TOO_LONG = "over 20 million characters. Put one conversation on each line."


class JsonValue(NamedTuple):
    location: str
    content: Any
    error_message: str
    progress: float


def read_json_values(path: Path) -> Iterator[JsonValue]:
    size = path.stat().st_size
    with open(path, "rb") as raw:
        read_values = _read_streamed_values if _SPANS_LINES.match(raw.peek()) else _read_line_values
        # With surrogateescape, invalid UTF-8 rejects only the value that contains it.
        with io.TextIOWrapper(raw, "utf-8", "surrogateescape") as file:
            for location, content, error_message in read_values(path, file):
                yield JsonValue(
                    location, content, error_message, min(1, raw.tell() / size) if size else 0
                )


def _read_line_values(path: Path, file: TextIO) -> Iterator[tuple[str, Any, str]]:
    """Yield a value or an error for each non-blank line. An invalid line affects no other."""
    for number, line in enumerate(iter(partial(file.readline, MAX_VALUE_CHARS), ""), 1):
        location = f"{path}, line {number}"
        if len(line) == MAX_VALUE_CHARS:
            raise WakefulError(f"{location}: {_TOO_LONG}")
        if _UNDECODED.search(line):
            yield location, None, _NOT_UTF8
        elif text := line.removeprefix("\ufeff").strip():
            try:
                yield location, json.loads(text), ""
            except (ValueError, RecursionError) as error:
                yield location, None, _describe_error(error)


def _read_streamed_values(path: Path, file: TextIO) -> Iterator[tuple[str, Any, str]]:
    """Yield each top-level value or array item. A syntax error rejects the whole file."""
    builder, number, depth, char_count, is_undecodable = ijson.ObjectBuilder(), 1, 0, 0, False

    def read_chunk(size: int) -> bytes:
        nonlocal char_count
        chunk = file.read(size)
        if (char_count := char_count + len(chunk)) > MAX_VALUE_CHARS:
            raise WakefulError(f"{path}, item {number}: {_TOO_LONG}")
        return _UNDECODED.sub(_UNDECODED_MARK, _LEADING_BOM.sub(" ", chunk)).encode()

    # The C backend corrupts a string with a lone surrogate escape, such as an emoji split by SMS.
    parse_events = ijson.get_backend("python").basic_parse
    stream = SimpleNamespace(read=read_chunk)
    try:
        for event, value in parse_events(stream, multiple_values=True, use_float=True):
            if depth or not event.endswith("_array"):
                builder.event(event, value)
                depth += event.startswith("start_") - event.startswith("end_")
                is_undecodable |= isinstance(value, str) and _UNDECODED_MARK in value
                if not depth:
                    yield f"{path}, item {number}", builder.value, _NOT_UTF8 * is_undecodable
                    number, char_count, is_undecodable = number + 1, 0, False
    except ijson.JSONError, ValueError:
        # ijson's message quotes the input.
        raise WakefulError(
            f"{path}, item {number}: not JSON. The file may be cut short, or contain NaN or a "
            "misplaced comma. Export it again."
        ) from None


def _describe_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return (
            f"not JSON ({error.msg}, column {error.colno}). "
            "Use JSON Lines: one whole conversation on each line."
        )
    return "nested too deeply, or contains a number that is too long."
