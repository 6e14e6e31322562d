"""The `transcripts` section of the settings."""

from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from wakeful_models.core.records import AS_KEYWORD

MessageColumn = Literal[
    "conversation_id", "role", "text", "at", "date", "order", "disclosure", "phase", "attachment"
]
Label = Literal[
    "risk",
    "tags",
    "ending",
    "improved",
    "helpfulness",
    "feeling",
    "recommend",
    "before",
    "after",
    "channel",
    "language",
    "kind",
    "person",
]
DateOrder = Literal["day_first", "month_first", "year_first"]


def _wrap_in_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _validate_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("Unknown encoding. Use one such as utf-8, cp1252 or gb18030") from None
    return name


Headings = Annotated[list[str], BeforeValidator(_wrap_in_list)]
RoleName = Annotated[Literal["seeker", "counselor", "bot", "ignore"], AS_KEYWORD]


class Layout(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    columns: dict[Literal[MessageColumn, Label], Headings] = {}
    label_columns: dict[Literal["conversation_id", Label], Headings] = {}
    roles: dict[str, RoleName] = {}
    values: dict[Label, dict[str, str]] = {}
    date_order: Annotated[DateOrder | None, AS_KEYWORD] = None
    time_zone: ZoneInfo | None = None
    encoding: Annotated[str, AfterValidator(_validate_encoding)] = "utf-8"
    sheet: str | None = None
    counselor_mark: str = "counselor"
    """As in the Rasa plugin: the metadata key of a bot event that a counselor wrote."""
