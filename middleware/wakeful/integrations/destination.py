"""The base class of all destinations."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from wakeful.integrations.http_client import HttpClient
from wakeful.schemas.events import Json
from wakeful.settings.field_mapping import FieldMappingSettings


@dataclass(frozen=True)
class OutgoingEvent:
    """Fields are mapped at send time, so that a replay uses the current mapping."""

    id: str
    event: Json
    is_retry: bool
    record_id: str | None

    @property
    def data(self) -> Json:
        data: Json = self.event["data"]
        return data


class Destination[DestinationSettings: FieldMappingSettings](ABC):
    thread_count = 4

    def __init__(self, settings: DestinationSettings) -> None:
        self.settings: Final = settings
        self._http = HttpClient(settings.timeout_seconds)

    def accepts_event(self, event: Json) -> bool:
        return event["type"] in self.settings.events

    @abstractmethod
    def send_event(self, outgoing: OutgoingEvent) -> str | None:
        """Send the event, and return the session's remote record ID, if any. Raise RemoteError."""

    def find_configuration_problems(self, tags: Sequence[str]) -> list[str] | None:
        """Check the remote configuration read-only. Return None if only sending can test it."""
        return None

    def close(self) -> None:
        self._http.close()


def format_value(value: Any, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(dict.fromkeys(format_value(item, separator) for item in value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
