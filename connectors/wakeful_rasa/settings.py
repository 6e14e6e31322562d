"""The plugin's settings, from blocks of Rasa's endpoints.yml and credentials.yml."""

import os
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, TypeVar, get_origin

import httpx

_ENVIRONMENT = {
    "url": "WAKEFUL_URL",
    "token": "WAKEFUL_API_TOKEN",
    "spool": "WAKEFUL_SPOOL",
    "conversation_key": "WAKEFUL_CONVERSATION_KEY",
}

T = TypeVar("T")


class SettingsError(ValueError):
    """Not an ImportError or AttributeError, on which Rasa starts without the plugin."""


def parse_settings(settings_class: type[T], block: Any, location: str, **overrides: str) -> T:
    """Build `settings_class` from `block`, prefixing `location` to any SettingsError."""
    definitions = {definition.name: definition for definition in fields(settings_class)}  # type: ignore[arg-type]
    try:
        if not isinstance(block or {}, dict):
            raise SettingsError(
                f"this is not a mapping. Give it the keys {', '.join(definitions)}."
            )
        values = {k: v for k, v in {**(block or {}), **overrides}.items() if v not in (None, "")}
        if unknown := [name for name in values if name not in definitions]:
            raise SettingsError(
                f"{unknown[0]} is an unknown key. Use only: {', '.join(definitions)}."
            )
        for name, definition in definitions.items():
            if (
                name not in values
                and definition.default is MISSING
                and definition.default_factory is MISSING
            ):
                raise SettingsError(f"{name} is missing, and has no default. Add it.")
        return settings_class(
            **{name: _convert_value(name, definitions[name].type, v) for name, v in values.items()}
        )
    except SettingsError as error:
        raise SettingsError(f"{location}: {error}") from None


def _convert_value(name: str, value_type: Any, value: Any) -> Any:
    if value_type is int:
        if not str(value).isdecimal() or int(value) == 0:
            raise SettingsError(f"{name} is not a positive integer. Use one, such as 60.")
        return int(value)
    if get_origin(value_type) is tuple:
        if not isinstance(value, list):
            raise SettingsError(f"{name} is not a list. Write it like [one, two].")
        return tuple(_convert_value(name, str, item) for item in value)
    if get_origin(value_type) is dict:
        if not isinstance(value, dict):
            raise SettingsError(f"{name} is not a mapping. Write it like {{key: text}}.")
        return {str(key): _convert_value(name, str, item) for key, item in value.items()}
    if type(value) not in (str, int):
        raise SettingsError(f"{name} is not text. Put it in quotes.")
    # Rasa does not expand a quoted variable, so its name would become the secret.
    if str(value).startswith("${"):
        raise SettingsError(f"{name} holds a variable's name. Remove the quotes around it.")
    return str(value).strip()


def validate_url(name: str, value: str) -> None:
    try:
        url = httpx.URL(value)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in {"http", "https"} or not url.host:
        raise SettingsError(f"{name} is not a URL. Use one like https://helpline.example/path.")


def validate_secret(name: str, value: str, remedy: str = "Copy it again.") -> None:
    if not value or not (value.isascii() and value.isprintable()):
        raise SettingsError(f"{name} is empty or not printable ASCII. {remedy}")


@dataclass(frozen=True)
class PluginSettings:
    url: str = "http://127.0.0.1:8000"
    token: str = field(default="", repr=False)
    spool: str = "wakeful-spool"
    conversation_key: str = field(default="", repr=False)
    external_ref_slot: str = "external_ref"
    counselor_mark: str = "counselor"

    def __post_init__(self) -> None:
        validate_secret("token", self.token, "Set WAKEFUL_API_TOKEN.")
        validate_url("url", self.url)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}


def load_settings(block: Any, section: str = "tracker_store") -> PluginSettings:
    """Parse `block`. Environment variables override its keys."""
    values = {name: os.environ.get(variable, "").strip() for name, variable in _ENVIRONMENT.items()}
    overrides = {name: value for name, value in values.items() if value}
    return parse_settings(PluginSettings, block, f"endpoints.yml: {section}.wakeful", **overrides)
