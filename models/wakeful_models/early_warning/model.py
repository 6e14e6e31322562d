"""Scores a seeker's latest ten messages, in constant time a turn.

The s-score is that of the early-warning paper, on its word affinity network. We read a sliding
window where the paper reads fixed blocks, and add what the messages' vectors say.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from wakeful_models.core.arrays import sigmoid
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.metadata import METADATA_FILE, Metadata
from wakeful_models.core.records import Role
from wakeful_models.early_warning.blocks import BLOCK_MESSAGES
from wakeful_models.early_warning.features import (
    FEATURE_NAMES,
    HEAD_COLUMNS,
    FeatureExtractor,
    Message,
    build_scorable_block,
)
from wakeful_models.early_warning.network import WordNetwork
from wakeful_models.early_warning.words import extract_words
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features, Head
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.folding import is_blank

TOO_FEW_WORDS = "The seeker's latest messages hold too few words that the model knows."


class WarningState(BaseModel):
    """The sliding window. Its word IDs are valid only for the bundle that wrote them."""

    messages: list[Message] = Field(default_factory=list)


class EarlyWarning(BaseModel):
    score: float = Field(
        ge=0, le=1, description="Higher means that a disclosure is more likely. Not a probability."
    )
    raised: bool = Field(description="The seeker may disclose soon. This is not a risk alert.")


class WarningMetadata(Metadata):
    encoder: str
    """The fingerprint of the encoder that the head was trained on."""
    off_reason: str | None = None
    """If set, the model is disabled, returns this reason and has no weights files."""
    threshold: FiniteFloat = 1
    weights: tuple[FiniteFloat, ...] = ()
    """One for each of `FEATURE_NAMES`."""
    bias: FiniteFloat = 0
    disclosure_words: tuple[int, ...] = ()
    to_disclosures: tuple[FiniteFloat, ...] = ()
    to_others: tuple[FiniteFloat, ...] = ()


@dataclass(frozen=True)
class EarlyWarningModel:
    metadata: WarningMetadata
    extractor: FeatureExtractor | None = None
    """None if the model is disabled."""

    @classmethod
    def from_components(cls, metadata: WarningMetadata, network: WordNetwork, head: Head) -> Self:
        distances = np.array(metadata.to_disclosures), np.array(metadata.to_others)
        return cls(metadata, FeatureExtractor(network, *distances, head))

    @classmethod
    def create_disabled(cls, encoder: str, reason: str) -> Self:
        return cls(WarningMetadata(encoder=encoder, off_reason=reason))

    def update_state(
        self, state: WarningState, turn: EncodedTurn, features: Features, segmenter: Segmenter
    ) -> None:
        if turn.role == Role.SEEKER:
            self.add_message(state, turn.text, features, segmenter)

    def add_message(
        self, state: WarningState, text: str, features: Features, segmenter: Segmenter
    ) -> None:
        if self.extractor and features.spans and not is_blank(text):
            state.messages.append(
                self.extractor.read_message(extract_words(text, segmenter), features)
            )
            del state.messages[:-BLOCK_MESSAGES]

    def predict(self, state: WarningState, context: SessionContext) -> EarlyWarning | Unavailable:
        features = self.extractor.extract_features(state.messages) if self.extractor else None
        if features is None:
            return Unavailable(self.metadata.off_reason or TOO_FEW_WORDS)
        score = float(sigmoid(features @ np.array(self.metadata.weights) + self.metadata.bias))
        # The threshold is fitted on full blocks; half of all partial windows would exceed it.
        raised = score >= self.metadata.threshold and len(state.messages) == BLOCK_MESSAGES
        return EarlyWarning(score=round(score, 4), raised=raised)

    def find_paths(self, seeker_texts: Sequence[str], segmenter: Segmenter) -> list[list[str]]:
        """Return paths from the window's words to disclosure words; [] if it has no score."""
        if not self.extractor:
            return []
        # Imported lazily, to keep SciPy's graph routines out of service start-up.
        from wakeful_models.early_warning.paths import find_shortest_paths

        network, targets = self.extractor.network, self.metadata.disclosure_words
        window = [text for text in seeker_texts if not is_blank(text)][-BLOCK_MESSAGES:]
        words = [extract_words(text, segmenter) for text in window]
        block = build_scorable_block(
            [network.lookup_words(tokens) for tokens in words], sum(map(len, words))
        )
        if block is None:
            return []
        return find_shortest_paths(network, np.setdiff1d(block, targets), targets)

    def save(self, directory: Path) -> None:
        self.metadata.write(directory)
        if self.extractor:
            self.extractor.network.save(directory)
            self.extractor.head.save(directory)

    @classmethod
    def load(cls, directory: Path) -> Self:
        metadata = WarningMetadata.read(directory)
        if metadata.off_reason:
            return cls(metadata)
        network, targets = WordNetwork.load(directory), set(metadata.disclosure_words)
        # Accessing `steps` fills its cache now instead of during the first turn.
        vocabulary_size = len(network.steps)
        sizes = len(metadata.weights), len(metadata.to_disclosures), len(metadata.to_others)
        if (
            sizes != (len(FEATURE_NAMES), vocabulary_size, vocabulary_size)
            or not targets
            or targets - set(range(vocabulary_size))
        ):
            raise WakefulError(
                f"{directory / METADATA_FILE} does not fit its word network. Retrain the bundle."
            )
        return cls.from_components(metadata, network, Head.load(directory, len(HEAD_COLUMNS)))
