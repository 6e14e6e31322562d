"""The predictor registry."""

from typing import Any

from pydantic import BaseModel, Field

from wakeful_models.early_warning.model import EarlyWarningModel, WarningState
from wakeful_models.heads.predictor import Predictor
from wakeful_models.helpfulness.model import HelpfulnessModel
from wakeful_models.outcome.model import OutcomeModel, OutcomeState

PREDICTOR_TYPES: dict[str, type[Predictor[Any, BaseModel]]] = {
    "outcome": OutcomeModel,
    "early_warning": EarlyWarningModel,
    "helpfulness": HelpfulnessModel,
}
"""Each key names a bundle directory and a result field. The bundle version depends on the order."""


class PredictorStates(BaseModel):
    """One field for each stateful predictor, named by its key in PREDICTOR_TYPES."""

    outcome: OutcomeState = Field(default_factory=OutcomeState)
    early_warning: WarningState = Field(default_factory=WarningState)
