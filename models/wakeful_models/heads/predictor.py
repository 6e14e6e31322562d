"""The interface of the optional session-level models. `pipeline.predictors` registers them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from pydantic import BaseModel

from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features
from wakeful_models.text.chinese import Segmenter


@dataclass(frozen=True)
class Unavailable:
    """Returned instead of a prediction. `reason` is shown to users."""

    reason: str


@dataclass(frozen=True)
class SessionContext:
    segmenter: Segmenter
    turns: Sequence[EncodedTurn] = ()
    """Empty while the session is open."""
    language: str | None = None


class PredictorMetadata(Protocol):
    encoder: str
    """The fingerprint of the encoder that the predictor was trained on."""


class Predictor[State, Prediction: BaseModel](Protocol):
    """`State` is stored between turns. It is None for a stateless predictor."""

    @property
    def metadata(self) -> PredictorMetadata: ...

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Load the predictor from its bundle `directory`. Raise WakefulError if it is invalid."""

    def update_state(
        self, state: State, turn: EncodedTurn, features: Features, segmenter: Segmenter
    ) -> None:
        """Update `state` in place, in constant time, with a readable `turn` of any role."""

    def predict(self, state: State, context: SessionContext) -> Prediction | Unavailable:
        """Return the prediction for the turns added to `state` so far."""
