"""The process-wide spool and forwarder, opened by the tracker store or the event broker."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wakeful_rasa.capture import CapturedTurn, build_turn_bodies
from wakeful_rasa.event_parser import EventParser
from wakeful_rasa.forwarder import Forwarder
from wakeful_rasa.rate_limited_logging import describe_error, log_error_rate_limited
from wakeful_rasa.settings import PluginSettings, SettingsError
from wakeful_rasa.spool import Spool
from wakeful_rasa.tracker_eraser import TrackerEraser

logger = logging.getLogger(__name__)


class ServiceLink:
    def __init__(self, settings: PluginSettings) -> None:
        self.settings = settings
        self.spool = Spool(Path(settings.spool), settings.conversation_key)
        self.tracker_eraser = TrackerEraser(self.spool)

    def capture(self, sender_id: str, parser: EventParser, turns: list[CapturedTurn]) -> None:
        origin = (self.spool.conversation_key, sender_id, parser.channel, parser.external_ref)
        if turns := [turn for turn in turns if not turn.is_spooled]:
            self.spool.add_turns(
                part for turn in turns for part in build_turn_bodies(turn, *origin)
            )


_link: ServiceLink | None = None


def open_link(settings: PluginSettings, component: str) -> ServiceLink:
    global _link
    if _link is None:
        _link = ServiceLink(settings)
        Forwarder(_link.spool, settings, _link.tracker_eraser.add_erasures).start()
        # httpx would add a line to Rasa's log for every turn.
        logging.getLogger("httpx").setLevel(logging.WARNING)
    elif _link.settings != settings:
        raise SettingsError(
            "endpoints.yml: tracker_store and event_broker have different Wakeful settings. "
            "Keep one of the two."
        )
    logger.info("Wakeful is attached to the %s.", component)
    return _link


def get_link() -> ServiceLink:
    if _link is None:
        raise SettingsError(
            "endpoints.yml: Wakeful's channels need its tracker store or event broker. Pass "
            "--endpoints, and spell the type wakeful_rasa.tracker_store.WakefulTrackerStore."
        )
    return _link


@contextmanager
def suppress_and_log_errors() -> Iterator[None]:
    """Log and suppress any exception: if it propagated, Rasa would drop the turn."""
    try:
        yield
    except Exception as error:
        log_error_rate_limited(f"Wakeful could not capture a turn ({describe_error(error)}).")
