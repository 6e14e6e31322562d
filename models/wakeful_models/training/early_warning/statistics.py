"""The early-warning paper's two z-tests, and its choice of threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import norm
from sklearn.metrics import roc_curve

from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.early_warning.network import WordNetwork

MIN_USABLE_AUROC = 0.65

_DEGREE_BANDS = 50
_MIN_BAND_SIZE = 10


@dataclass(frozen=True)
class ZTest:
    """One-tailed: whether the mean of `observed` is below that of `reference`."""

    observed: Floats
    reference: Floats
    z: float

    @classmethod
    def from_samples(cls, observed: Floats, reference: Floats) -> Self:
        error = np.sqrt(sum(values.var(ddof=1) / len(values) for values in (observed, reference)))
        difference = observed.mean() - reference.mean()
        return cls(observed, reference, float(difference / max(error, 1e-9)))

    @property
    def p(self) -> float:
        return float(norm.cdf(self.z))

    def __str__(self) -> str:
        first, second = (
            f"{values.mean():.3f} (SD {values.std(ddof=1):.3f})"
            for values in (self.observed, self.reference)
        )
        p_text = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"
        return f"{first} against {second}; z = {self.z:.1f}, {p_text}"


def run_modularity_test(network: WordNetwork, blocks: Sequence[Indices]) -> ZTest:
    """Step 2: whether a block's words lie closer together than random words of like degree."""
    rng, vocabulary_size = np.random.default_rng(0), len(network.words)
    band_count = max(1, min(_DEGREE_BANDS, vocabulary_size // _MIN_BAND_SIZE))
    bands = np.array_split(np.argsort(network.degrees, kind="stable"), band_count)

    def sample_matched_words(block: Indices) -> Indices:
        replacements = np.empty(vocabulary_size, np.intp)
        for band in bands:
            replacements[band] = rng.permutation(band)
        return replacements[block]

    observed = np.array([network.compute_spread(block) for block in blocks])
    return ZTest.from_samples(
        observed,
        np.array([network.compute_spread(sample_matched_words(block)) for block in blocks]),
    )


def select_threshold(
    y_true: Mask, scores: Floats, weights: Floats, min_specificity: float
) -> float:
    """Step 4: the highest sensitivity plus specificity, halfway to the next score down."""
    false_rates, true_rates, thresholds = roc_curve(
        y_true, scores, sample_weight=weights, drop_intermediate=False
    )
    best = np.argmax(np.where(1 - false_rates >= min_specificity, true_rates - false_rates, -1))
    return float(np.clip([*thresholds, 0][best : best + 2], 0, 1).mean())
