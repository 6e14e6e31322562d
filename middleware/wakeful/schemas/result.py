"""The result: one object for `wakeful analyze`, the routes and the CRM."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from wakeful_models.core.records import Priority, RiskLevel, SeekerStatus
from wakeful_models.early_warning.model import EarlyWarning
from wakeful_models.helpfulness.model import Helpfulness
from wakeful_models.outcome.model import Outcome
from wakeful_models.risk.session import Evidence
from wakeful_policies.departure import Departure
from wakeful_policies.tags import TagScore


class Risk(BaseModel):
    level: RiskLevel
    score: float = Field(description="The probability of at least `elevated`.")
    evidence: list[Evidence]


class Language(BaseModel):
    code: str | None
    status: Literal["supported", "unvalidated", "unknown"]


class Override(BaseModel):
    level: RiskLevel
    reason: str
    by: str
    at: datetime


class StoredOverride(Override):
    last_seen: int
    """The row id of the last turn that the counselor had seen."""
    dismissed_through: int = 0
    """The row id of the last turn whose safeguarding evidence is dismissed."""
    version: int = 1


class Confirmation(BaseModel):
    by: str
    tags: list[str]
    primary: list[str]
    version: int = 1


class SessionFacts(BaseModel):
    """Session metadata that needs no analysis."""

    id: str = Field(description="The conversation id.")
    session_id: str
    turn_count: int
    channel: str | None = None
    external_ref: str | None = None
    opened_at: datetime | None = None
    closed_at: datetime | None = None
    close_reason: Literal["request", "inactivity"] | None = None
    seeker_status: SeekerStatus | None = Field(
        default=None, description="Set while replies cannot reach the seeker."
    )
    counselor: str | None = Field(default=None, description="The session's owner.")
    prior_risk: RiskLevel | None = None
    override: Override | None = None
    confirmed_tags: list[str] | None = Field(
        default=None, description="Null until a counselor confirms."
    )
    primary_tags: list[str] = []


class Result(SessionFacts):
    status: Literal["open", "closed"]
    analyzed_count: int
    unassessed_count: int
    risk: Risk
    priority: Priority
    safeguarding: list[Evidence]
    tags: list[TagScore]
    language: Language
    departure: Departure | None
    follow_up: list[str] = Field(description="Why the closed session needs following up.")
    early_warning: EarlyWarning | None = None
    outcome: Outcome | None = None
    helpfulness: Helpfulness | None = None
    unavailable: dict[str, str] = Field({}, description="Why a prediction is null.")
    bundle: str = Field(description="The version of the models.")

    @property
    def suggested_tags(self) -> list[str]:
        return [tag.tag for tag in self.tags if tag.suggested]

    @property
    def current_tags(self) -> list[str]:
        return self.suggested_tags if self.confirmed_tags is None else self.confirmed_tags
