"""The web chat's settings, and the page and scripts that it serves."""

import html
import re
from dataclasses import dataclass, field
from importlib.resources import files
from string import Template

from wakeful_rasa.settings import SettingsError, validate_url

_SITE = re.compile(r"https?://[A-Za-z0-9*.-]+(:[0-9]+|:\*)?/?")
_WORDING = {
    "title": "Chat with us",
    "notice": "If a life is in danger now, call your emergency number.",
    "prompt": "Your message",
    "send": "Send",
    "hide": "Hide",
    "exit": "Quick exit",
    "exit_hint": "To erase this chat and leave at once, press Esc twice.",
    "end": "End chat",
    "confirm_end": "End and erase?",
    "ended": "This chat has ended, and is erased from this device.",
    "offline": "No connection. Your messages will be sent when it is back.",
    "sending": "Sending…",
    "you": "You",
    "bot": "Automatic reply",
    "counselor": "Counselor",
}
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}


@dataclass(frozen=True)
class WebSettings:
    sites: tuple[str, ...] = ()
    language: str = "en"
    wording: dict[str, str] = field(default_factory=dict)
    exit_url: str = "https://www.wikipedia.org/"
    away_seconds: int = 60
    sessions_per_minute: int = 120
    messages_per_minute: int = 300

    def __post_init__(self) -> None:
        validate_url("exit_url", self.exit_url)
        if not all(map(_SITE.fullmatch, self.sites)):
            raise SettingsError("sites must list only origins. Write https://helpline.example.")
        if unknown := set(self.wording) - set(_WORDING):
            raise SettingsError(f"wording has no {min(unknown)}. Use only: {', '.join(_WORDING)}.")

    @property
    def headers(self) -> dict[str, str]:
        ancestors = " ".join(["'self'", *(site.rstrip("/") for site in self.sites)])
        return {
            "Content-Security-Policy": f"default-src 'self'; frame-ancestors {ancestors}",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-cache",
        }


def load_static_files(settings: WebSettings) -> dict[str, tuple[str, str]]:
    """Map each file's URL name to its text and content type."""
    directory, served = files("wakeful_rasa.channels") / "static", {}
    for name in ("chat.html", "chat.js", "chat.css", "widget.js"):
        text, suffix = (directory / name).read_text("utf-8"), name.rpartition(".")[2]
        if suffix == "html":
            wording = {**_WORDING, **settings.wording, "language": settings.language}
            wording["exit_url"] = settings.exit_url
            text = Template(text).substitute({k: html.escape(v) for k, v in wording.items()})
        elif suffix == "js":
            # One request and no globals, since widget.js runs in the helpline's own page.
            shared = (directory / "visit.js").read_text("utf-8")
            text = f'(() => {{\n"use strict";\n{shared}\n{text}}})();\n'
        served[name.removesuffix(".html")] = text, f"{_TYPES[suffix]}; charset=utf-8"
    return served
