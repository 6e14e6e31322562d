"""What a report reads of a turn, which excludes its text."""

from typing import NamedTuple


class TurnOutline(NamedTuple):
    role: str
    at: float | None
    char_count: int
