"""Rates how helpful a counselor's replies would be found. It is for coaching, never for ranking."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, model_validator

from wakeful_models.core.arrays import Floats
from wakeful_models.core.metadata import Metadata
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.helpfulness.categories import CATEGORIES
from wakeful_models.helpfulness.cues import TOPIC_KINDS, Cue, CueExtractor
from wakeful_models.helpfulness.lexicon import WordLists
from wakeful_models.helpfulness.linear_features import LINEAR_FEATURES
from wakeful_models.helpfulness.speech import Exchange
from wakeful_models.helpfulness.weights import Weights
from wakeful_models.text.chinese import Segmenter


class Helpfulness(BaseModel):
    score: float = Field(
        description="In the units of the model's labels: for the starter, readers' votes. "
        "Coaching material, never a ranking of counselors."
    )
    starter: bool = Field(
        description="From the starter model, which learnt from a public question-and-answer site."
    )
    caveat: str | None = Field(
        default=None, description="How this conversation is unlike those that the model learnt on."
    )


class HoldoutResult(BaseModel):
    """Spearman correlations on held-out real conversations."""

    model: float
    length_alone: float


class HelpfulnessMetadata(Metadata):
    encoder: str
    """The fingerprint of the encoder that it was trained on."""
    starter: bool = False
    trial: HoldoutResult | None = None
    regressor: str
    intercept: FiniteFloat
    label_range: tuple[FiniteFloat, FiniteFloat]
    covered_languages: list[str]
    learnt_languages: list[str]
    learnt_from_sessions: bool
    topics: dict[str, WordLists]
    word_lists: WordLists
    """Stored with the model, so that later edits to the shipped lists do not change its features.
    """

    @model_validator(mode="after")
    def _require_every_list(self) -> Self:
        if missing := {*CATEGORIES, *TOPIC_KINDS} - {*self.word_lists, *self.topics}:
            raise ValueError(f"the list {min(missing)} is missing")
        return self


@dataclass(frozen=True)
class HelpfulnessModel:
    metadata: HelpfulnessMetadata
    extractor: CueExtractor
    weights: Weights

    @classmethod
    def load(cls, directory: Path) -> Self:
        metadata = HelpfulnessMetadata.read(directory)
        extractor = CueExtractor(metadata.word_lists, metadata.topics)
        return cls(
            metadata, extractor, Weights.load(directory, len(extractor.cues) + len(LINEAR_FEATURES))
        )

    def save(self, directory: Path) -> None:
        self.metadata.write(directory)
        self.weights.save(directory)

    @property
    def cues(self) -> list[Cue]:
        return [*self.extractor.cues, *LINEAR_FEATURES]

    def update_state(
        self, state: None, turn: EncodedTurn, features: Features, segmenter: Segmenter
    ) -> None:
        """Helpfulness keeps no state: it is rated once, from the closed session's turns."""

    def predict(self, state: None, context: SessionContext) -> Helpfulness | Unavailable:
        if not context.turns:
            return Unavailable("It is rated from the turns of a closed session.")
        exchange = Exchange.from_turns(context.turns, context.segmenter)
        language = exchange.resolve_language(context.language)
        if reason := self.get_unavailable_reason(exchange, language):
            return Unavailable(reason)
        return self.rate_exchange(exchange, language)

    def get_unavailable_reason(self, exchange: Exchange, language: str | None) -> str | None:
        trial = self.metadata.trial
        if self.metadata.starter and not (trial and trial.model > trial.length_alone):
            return (
                "The starter model has not beaten length alone on real conversations. "
                "Train your own with `wakeful train helpfulness`."
            )
        return exchange.find_problem(language, self.metadata.covered_languages)

    def rate_exchange(self, exchange: Exchange, language: str | None) -> Helpfulness:
        return Helpfulness(
            score=round(self.compute_score(self.extract_features(exchange)), 4),
            starter=self.metadata.starter,
            caveat=self._build_caveat(exchange, language),
        )

    def extract_features(self, exchange: Exchange) -> Floats:
        """Return a value for each of `cues`."""
        return np.concatenate(
            [
                self.extractor.extract_cues(exchange),
                self.weights.linear_features.extract_features(exchange),
            ]
        )

    def compute_score(self, row: Floats) -> float:
        line, forest = self.weights.line, self.weights.forest
        minimum, maximum = self.metadata.label_range
        total = (
            self.metadata.intercept + float(line.compute_effects(row).sum()) + forest.predict(row)
        )
        return min(max(total, minimum), maximum)

    def _build_caveat(self, exchange: Exchange, language: str | None) -> str | None:
        gaps = []
        if language not in self.metadata.learnt_languages:
            gaps.append(f"in this language ({language})")
        if exchange.is_session != self.metadata.learnt_from_sessions:
            gaps.append("on whole sessions" if exchange.is_session else "on single replies")
        return f"The model was not trained {' or '.join(gaps)}." if gaps else None
