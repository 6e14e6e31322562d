"""The `report` section of the settings."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from wakeful.settings.base import SettingsModel
from wakeful_models.core.records import AS_KEYWORD

SectionName = Literal[
    "people",
    "volume",
    "previous",
    "outcomes",
    "risk",
    "waits",
    "tags",
    "endings",
    "breakdown",
    "keywords",
    "messages",
    "helpfulness",
    "models",
]


class ReportSettings(SettingsModel):
    title: Annotated[str, Field(min_length=1, max_length=200)] = "Service report"
    logo: Path | None = None
    sections: list[Annotated[SectionName, AS_KEYWORD]] = Field(default_factory=list)
    """In page order. Empty selects every section that applies."""
    by: Annotated[list[str], Field(max_length=20)] = Field(default_factory=list)
    starter_plots: bool = False
