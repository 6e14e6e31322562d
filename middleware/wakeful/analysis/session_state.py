"""The state kept between session updates. Field names are JSON keys in `sessions.progress`."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from wakeful_models.pipeline.assessment import Assessment
from wakeful_policies.attention import PendingReply
from wakeful_policies.departure import Departure


class SessionAnalysisState(BaseModel):
    assessment: Assessment = Field(default_factory=Assessment)
    bundle: str | None = None
    last_turn: tuple[float, int] | None = None
    """The highest timestamp key so far. A turn that arrives with a lower one is out of order."""
    min_lags: dict[str, float] = {}
    """By role. A turn with a longer lag was delayed, and may be out of order on any clock."""
    has_disorder: bool = False
    reorder_at: float | None = None
    """When the session is next assessed in timestamp order."""
    reorder_allowed_at: float = 0
    reorder_turns_left: int = 0
    reorder_count: int = 0
    seconds_per_turn: float = 0
    """The CPU time that the models took for each turn of the last update."""
    has_late_message: bool = False
    delivery_revision: int = 0
    retry_at: float | None = None
    retry_count: int = 0
    departure: Departure | None = None
    raised: set[str] = set()
    owed: PendingReply | None = None
    override_at: datetime | None = None
    """The timestamp of the override that `assessment` includes."""
    overridden_turn_count: int = 0
    """The number of turns that the override covers."""
    confirmation_sent: str | None = None
    reported: str | None = None
    """The SHA-256 digest of the last closed result that was published."""

    @classmethod
    def from_json(cls, stored: str | None) -> Self:
        return cls.model_validate_json(stored) if stored else cls()
