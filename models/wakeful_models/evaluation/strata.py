"""Stratifies sessions by risk score, to draw a sample and to estimate rates from its labels."""

import numpy as np

from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.evaluation.results import Estimate

_BAND_EDGES = (0.05, 0.2, 0.4, 0.6, 0.8)
_Z_95 = 1.959964


def assign_bands(scores: Floats) -> Indices:
    return np.digitize(scores, _BAND_EDGES)


def draw_stratified_sample(bands: Indices, sample_size: int) -> list[int]:
    """Return up to `sample_size` shuffled indices, spread evenly over `bands`.

    Band 0 gets twice the share, as it has most sessions and so most of the uncertainty on misses.
    """
    rng = np.random.default_rng(0)
    ranks = np.zeros(len(bands))
    for band in np.unique(bands):
        members = np.flatnonzero(bands == band)
        ranks[rng.permutation(members)] = np.arange(len(members)) / (1 if band else 2)
    indices: list[int] = rng.permutation(np.argsort(ranks, kind="stable")[:sample_size]).tolist()
    return indices


def estimate_rate(
    is_event: Mask, is_observed: Mask, is_possible: Mask, strata: Indices
) -> Estimate:
    """Estimate events per 100 sessions from those where `is_observed`, with a 95% interval.

    Each stratum is weighted by its size, and must have an observed session. The strata's Wilson
    intervals are combined by variance estimate recovery (MOVER); unlike a bootstrap interval, the
    result is not empty when no event was observed. A stratum in which no session `is_possible`
    contributes exactly 0.
    """
    sizes = np.bincount(strata)
    is_used = np.bincount(strata, is_possible) > 0
    weights = sizes[is_used] / len(strata)
    counts = np.bincount(strata, is_observed)[is_used]
    rates = np.bincount(strata, is_event & is_observed)[is_used] / counts
    shrinkage = _Z_95**2 / counts
    centers = (rates + shrinkage / 2) / (1 + shrinkage)
    radii = np.sqrt(shrinkage * rates * (1 - rates) + shrinkage**2 / 4) / (1 + shrinkage)
    value = float(weights @ rates)
    low = value - float(np.linalg.norm(weights * (rates - centers + radii)))
    high = value + float(np.linalg.norm(weights * (centers + radii - rates)))
    value, low, high = (round(100 * float(np.clip(x, 0, 1)), 2) for x in (value, low, high))
    return Estimate(value=value, low=low, high=high)
