"""Formats an event as a short plain-text notification."""

from dataclasses import dataclass
from datetime import datetime

from wakeful.integrations.destination import format_value
from wakeful.schemas.events import Json
from wakeful.settings.field_mapping import FieldMappingSettings
from wakeful_policies.alerts import EventType

_HEADLINES = {
    EventType.RISK_RAISED: "risk raised",
    EventType.SAFEGUARDING_RAISED: "safeguarding concern",
    EventType.FOLLOW_UP_NEEDED: "follow-up needed",
    EventType.ALERT_ESCALATED: "nobody has acknowledged an alert",
    EventType.EARLY_WARNING_RAISED: "early warning",
    EventType.TAGS_CONFIRMED: "tags confirmed",
    EventType.RECORD_UPDATED: "risk record updated",
    EventType.SESSION_CLOSED: "session closed",
    EventType.SESSION_UPDATED: "session updated",
}


@dataclass(frozen=True)
class Notification:
    """Plain text, which each destination escapes for its own markup."""

    headline: str
    lines: list[str]
    url: str


def build_notification(event: Json, mapping: FieldMappingSettings) -> Notification:
    data = event["data"]
    headline = f"Wakeful: {_HEADLINES.get(event['type'], event['type'])}"
    values = {
        **mapping.constants,
        **mapping.map_fields(data),
        # After an outage, it may arrive hours late.
        "At": f"{datetime.fromisoformat(event['timestamp']):%Y-%m-%d %H:%M} UTC",
    }
    texts = {name: " ".join(format_value(value, ", ").split()) for name, value in values.items()}
    return Notification(
        f"TEST, no action needed. {headline}" if data["test"] else headline,
        [f"{name}: {text}" for name, text in texts.items() if text],
        data["console_url"],
    )
