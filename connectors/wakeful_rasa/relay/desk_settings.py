"""The hand-off's settings, from the DeskChannel block of credentials.yml."""

from base64 import b64decode
from dataclasses import dataclass, field

from wakeful_rasa.settings import SettingsError, validate_secret, validate_url

_MIN_SECRET_LENGTH = 24


@dataclass(frozen=True)
class DeskSettings:
    """With `url`, `token` and `secret` the desk is external. Without them it is the console."""

    fallback_text: str
    closing_text: str = ""
    url: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    secret: str = field(default="", repr=False)
    imminent_intent: str = "imminent_risk"
    goodbye_intents: tuple[str, ...] = ("goodbye",)
    risk_wait_seconds: int = 2

    @property
    def is_console(self) -> bool:
        return not (self.url or self.token or self.secret)

    def __post_init__(self) -> None:
        if self.is_console:
            if not self.closing_text:
                raise SettingsError(
                    "closing_text is missing. Add what a seeker is told when a counselor closes "
                    "the chat or, for a desk other than the console, url, token and secret."
                )
            return
        validate_url("url", self.url)
        validate_secret("token", self.token)
        remedy = "`wakeful secrets` makes one."
        if len(self.token) < _MIN_SECRET_LENGTH:
            raise SettingsError(f"token is under {_MIN_SECRET_LENGTH} characters. {remedy}")
        try:
            key = b64decode(self.secret.removeprefix("whsec_"), validate=True)
        except ValueError:
            key = b""
        if len(key) < _MIN_SECRET_LENGTH:
            raise SettingsError(f"secret is not whsec_ and then base64. {remedy}")
