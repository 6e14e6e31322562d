"""The parameters of a session search, for the History page and `GET /v1/sessions`."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints, model_validator

from wakeful_models.core.records import AS_KEYWORD, RiskLevel

_Term = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=255, pattern=r"^[^\x00]*$")
]
_DAY_SECONDS = 86_400


class SessionSearch(BaseModel):
    """Every parameter that is given must match."""

    q: _Term = Field("", description="A whole conversation id, `external_ref` or session id.")
    first_day: date | None = Field(None, alias="from", description="Opened on or after this day.")
    last_day: date | None = Field(None, alias="to", description="Opened on or before this day.")
    utc_offset_minutes: int = Field(0, ge=-1_440, le=1_440, description="The zone of both days.")
    owner: _Term = Field("", description="The result's `counselor`.")
    level: Annotated[RiskLevel, AS_KEYWORD] | None = None
    tag: _Term = Field("", description="A confirmed tag or, until confirmation, a suggested one.")
    channel: _Term = ""
    cursor: str = Field(
        "",
        pattern=r"^(-?[0-9]{1,12}(\.[0-9]{1,30})?_[0-9a-zA-Z-]{1,36})?$",
        description="The previous page's `next_cursor`.",
    )
    limit: int = Field(40, ge=1, le=200)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_values(cls, values: Any) -> Any:
        # An HTML form sends an empty string for each unused field.
        return {name: value for name, value in dict(values).items() if value != ""}

    @property
    def opened_from(self) -> float | None:
        return self._get_midnight(self.first_day) if self.first_day else None

    @property
    def opened_before(self) -> float | None:
        return self._get_midnight(self.last_day) + _DAY_SECONDS if self.last_day else None

    def _get_midnight(self, day: date) -> float:
        return datetime.combine(day, time(), UTC).timestamp() - self.utc_offset_minutes * 60
