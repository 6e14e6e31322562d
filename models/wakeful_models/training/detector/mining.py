"""Selects one round's samples: the positives, and mostly those negatives that score high."""

import random
from collections.abc import Sequence

import torch

from wakeful_models.risk.inputs import InputBuilder
from wakeful_models.risk.signals import ALERTING_SIGNALS, DETECTOR_SIGNALS
from wakeful_models.training.detector.bags import build_batches, iter_bags
from wakeful_models.training.detector.samples import Sample
from wakeful_models.training.detector.stage import Stage
from wakeful_models.training.progress import track_progress

# The probability of selecting a negative that scores zero, by source.
_NEGATIVE_RATES = {
    "cssrs_posts": 1.0,
    "dialogues": 0.3,
    "psysuicide": 0.12,
    "labelled": 0.12,
    "tatoeba": 0.06,
    "sad": 0.04,
    "sentences": 0.03,
    "reddit": 0.02,
    "hkcancor": 0.015,
    "goemotions": 0.012,
}
_DEFAULT_NEGATIVE_RATE = 0.1
_POSITIVE_RATES = {"written": 0.55, "reddit": 0.5}
# A negative that scores 0.2 is always selected.
_SCORE_WEIGHT = 5
# A long text costs many windows for one label. Its labelled sentences are samples of their own.
_MAX_CHARS = {"cssrs_posts": 900}
_DEFAULT_MAX_CHARS = 400


def select_sample_indices(
    samples: Sequence[Sample], stage: Stage, builder: InputBuilder, seed: int
) -> list[int]:
    """Return the indices of the `samples` to train on, given how `stage` scores them."""
    candidates = {
        index: sample
        for index, sample in enumerate(samples)
        if sample.known and len(sample.text) <= _MAX_CHARS.get(sample.source, _DEFAULT_MAX_CHARS)
    }
    scores = _score_negatives([s for s in candidates.values() if not s.labels], stage, builder)

    def get_probability(sample: Sample) -> float:
        if sample.labels:
            return _POSITIVE_RATES.get(sample.source, 1)
        rate = _NEGATIVE_RATES.get(sample.source, _DEFAULT_NEGATIVE_RATE)
        return rate + _SCORE_WEIGHT * scores.get(sample, 0)

    rng = random.Random(seed)
    return [index for index, sample in candidates.items() if rng.random() < get_probability(sample)]


@torch.no_grad()
def _score_negatives(
    negatives: list[Sample], stage: Stage, builder: InputBuilder
) -> dict[Sample, float]:
    """Return each negative's highest probability among the signals that it is known to lack."""
    scores = {}
    for batch in track_progress(build_batches(list(iter_bags(builder, negatives))), "Mining"):
        rows = stage([bag.windows for bag in batch]).sigmoid().tolist()
        for bag, row in zip(batch, rows, strict=True):
            by_signal = dict(zip(DETECTOR_SIGNALS, row, strict=True))
            known = (by_signal[s] for s in ALERTING_SIGNALS if s in bag.sample.known)
            scores[bag.sample] = max(known, default=0)
    return scores
