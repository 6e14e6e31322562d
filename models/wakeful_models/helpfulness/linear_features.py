"""Linear projections of the encoder's vectors and of the counselor's character n-grams.

These are not in the paper. Each is an additional cue, so SHAP reports its contribution.
"""

from dataclasses import dataclass

import numpy as np

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.heads.linear import compute_bucket_value
from wakeful_models.helpfulness.cues import Cue
from wakeful_models.helpfulness.speech import Exchange
from wakeful_models.text.ngrams import hash_ngrams

LINEAR_FEATURES = (
    Cue("seeker", "meaning", "meaning"),
    Cue("counselor", "meaning", "meaning"),
    Cue("counselor", "wording", "wording"),
)
# Longer text saturates the hash buckets, and training keeps every session's in memory.
_WORDING_CHARS = 8_000


def compute_wording_buckets(exchange: Exchange) -> Indices:
    return hash_ngrams(exchange.counselor.folded[:_WORDING_CHARS])


@dataclass(frozen=True)
class LinearFeatureModel:
    meaning: Floats
    """A row of weights for each speaker."""
    wording: Indices
    """N-gram weights quantised to int8, to keep the starter small."""
    wording_scale: Floats

    def extract_features(self, exchange: Exchange) -> Floats:
        """Return a value for each of `LINEAR_FEATURES`."""
        meanings = (self.meaning * np.array([side.vector for side in exchange.sides])).sum(axis=1)
        buckets = compute_wording_buckets(exchange)
        wording = self.wording[buckets].sum() * compute_bucket_value(buckets) * self.wording_scale
        return np.concatenate([meanings, wording], dtype=np.float32)
