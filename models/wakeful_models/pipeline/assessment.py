"""The models' state for one session. It is stored as JSON: do not rename its fields."""

from collections import Counter

from pydantic import Field

from wakeful_models.pipeline.predictors import PredictorStates
from wakeful_models.risk.session import SessionRisk
from wakeful_models.tags.model import TagTotals


class Assessment(PredictorStates):
    risk: SessionRisk = Field(default_factory=SessionRisk)
    tags: TagTotals = Field(default_factory=TagTotals)
    language_chars: Counter[str] = Field(default_factory=Counter)
    turn_count: int = 0
    seeker_turn_count: int = 0
    unassessed_count: int = 0
    awaiting_seeker: bool = False
    """True if a counselor has written since the seeker's last turn."""
    seeker_replied: bool = False
    last_fragment: str = ""
