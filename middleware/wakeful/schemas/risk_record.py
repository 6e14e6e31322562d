"""The risk record: what staff assessed and did in a session, and the forms that add to it."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from wakeful_policies.risk_record import ITEMS, ItemStatus

MAX_TEXT_LENGTH = 20_000


class ItemStatuses(BaseModel):
    thoughts: ItemStatus
    plan: ItemStatus
    means: ItemStatus
    timeframe: ItemStatus

    def to_dict(self) -> dict[str, ItemStatus]:
        return {item: getattr(self, item) for item in ITEMS}


class ConfirmedAssessment(ItemStatuses):
    by: str
    at: datetime


class RecordEntry(BaseModel):
    id: int
    kind: str = Field(description="A key of the `record_kinds` setting.")
    label: str
    text: str
    by: str
    at: datetime


class RiskRecord(BaseModel):
    assessment: ConfirmedAssessment | None = Field(description="Null until a counselor confirms.")
    entries: list[RecordEntry] = Field(description="Oldest first.")


class AssessmentForm(ItemStatuses):
    seen: str = Field(
        pattern=r"^[0-9]{1,18}-[0-9]{1,18}(-(disclosed|denied|asked|not_asked)){4}$",
        description="The record's `version` when the person began.",
    )


class EntryForm(BaseModel):
    kind: str = Field(max_length=40)
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_LENGTH)
    ]
    request_id: str = Field(
        pattern=r"^[\w.:-]{1,64}$", description="A repeat with the same ID and content is ignored."
    )
