"""The `crm` section of the settings."""

import base64
import binascii
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    model_validator,
)

from wakeful.settings.field_mapping import DeliverySettings, Events, FieldMappingSettings
from wakeful.settings.listeners import ChatwootAccount
from wakeful.settings.secrets import Secret
from wakeful_policies.alerts import EventType

MAIN_DESTINATION = "crm"
"""The name of the destination defined by `crm.url`."""

_ALERT_EVENTS = (EventType.RISK_RAISED, EventType.SAFEGUARDING_RAISED, EventType.FOLLOW_UP_NEEDED)
_RECORD_EVENTS = (
    *_ALERT_EVENTS,
    EventType.SESSION_CLOSED,
    EventType.SESSION_UPDATED,
    EventType.TAGS_CONFIRMED,
    EventType.RECORD_UPDATED,
)
_CHAT_FIELDS = {"Risk": "risk.level", "Reason": "reasons", "Case": "external_ref"}
_NOTE_FIELDS = {
    "Risk": "risk.level",
    "Reason": "reasons",
    "Earlier risk": "prior_risk",
    "Suggested tags": "suggested_tags",
    "Confirmed tags": "confirmed_tags",
}


def _validate_webhook_secret(secret: SecretStr) -> SecretStr:
    encoded = secret.get_secret_value().removeprefix("whsec_").rstrip("=")
    try:
        is_valid = bool(base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True))
    except binascii.Error, ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError("It must be whsec_ followed by base64. `wakeful secrets` makes one")
    return secret


def _validate_secret_url(secret: SecretStr) -> SecretStr:
    return SecretStr(str(HttpUrl(secret.get_secret_value())))


def _validate_label(label: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]+", label) or label != label.lower():
        raise ValueError("Use two or more small letters, digits, - or _, as Chatwoot's labels do")
    return label


_WebhookSecret = Annotated[Secret, AfterValidator(_validate_webhook_secret)]
_ApiName = Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")]
_NonEmptyFields = Annotated[dict[str, str], Field(min_length=1)]


class WebhookSettings(FieldMappingSettings):
    kind: Literal["webhook"] = "webhook"
    url: HttpUrl
    secret: _WebhookSecret


class _RecordSettings(FieldMappingSettings):
    url: HttpUrl
    session_field: str
    events: Events = _RECORD_EVENTS
    fields: _NonEmptyFields

    @model_validator(mode="after")
    def _validate_key_fields(self) -> Self:
        for name in (*self.fields, *self.constants):
            if name.lower() in {"id", self.session_field.lower()}:
                raise ValueError(f"{name} identifies the record, and cannot be mapped. Remove it")
        return self


class SalesforceSettings(_RecordSettings):
    kind: Literal["salesforce"]
    client_id: Secret
    client_secret: Secret
    object: _ApiName
    session_field: _ApiName
    api_version: Annotated[str, Field(pattern=r"^\d+\.0$")] = "62.0"
    assign_on_create: bool = False


class CiviCrmSettings(_RecordSettings):
    kind: Literal["civicrm"]
    api_key: Secret
    site_key: Secret | None = None
    api_path: Annotated[str, Field(pattern=r"^/")] = "/civicrm/ajax/api4"
    # CiviCRM cannot match on a field with a suffix, such as `:name`.
    session_field: Annotated[str, Field(pattern=r"^\w+(\.\w+)?$")]


class _NotificationSettings(FieldMappingSettings):
    @model_validator(mode="after")
    def _reject_private_fields(self) -> Self:
        if self.enabled_includes:
            raise ValueError(f"{self.enabled_includes[0]} is not for rooms or notes. Remove it")
        return self


class ChatwootSettings(_NotificationSettings, ChatwootAccount):
    kind: Literal["chatwoot"]
    events: Events = (*_ALERT_EVENTS, EventType.SESSION_CLOSED)
    fields: dict[str, str] = _NOTE_FIELDS
    labels: dict[str, Annotated[str, AfterValidator(_validate_label)]] = Field(default_factory=dict)
    """Keyed by risk level or tag."""
    urgent_from: Literal["elevated", "imminent"] | None = None
    notes_on_api_inboxes: bool = False
    test_conversation: Annotated[int, Field(gt=0)] | None = None


class ChatWebhookSettings(_NotificationSettings):
    kind: Literal["slack", "teams"]
    # The URL is a credential: it allows posting to the channel.
    url: Annotated[Secret, AfterValidator(_validate_secret_url)]
    events: Events = (EventType.ALERT_ESCALATED,)
    fields: dict[str, str] = _CHAT_FIELDS
    test_interval_days: Annotated[float, Field(ge=0, le=60)] | None = None
    """0 sends no test alerts. The default is 7 for Teams and 0 for Slack."""

    @property
    def test_interval_seconds(self) -> float:
        default_days = 7 if self.kind == "teams" else 0
        return 86_400 * (
            default_days if self.test_interval_days is None else self.test_interval_days
        )


DestinationSettings = (
    WebhookSettings | SalesforceSettings | CiviCrmSettings | ChatwootSettings | ChatWebhookSettings
)
_SETTINGS_TYPES: dict[str, type[FieldMappingSettings]] = {
    "webhook": WebhookSettings,
    "salesforce": SalesforceSettings,
    "civicrm": CiviCrmSettings,
    "chatwoot": ChatwootSettings,
    "slack": ChatWebhookSettings,
    "teams": ChatWebhookSettings,
}


def _parse_destination(values: Any) -> Any:
    # A discriminated union would insert the kind into the key path of each error.
    if isinstance(values, FieldMappingSettings):
        return values
    settings_type = (
        _SETTINGS_TYPES.get(str(values.get("kind"))) if isinstance(values, dict) else None
    )
    if settings_type is None:
        raise ValueError(f"It needs a `kind`, one of: {', '.join(_SETTINGS_TYPES)}")
    return settings_type.model_validate(values)


_AnyDestination = Annotated[DestinationSettings, BeforeValidator(_parse_destination)]


class CrmSettings(DeliverySettings):
    url: HttpUrl | None = None
    secret: _WebhookSecret | None = None
    destinations: dict[str, _AnyDestination] = Field(default_factory=dict)

    @property
    def all_destinations(self) -> dict[str, DestinationSettings]:
        if not self.url:
            return self.destinations
        main_webhook = WebhookSettings(**self.model_dump(exclude={"destinations"}))
        return {MAIN_DESTINATION: main_webhook, **self.destinations}

    @model_validator(mode="after")
    def _validate_destinations(self) -> Self:
        if self.url and not self.secret:
            raise ValueError("A url needs a secret. Set WAKEFUL_CRM_SECRET; see `wakeful secrets`")
        if any(
            name == MAIN_DESTINATION or not re.fullmatch(r"[\w-]{1,40}", name)
            for name in self.destinations
        ):
            raise ValueError(
                "Name each destination with up to 40 letters, digits, - or _, and not "
                f"`{MAIN_DESTINATION}`, which stands for crm.url"
            )
        return self
