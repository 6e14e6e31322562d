"""A source of conversations, independent of its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from wakeful_models.core.errors import WakefulError, format_field_errors
from wakeful_models.core.records import Conversation


@dataclass(frozen=True)
class SourceRecord:
    """One conversation, or the error that prevents reading it."""

    location: str
    conversation: Conversation | None = None
    error_message: str = ""
    progress: float | None = None
    """The fraction of the source read so far, from 0 to 1."""

    def build_error(self, error_message: str) -> WakefulError:
        return WakefulError(f"{self.location}: {error_message}")


@dataclass(frozen=True)
class Source:
    name: str
    read_records: Callable[[], Iterator[SourceRecord]]
    """Each call reads the source from the start."""

    def __str__(self) -> str:
        return self.name


def validate_record(location: str, fields: dict[str, Any], progress: float) -> SourceRecord:
    try:
        return SourceRecord(location, Conversation.model_validate(fields), progress=progress)
    except ValidationError as error:
        return SourceRecord(
            location, error_message=f"{format_field_errors(error.errors())}.", progress=progress
        )


def read_conversations(source: Source) -> list[tuple[SourceRecord, Conversation]]:
    """Return every conversation. Raise on the first invalid record, to prevent partial training."""
    conversations = []
    for record in source.read_records():
        if record.conversation is None:
            raise record.build_error(record.error_message)
        conversations.append((record, record.conversation))
    return conversations
