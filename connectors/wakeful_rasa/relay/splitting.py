"""Splits a message into parts within a provider's length limit."""

import re

_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[.!?]\s|[。！？]", r"\s|[，、；]")]


def split_text(text: str, max_units: int) -> list[str]:
    """Providers count UTF-16 units, in which an emoji is two."""
    parts = []
    while text := text.strip():
        units = text[:max_units].encode("utf-16-le")[: 2 * max_units]
        part = units.decode("utf-16-le", errors="ignore")
        if len(part) < len(text):
            part = part[: _find_last_break(part)]
        parts.append(part.rstrip())
        text = text[len(part) :]
    return parts


def _find_last_break(text: str) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, len(text) // 2)]:
            return ends[-1]
    return len(text)
