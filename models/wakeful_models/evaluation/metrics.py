"""Metrics, each with a bootstrap interval."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import auc, roc_curve

from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.evaluation.results import Estimate, Row

RESAMPLE_COUNT = 200
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Predictions:
    """Arrays of shape (conversations, labels)."""

    y_true: Mask
    y_pred: Mask
    scores: Floats

    def take(self, rows: Indices) -> Predictions:
        return Predictions(self.y_true[rows], self.y_pred[rows], self.scores[rows])


Measure = Callable[[Indices], Mapping[str, float]]


def measure_row(group: str, system: str, rows: Indices, measure: Measure) -> Row:
    """Bootstrap `measure` over `rows`. Undefined (NaN) metrics are omitted."""
    rng = np.random.default_rng(0)
    resampled = [measure(rng.choice(rows, len(rows))) for _ in range(RESAMPLE_COUNT)]
    metrics = {}
    for name, value in measure(rows).items():
        if not np.isnan(value):
            low, high = np.nanpercentile([value, *(r[name] for r in resampled)], [2.5, 97.5])
            metrics[name] = Estimate(value=round(value, 4), low=round(low, 4), high=round(high, 4))
    return Row(group=group, system=system, count=len(rows), metrics=metrics)


def iter_groups(dimensions: Mapping[str, Sequence[str | None]]) -> Iterator[tuple[str, Indices]]:
    for dimension, values in dimensions.items():
        for value in sorted({value for value in values if value}):
            yield (
                f"{dimension} {value}",
                np.flatnonzero([candidate == value for candidate in values]),
            )


def divide_or_nan(numerator: SupportsFloat, denominator: SupportsFloat) -> float:
    return float(numerator) / float(denominator) if denominator else np.nan


def compute_auroc(y_true: Mask, scores: Floats) -> float:
    """Return NaN if only one class is present. Infinite `scores` rank first or last."""
    if y_true.all() or not y_true.any():
        return np.nan
    # A third of the time of roc_auc_score, which matters in the bootstrap.
    curve = roc_curve(y_true, np.nan_to_num(scores, posinf=1e30, neginf=-1e30))
    return float(auc(*curve[:2]))


def _compute_macro_auroc(y_true: Mask, scores: Floats) -> float:
    """Average the columns that have both classes. One call per column would take minutes."""
    positives = y_true.sum(axis=0)
    pair_counts = positives * (len(y_true) - positives)
    wins = (rankdata(scores, axis=0) * y_true).sum(axis=0) - positives * (positives + 1) / 2
    is_defined = pair_counts > 0
    return divide_or_nan((wins[is_defined] / pair_counts[is_defined]).sum(), is_defined.sum())


def compute_calibration_error(y_true: Mask, scores: Floats) -> float:
    """Return the expected calibration error over ten score bins."""
    bins = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - y_true)).sum() / len(scores))


def compute_binary_metrics(y_true: Mask, y_pred: Mask) -> dict[str, float]:
    true_positives = int((y_true & y_pred).sum())
    return {
        "precision": divide_or_nan(true_positives, int(y_pred.sum())) if y_true.any() else np.nan,
        "recall": divide_or_nan(true_positives, int(y_true.sum())),
        "f1": divide_or_nan(2 * true_positives, int(y_true.sum() + y_pred.sum()))
        if y_true.any()
        else np.nan,
    }


def compute_sample_metrics(predictions: Predictions) -> dict[str, float]:
    """Return the tagging paper's sample averages. Two empty tag sets count as a match."""
    y_true, y_pred = predictions.y_true, predictions.y_pred
    true_positives, predicted_count, label_count = (
        (y_true & y_pred).sum(axis=1),
        y_pred.sum(axis=1),
        y_true.sum(axis=1),
    )
    both_empty = predicted_count + label_count == 0
    return {
        "precision": float((true_positives / np.maximum(predicted_count, 1) + both_empty).mean()),
        "recall": float((true_positives / np.maximum(label_count, 1) + both_empty).mean()),
        "f1": float(
            (2 * true_positives / np.maximum(predicted_count + label_count, 1) + both_empty).mean()
        ),
        "exact_accuracy": float((y_true == y_pred).all(axis=1).mean()),
        "auroc": _compute_macro_auroc(y_true, predictions.scores),
    }
