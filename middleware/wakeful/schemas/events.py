"""The CRM event payload and its redaction."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, computed_field

from wakeful.schemas.result import Result
from wakeful.schemas.risk_record import RiskRecord
from wakeful_policies.alerts import Alert, EventType

TEST_SESSION_ID = "wakeful-test"

Json = dict[str, Any]

# The setting that enables each private field. `*` matches any parent path.
_PRIVATE_FIELDS = {
    "*.text": "include_text",
    "*.question": "include_text",
    "*.phrase": "include_text",
    "early_warning.paths": "include_text",
    "override.reason": "include_text",
    "id": "include_conversation_id",
    # A provider's message id can embed the phone number, as WhatsApp's does.
    "*.turn_id": "include_conversation_id",
}


class EventData(Result):
    """The session's result when the event was raised."""

    sequence: int = Field(description="Rises with each of the session's events.")
    reasons: list[str] = Field(description="Why an alert was raised.")
    record: RiskRecord | None = Field(description="What staff have recorded, if anything.")
    console_url: str = Field(description="The session's page in the console.")
    test: bool = Field(description="True only from `wakeful check`: there is no such seeker.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def suggested_tags(self) -> list[str]:
        return super().suggested_tags


class Event(BaseModel):
    """The body of a Standard Webhook from Wakeful."""

    type: EventType
    timestamp: datetime
    data: EventData


def build_event(
    alert: Alert,
    result: Result,
    sequence: int,
    now: float,
    public_url: str,
    test: bool,
    record: RiskRecord | None = None,
) -> Json:
    """Return the unredacted event. Pass it through `redact_event` before sending it."""
    page_path = "" if test else f"/sessions/{result.session_id}"
    data = EventData(
        **{**dict(result), **({"session_id": TEST_SESSION_ID} if test else {})},
        sequence=sequence,
        reasons=list(alert.reasons),
        record=record if record and (record.assessment or record.entries) else None,
        console_url=f"{public_url}/console{page_path}",
        test=test,
    )
    event = Event(type=alert.type, timestamp=datetime.fromtimestamp(now, UTC), data=data)
    return event.model_dump(mode="json")


@lru_cache(maxsize=1_024)
def get_required_setting(path: str) -> str | None:
    """Return the setting that enables the dotted `path` in `data`, or None if it is public."""
    return _PRIVATE_FIELDS.get(path) or _PRIVATE_FIELDS.get(f"*.{path.rpartition('.')[2]}")


def redact_event(event: Json, enabled_includes: Collection[str]) -> Json:
    """Return `event` without the private fields whose setting is not in `enabled_includes`."""
    allowed = {None, *enabled_includes}

    def redact_value(value: Any, prefix: str) -> Any:
        if isinstance(value, list):
            return [redact_value(item, prefix) for item in value]
        if not isinstance(value, dict):
            return value
        return {
            key: redact_value(item, f"{prefix}{key}.") if isinstance(item, list | dict) else item
            for key, item in value.items()
            if get_required_setting(prefix + key) in allowed
        }

    return {**event, "data": redact_value(event["data"], "")}
