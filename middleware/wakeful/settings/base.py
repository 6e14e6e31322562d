"""The base model and field types of all settings sections."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Threshold = Annotated[float, Field(gt=0, lt=1)]


class SettingsModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
