"""Extracts the features of a window of messages, for both training and inference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.early_warning.blocks import BLOCK_MESSAGES
from wakeful_models.early_warning.network import WordNetwork, build_block, compute_s_score
from wakeful_models.heads.linear import Features, Head, compute_span_lengths

MIN_KNOWN_WORD_COUNT = 10
# Text in another language matches a few of the network's words by chance.
_LEAST_KNOWN_SHARE = 1 / 3

HEAD_COLUMNS = ("precursor", "risk")
NETWORK_FEATURE_NAMES = ("s_score", "s_contrast")
FEATURE_NAMES = (*NETWORK_FEATURE_NAMES, *HEAD_COLUMNS)


class Message(BaseModel):
    words: list[int]
    word_count: int
    """Unknown words included."""
    precursor: float
    risk: float


def build_scorable_block(word_ids: Sequence[Sequence[int]], word_count: int) -> Indices | None:
    """Return a window's distinct word IDs, or None if too few words are in the vocabulary."""
    block = build_block(word_ids)
    has_coverage = sum(map(len, word_ids)) >= _LEAST_KNOWN_SHARE * word_count
    return block if has_coverage and len(block) >= MIN_KNOWN_WORD_COUNT else None


def extract_message_features(window: Sequence[Message]) -> Floats:
    # Negative messages average 0, so dividing by the full size shrinks a partial window's score.
    precursor = sum(message.precursor for message in window) / BLOCK_MESSAGES
    return np.array([precursor, max(message.risk for message in window)])


@dataclass(frozen=True)
class FeatureExtractor:
    network: WordNetwork
    to_disclosures: Floats
    """`compute_word_distances` to the disclosure blocks."""
    to_others: Floats
    head: Head

    def read_message(self, words: Sequence[str], features: Features) -> Message:
        precursor, risk = self.head.compute_logits(features).T
        lengths = compute_span_lengths(features.spans)
        return Message(
            words=self.network.lookup_words(words),
            word_count=len(words),
            precursor=round(float(precursor @ lengths / lengths.sum()), 4),
            risk=round(float(risk.max()), 4),
        )

    def extract_features(self, window: Sequence[Message]) -> Floats | None:
        """Return features in `FEATURE_NAMES` order, or None if the window cannot be scored."""
        block = build_scorable_block([m.words for m in window], sum(m.word_count for m in window))
        if block is None:
            return None
        # The s-score against disclosure blocks less that against the others: the spread cancels.
        contrast = (self.to_disclosures[block] - self.to_others[block]).mean()
        closeness = compute_s_score(self.network, self.to_disclosures, block)
        return np.array([closeness, contrast, *extract_message_features(window)])
