"""Predicts whether a session leaves the seeker better off.

After "The Most Effective Interventions for Classification Model Development to Predict Chat
Outcomes" (113 Suicide Prevention): message vectors, then weighted averages masked by participant.
We add heads that favour recent messages, character n-grams, length and timing, and calibration.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from wakeful_models.core.arrays import sigmoid
from wakeful_models.core.metadata import Metadata
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.outcome.flow import Flow
from wakeful_models.outcome.influence import Influence, find_influences
from wakeful_models.outcome.message import Message, read_messages
from wakeful_models.outcome.weights import Weights
from wakeful_models.text.chinese import Segmenter

MIN_STARTER_AUROC = 0.65


class Averages(BaseModel):
    """The running mean and total weight of each of one speaker's heads."""

    means: list[float] = Field(default_factory=list)
    masses: list[float] = Field(default_factory=list)


class OutcomeState(BaseModel):
    averages: tuple[Averages, Averages] = Field(default_factory=lambda: (Averages(), Averages()))
    flow: Flow = Field(default_factory=Flow)


class Outcome(BaseModel):
    improved_probability: float = Field(
        description="That the seeker would report less distress, if the session ended here."
    )
    starter: bool = Field(
        description="From the starter model, which learnt from model-written conversations."
    )


class OutcomeMetadata(Metadata):
    encoder: str
    """The fingerprint of the encoder that it was trained on."""
    improved_share: float = Field(gt=0, lt=1)
    """The fraction of training sessions labelled as improved."""
    starter: bool = False
    real_auroc: float | None = None
    """A starter's AUROC on held-out real conversations."""


@dataclass(frozen=True)
class OutcomeModel:
    metadata: OutcomeMetadata
    weights: Weights

    @classmethod
    def load(cls, directory: Path) -> Self:
        return cls(OutcomeMetadata.read(directory), Weights.load(directory))

    def save(self, directory: Path) -> None:
        self.metadata.write(directory)
        self.weights.save(directory)

    def update_state(
        self, state: OutcomeState, turn: EncodedTurn, features: Features, segmenter: Segmenter
    ) -> None:
        if message := Message.from_turn(turn.role, turn.text, turn.at, features):
            self._add_message(state, message)

    def predict(self, state: OutcomeState, context: SessionContext) -> Outcome | Unavailable:
        if reason := self._get_unavailable_reason(state):
            return Unavailable(reason)
        probability = float(sigmoid(np.array(self.compute_logit(state))))
        return Outcome(improved_probability=round(probability, 4), starter=self.metadata.starter)

    def find_influential_turns(self, turns: Sequence[EncodedTurn]) -> list[Influence]:
        """Return influential turns in order. This is O(turns): call it at close or on request."""
        messages = read_messages(turns)
        state = self.build_state(messages.values())
        if self._get_unavailable_reason(state):
            return []
        share = self.metadata.improved_share
        balanced_logit = self.compute_logit(state) - math.log(share / (1 - share))
        return find_influences(self.weights, messages, balanced_logit)

    def build_state(self, messages: Iterable[Message]) -> OutcomeState:
        state = OutcomeState()
        for message in messages:
            self._add_message(state, message)
        return state

    def compute_logit(self, state: OutcomeState) -> float:
        heads = sum(sum(averages.means) for averages in state.averages)
        return heads + self.weights.compute_flow_logit(state.flow.compute_features())

    def _add_message(self, state: OutcomeState, message: Message) -> None:
        averages, (exp_keys, values) = (
            state.averages[message.speaker],
            self.weights.project_message(message),
        )
        decayed_masses = self.weights.decays * np.array(averages.masses or 0.0)
        masses = decayed_masses + exp_keys
        means = (decayed_masses * np.array(averages.means or 0.0) + exp_keys * values) / masses
        averages.means, averages.masses = means.tolist(), masses.tolist()
        state.flow.add(message)

    def _get_unavailable_reason(self, state: OutcomeState) -> str | None:
        if self.metadata.starter and (self.metadata.real_auroc or 0) < MIN_STARTER_AUROC:
            return (
                f"The starter model has not reached AUROC {MIN_STARTER_AUROC} on real "
                "conversations. Train your own with `wakeful train outcome`."
            )
        if not state.flow.is_dialogue:
            return "It needs a readable message from both the seeker and a counselor."
        return None
