"""Sends a periodic test alert to Slack and Teams.

Microsoft may turn off a workflow after 90 days without a request, and its webhook responds 202
before the workflow runs. Only a message that people expect can show that alerts still arrive.
"""

import logging
import zlib
from contextlib import closing
from datetime import UTC, datetime

from wakeful.integrations.chat_webhooks.destination import ChatWebhookDestination
from wakeful.integrations.http_client import RemoteError
from wakeful.integrations.notification_text import Notification
from wakeful.settings.crm import ChatWebhookSettings
from wakeful.settings.root import Settings
from wakeful.store.database import Connection, Database
from wakeful.store.heartbeats import get_last_heartbeat, record_heartbeat

RETRY_SECONDS = 600

logger = logging.getLogger(__name__)


def send_due_test_alerts(database: Database, settings: Settings, now: float) -> None:
    for name, destination_settings in _get_tested_destinations(settings).items():
        interval_seconds = destination_settings.test_interval_seconds
        if not _claim_test(database, name, interval_seconds, now):
            continue
        next_date = datetime.fromtimestamp(now + interval_seconds, UTC).date()
        notification = Notification(
            "TEST, no action needed. Wakeful: alerts reach this channel",
            [f"The next test is due on {next_date} (UTC). If it is missing, so are real alerts."],
            f"{settings.base_url}/console/",
        )
        try:
            with closing(ChatWebhookDestination(destination_settings)) as destination:
                destination.post_notification(notification)
        except RemoteError as error:
            logger.error("%s did not take its test alert (%s). See `wakeful check`.", name, error)
        else:
            with database.write() as connection:
                record_heartbeat(connection, _get_heartbeat_name("sent", name), now)


def are_test_alerts_current(connection: Connection, settings: Settings, now: float) -> bool | None:
    """Return False if a test alert is overdue, and None if no destination has them."""
    is_current = [
        now - (get_last_heartbeat(connection, _get_heartbeat_name("sent", name)) or now)
        <= destination.test_interval_seconds + 2 * RETRY_SECONDS
        for name, destination in _get_tested_destinations(settings).items()
    ]
    return all(is_current) if is_current else None


def _claim_test(database: Database, name: str, interval_seconds: float, now: float) -> bool:
    """Return True on one replica only. The first call starts the interval."""
    sent, attempted = _get_heartbeat_name("sent", name), _get_heartbeat_name("tried", name)
    with database.write() as connection:
        if (sent_at := get_last_heartbeat(connection, sent)) is None:
            record_heartbeat(connection, sent, now)
            return False
        attempted_at = get_last_heartbeat(connection, attempted) or 0
        is_due = now - sent_at >= interval_seconds and now - attempted_at >= RETRY_SECONDS / 2
        if is_due:
            record_heartbeat(connection, attempted, now)
        return is_due


def _get_tested_destinations(settings: Settings) -> dict[str, ChatWebhookSettings]:
    return {
        name: destination
        for name, destination in settings.crm.destinations.items()
        if isinstance(destination, ChatWebhookSettings) and destination.test_interval_seconds
    }


def _get_heartbeat_name(event: str, destination_name: str) -> str:
    # Both a destination's name and a heartbeat's have up to 40 characters.
    return f"test {event} {zlib.crc32(destination_name.encode()):08x}"
