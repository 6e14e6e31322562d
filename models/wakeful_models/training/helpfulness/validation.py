"""Ten-fold validation: of the regressors, of the baselines, and of selecting cues by SHAP."""

from collections.abc import Callable

import numpy as np
from scipy.stats import spearmanr

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.helpfulness.shapley import ForestExplainer
from wakeful_models.training.helpfulness.regressors import (
    FOREST,
    TRIAL_TREES,
    Examples,
    fit_regressor,
)
from wakeful_models.training.helpfulness.sample import Sample
from wakeful_models.training.progress import track_progress

_SELECTION_SIZES = (10, 25, 50, 100)
_MAX_EXPLAINED = 300


def compute_spearman(labels: Floats, scores: Floats) -> float:
    """Return NaN if `labels` or `scores` is constant."""
    return float(spearmanr(labels, scores)[0]) if np.ptp(labels) and np.ptp(scores) else np.nan


def compute_metrics(labels: Floats, scores: Floats) -> dict[str, float]:
    return {
        "mae": float(np.abs(labels - scores).mean()),
        "spearman": compute_spearman(labels, scores),
    }


def select_best[T](sample: Sample, scores: dict[T, Floats]) -> T:
    """Return the key with the best Spearman. The paper's MAE favours a constant on sparse votes."""
    return max(
        scores, key=lambda key: np.nan_to_num(compute_spearman(sample.labels, scores[key]), nan=-1)
    )


def predict_baselines(sample: Sample) -> dict[str, Floats]:
    """Fit and predict on the whole sample, which biases the baselines upwards."""
    lengths = np.log([len(rated.exchange.counselor.words) for rated in sample.rated])
    design = np.stack([lengths, np.ones(len(lengths))], axis=1)
    slope, intercept = np.linalg.lstsq(design, sample.labels)[0]
    return {
        "constant": np.full(len(lengths), np.median(sample.labels)),
        "length alone": slope * lengths + intercept,
    }


def predict_out_of_fold(sample: Sample, predict: Callable[[Indices, Indices], Floats]) -> Floats:
    scores = np.zeros(len(sample.rated))
    for train_rows, test_rows in sample.folds:
        scores[test_rows] = predict(train_rows, test_rows)
    return scores


def validate(name: str, sample: Sample, examples: Examples, columns: Indices) -> Floats:
    def predict(train_rows: Indices, test_rows: Indices) -> Floats:
        fit = fit_regressor(name, examples.take(train_rows), columns, TRIAL_TREES)
        return fit.predict(examples.rows[test_rows])

    return predict_out_of_fold(sample, predict)


def rank_cues(examples: Examples) -> Indices:
    """Return cue indices by descending mean absolute SHAP value in a forest of all cues."""
    forest = fit_regressor(FOREST, examples, np.arange(examples.rows.shape[1]), TRIAL_TREES).forest
    sampled_rows = examples.rows[:: 1 + len(examples.rows) // _MAX_EXPLAINED]
    return np.argsort(
        -np.abs(ForestExplainer(forest).compute_values(sampled_rows)).mean(axis=0), kind="stable"
    )


def validate_selection(sample: Sample, examples: Examples) -> dict[int, Floats]:
    """The forest's scores with only the strongest cues, by their number.

    The paper ranks once on all its data, and adds one cue at a time. We rank inside each fold, so
    that no label helps to choose the cues that predict it, and add them in steps.
    """
    scores: dict[int, Floats] = {size: np.zeros(len(sample.rated)) for size in _SELECTION_SIZES}
    for train_rows, test_rows in track_progress(sample.folds, "Selecting cues by SHAP"):
        train_examples = examples.take(train_rows)
        ranked = rank_cues(train_examples)
        for size, column in scores.items():
            fit = fit_regressor(FOREST, train_examples, ranked[:size], TRIAL_TREES)
            column[test_rows] = fit.predict(examples.rows[test_rows])
    return scores
