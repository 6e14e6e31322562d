"""Captures the same turns as the tracker store, through Rasa's event broker interface."""

from functools import lru_cache
from typing import Any

from rasa.core.brokers.broker import EventBroker

from wakeful_rasa.event_parser import EventParser
from wakeful_rasa.link import ServiceLink, open_link, suppress_and_log_errors
from wakeful_rasa.settings import load_settings

_MAX_CACHED_PARSERS = 10_000


class WakefulEventBroker(EventBroker):  # type: ignore[misc]
    def __init__(self, link: ServiceLink) -> None:
        self._link = link
        self._get_parser = lru_cache(_MAX_CACHED_PARSERS)(lambda _: EventParser(link.settings))

    @classmethod
    async def from_endpoint_config(
        cls, broker_config: Any, event_loop: Any = None
    ) -> "WakefulEventBroker":
        settings = load_settings(broker_config.kwargs.get("wakeful"), "event_broker")
        return cls(open_link(settings, "event broker"))

    def publish(self, event: dict[str, Any]) -> None:
        with suppress_and_log_errors():
            sender_id = str(event["sender_id"])
            parser = self._get_parser(sender_id)
            if turn := parser.parse_event(event):
                self._link.capture(sender_id, parser, [turn])
