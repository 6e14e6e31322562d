"""The `console` and `privacy` sections of the settings."""

from typing import Annotated, Literal

from pydantic import Field, HttpUrl

from wakeful.settings.base import Seconds, SettingsModel
from wakeful.settings.saved_replies import SavedReply
from wakeful_models.core.records import AS_KEYWORD


class ConsoleSettings(SettingsModel):
    mode: Annotated[Literal["live", "shadow"], AS_KEYWORD] = "live"
    blind_share: Annotated[float, Field(ge=0, le=1)] = 0
    escalate_seconds: Seconds = 120
    waiting_seconds: Seconds = 180
    silent_seconds: Seconds = 300
    follow_up_seconds: Seconds = 86_400
    imminent_follow_up_seconds: Seconds = 3_600
    embed_in: tuple[HttpUrl, ...] = ()
    saved_replies: tuple[SavedReply, ...] = ()


class PrivacySettings(SettingsModel):
    retention_days: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 90
    keep_for_training: bool = False

    @property
    def statement(self) -> str:
        copy = "A scrubbed copy is kept" if self.keep_for_training else "No copy is kept"
        return (
            f"A session's text is deleted {self.retention_days:g} days after it closes "
            f"(privacy.retention_days). {copy} for training."
        )
