"""An item of `console.saved_replies`."""

from typing import Annotated

from pydantic import Field, StringConstraints

from wakeful.settings.base import SettingsModel

MAX_REPLY_CHARS = 16_000


class SavedReply(SettingsModel):
    title: Annotated[str, Field(min_length=1, max_length=80)]
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_REPLY_CHARS)
    ]
    template: Annotated[str, Field(max_length=255)] = ""
    """The approved WhatsApp template with this text, sent once the 24-hour window has closed."""
