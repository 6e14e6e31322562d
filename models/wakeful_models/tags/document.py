"""Formats a conversation as the input text of the long-context ensemble."""

from collections.abc import Iterable

from wakeful_models.core.records import Priority
from wakeful_models.encoder.encoded_turn import EncodedTurn


def format_document(turns: Iterable[EncodedTurn], priority: Priority) -> str:
    lines = (f"{turn.role}: {turn.text}" for turn in turns)
    return "\n".join([f"This conversation is of {priority} priority.", *lines])
