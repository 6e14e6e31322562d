"""The `listeners` section of the settings."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, HttpUrl, model_validator

from wakeful.settings.base import SettingsModel
from wakeful.settings.secrets import Secret

_PositiveInt = Annotated[int, Field(gt=0)]
_Keywords = Annotated[
    frozenset[str], AfterValidator(lambda words: frozenset(word.strip().upper() for word in words))
]
_TWILIO_OPT_OUT_WORDS = frozenset(
    {"STOP", "STOPALL", "UNSUBSCRIBE", "END", "QUIT", "CANCEL", "REVOKE", "OPTOUT"}
)


class ChatwootAccount(SettingsModel):
    url: HttpUrl
    account_id: _PositiveInt
    api_token: Secret

    def format_external_ref(self, number: int) -> str:
        """Return the `external_ref` of the Chatwoot conversation `number`."""
        return f"chatwoot:{self.account_id}:{number}"

    def parse_conversation_number(self, external_ref: str) -> int | None:
        match = re.fullmatch(rf"chatwoot:{self.account_id}:([0-9]+)", external_ref)
        return int(match[1]) if match else None


class ChatwootListenerSettings(ChatwootAccount):
    secret: Secret | None = None
    url_secret: Secret | None = None
    """For versions before 4.12, which sign nothing."""
    inboxes: tuple[_PositiveInt, ...] = ()
    poll_seconds: Annotated[float, Field(ge=1, le=240)] = 15
    follow_contacts: bool = True
    opt_out_words: _Keywords = _TWILIO_OPT_OUT_WORDS

    @model_validator(mode="after")
    def _validate_secrets(self) -> Self:
        if bool(self.secret) == bool(self.url_secret):
            raise ValueError(
                "Give the webhook's `secret` or, for Chatwoot before 4.12, a `url_secret`, not both"
            )
        if self.url_secret and not re.fullmatch(r"[\w-]{24,}", self.url_secret.get_secret_value()):
            raise ValueError("url_secret needs 24 or more random letters, digits, - or _")
        return self


class TwilioListenerSettings(SettingsModel):
    account_sid: Annotated[str, Field(pattern=r"^AC[0-9a-fA-F]{32}$")]
    auth_token: Secret
    signing_key: Secret | None = None
    """Where a Webhook Rule signs with a shared key."""
    staff: Annotated[tuple[str, ...], Field(min_length=1)]
    bots: tuple[str, ...] = ()
    automatic_lines: tuple[str, ...] = ()
    """Translations of the hidden line that Aselo's widget sends as the visitor."""
    departure_lines: tuple[str, ...] = ("User left the conversation",)
    opt_out_words: _Keywords = _TWILIO_OPT_OUT_WORDS
    api_url: HttpUrl = HttpUrl("https://conversations.twilio.com")

    @model_validator(mode="after")
    def _validate_patterns(self) -> Self:
        if any(not pattern.strip("*? ") for pattern in (*self.staff, *self.bots)):
            raise ValueError("A pattern matches everyone, seekers too. Use one like *@example.org")
        return self


class ListenerSettings(SettingsModel):
    chatwoot: ChatwootListenerSettings | None = None
    twilio: TwilioListenerSettings | None = None
