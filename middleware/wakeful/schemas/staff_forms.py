"""Request bodies of staff actions, shared by the console's forms and the API."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from wakeful_models.core.records import AS_TEXT, RiskLevel

FreeText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000), AS_TEXT
]
OptionalText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000), AS_TEXT]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), AS_TEXT]
RowId = Annotated[int, Field(ge=0, lt=2**62)]
Tags = Annotated[list[Annotated[str, Field(max_length=255)]], Field(max_length=500)]
Answers = Annotated[
    list[Annotated[float, Field(allow_inf_nan=False)]], Field(min_length=1, max_length=100)
]


class Acknowledgement(BaseModel):
    last_alert: RowId = Field(description="The session's alerts up to this id are acknowledged.")


class OverrideForm(BaseModel):
    level: Literal[RiskLevel.NO_SIGNAL, RiskLevel.ELEVATED, RiskLevel.IMMINENT]
    reason: FreeText
    last_seen: RowId | None = Field(
        None, description="Row id of the last turn that the override covers."
    )
    last_alert: RowId | None = Field(None, description="The id of the last alert that was seen.")
    version: RowId | None = Field(None, description="The count of earlier overrides seen.")
    dismiss_safeguarding: bool = Field(False, description="The concerns so far are mistaken.")


class Transfer(BaseModel):
    to: Name = Field("", description="The new owner's account name. Empty means nobody.")
    seen_owner: Name = Field("", description="The owner that the actor saw. Empty means nobody.")
    note: OptionalText = ""


class HandOver(BaseModel):
    to: Name = ""
    note: FreeText
    sessions: Annotated[list[Name], Field(max_length=100)] = []


class FollowUp(BaseModel):
    done: FreeText
    version: RowId | None = Field(None, description="The count of `follow_up.needed` events seen.")


class FollowUpAttempt(FollowUp):
    retry_hours: Annotated[float, Field(gt=0, le=24 * 30)]


class TagChoice(BaseModel):
    tags: Tags = []
    primary: Tags = []
    version: RowId | None = Field(None, description="The count of earlier confirmations seen.")
    last_seen: RowId | None = Field(None, description="Row id of the last turn that was seen.")


class WarningFeedback(BaseModel):
    turn: Annotated[int, Field(ge=0, lt=2**31, description="Index of the last turn scored.")]
    useful: bool


class Survey(BaseModel):
    before: Answers | None = None
    after: Answers | None = None
