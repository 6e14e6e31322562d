"""Wraps any of Rasa's tracker stores, and spools every new turn for Wakeful."""

from collections.abc import Iterable
from typing import Any

from rasa.core.tracker_store import InMemoryTrackerStore, TrackerStore
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from wakeful_rasa.capture import TURN_ID
from wakeful_rasa.event_parser import ROLES, EventParser
from wakeful_rasa.link import open_link, suppress_and_log_errors
from wakeful_rasa.settings import SettingsError, load_settings

# Kept on the tracker: how many of its events need no spooling. It lives exactly as long as the
# tracker does, and a tracker that Rasa starts blank has none, so all of its events count as new.
_SEEN = "_wakeful_seen_events"


class WakefulTrackerStore(TrackerStore):  # type: ignore[misc]
    def __init__(
        self,
        domain: Any = None,
        event_broker: Any = None,
        host: str | None = None,
        wraps: str = "sql",
        wakeful: Any = None,
        **store_settings: Any,
    ) -> None:
        settings = load_settings(wakeful)
        config = EndpointConfig(host, type=None if wraps == "memory" else wraps, **store_settings)
        self._tracker_store = _open_store(config, domain, event_broker)
        super().__init__(domain, event_broker)
        self._link = open_link(settings, "tracker store")
        self._link.tracker_eraser.attach_store(self._tracker_store)

    @property
    def domain(self) -> Any:
        return self._tracker_store.domain

    @domain.setter
    def domain(self, domain: Any) -> None:
        self._tracker_store.domain = domain

    async def keys(self) -> Iterable[str]:
        return list(await self._tracker_store.keys())

    async def exists(self, conversation_id: str) -> bool:
        return bool(await self._tracker_store.exists(conversation_id))

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        return _mark_seen(await self._tracker_store.retrieve(sender_id))

    async def retrieve_full_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        return _mark_seen(await self._tracker_store.retrieve_full_tracker(conversation_id))

    async def save(self, tracker: DialogueStateTracker) -> None:
        # Capture first: if Rasa's write fails, Rasa keeps the turn in memory only.
        with suppress_and_log_errors():
            self._capture(tracker)
        _mark_seen(tracker)
        await self._tracker_store.save(tracker)

    def _capture(self, tracker: DialogueStateTracker) -> None:
        events, seen_count = list(tracker.events), getattr(tracker, _SEEN, 0)
        new_events = [event for event in events[seen_count:] if event.type_name in ROLES]
        if not new_events:
            return
        start_index = 0 if any(map(_needs_history, new_events)) else seen_count
        # A bot turn's id derives from the previous seeker turn, and its buttons explain the next.
        start_index = next(
            (index for index in reversed(range(start_index)) if events[index].type_name == "user"),
            0,
        )
        parser, turns = EventParser(self._link.settings), []
        for index, event in enumerate(events[start_index:], start_index):
            if event.type_name in ROLES:
                with suppress_and_log_errors():
                    if (turn := parser.parse_event(event.as_dict())) and index >= seen_count:
                        turns.append(turn)
        slot = tracker.slots.get(self._link.settings.external_ref_slot)
        parser.external_ref = slot.value if slot else None
        self._link.capture(str(tracker.sender_id), parser, turns)


def _needs_history(event: Any) -> bool:
    """Return True if `event` may answer an older button, or has no id and may be a replay."""
    if event.type_name == "user":
        return not event.message_id or str(event.text).startswith("/")
    return event.type_name == "agent" and TURN_ID not in event.metadata


def _open_store(config: EndpointConfig, domain: Any, event_broker: Any) -> Any:
    """Create the wrapped store, raising where Rasa would fall back to an in-memory one."""
    location = f"endpoints.yml: tracker_store.wraps is {config.type}"
    try:
        store = TrackerStore.create(config, domain, event_broker)
    except (AttributeError, ImportError) as error:
        raise SettingsError(f"{location}, which did not load: {error}. Check its keys.") from None
    if config.type and type(store) is InMemoryTrackerStore:
        raise SettingsError(
            f"{location}, which Rasa cannot load. "
            "Use sql, redis, mongod, dynamo, memory, or the dotted path of an installed class."
        )
    return store


def _mark_seen(tracker: DialogueStateTracker | None) -> DialogueStateTracker | None:
    if tracker is not None:
        setattr(tracker, _SEEN, len(tracker.events))
    return tracker
