"""Fits the linear features of meaning and wording, by ridge regression."""

from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, lsqr

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.heads.linear import compute_bucket_value
from wakeful_models.helpfulness.linear_features import LinearFeatureModel, compute_wording_buckets
from wakeful_models.text.ngrams import BUCKETS
from wakeful_models.training.helpfulness.sample import Sample
from wakeful_models.training.helpfulness.validation import (
    predict_out_of_fold,
    select_best,
)
from wakeful_models.training.progress import track_progress

_PENALTIES = (2.0, 8.0)
_TOLERANCE = 1e-3


def fit_linear_features(sample: Sample) -> tuple[LinearFeatureModel, Floats]:
    """Return the model and its out-of-fold scores, with one column per feature."""
    sides = np.array([[side.vector for side in rated.exchange.sides] for rated in sample.rated])
    matrices = [sides[:, 0], sides[:, 1], _build_wording_matrix(sample)]
    fits = [
        _fit_projection(sample, matrix)
        for matrix in track_progress(matrices, "Fitting linear features")
    ]
    seeker, counselor, wording = (weights for weights, _ in fits)
    scale = max(float(np.abs(wording).max()), 1e-9) / 127
    linear_features = LinearFeatureModel(
        np.array([seeker, counselor], np.float32),
        np.round(wording / scale).astype(np.int8),
        np.array([scale], np.float32),
    )
    return linear_features, np.stack([scores for _, scores in fits], axis=1)


def _build_wording_matrix(sample: Sample) -> Any:
    rows = [compute_wording_buckets(rated.exchange) for rated in sample.rated]
    lengths = [len(row) for row in rows]
    values = np.repeat(np.array(list(map(compute_bucket_value, rows)), np.float32), lengths)
    starts = np.cumsum([0, *lengths], dtype=np.int32)
    return csr_array((values, np.concatenate(rows), starts), (len(rows), BUCKETS))


def _fit_projection(sample: Sample, matrix: Any) -> tuple[Floats, Floats]:
    def predict(penalty: float, train_rows: Indices, test_rows: Indices) -> Floats:
        scores = matrix @ _solve_ridge(sample, matrix, train_rows, penalty)
        return np.asarray(
            scores[test_rows] - np.average(scores[train_rows], weights=sample.weights[train_rows])
        )

    scores = {p: predict_out_of_fold(sample, partial(predict, p)) for p in _PENALTIES}
    penalty = select_best(sample, scores)
    return _solve_ridge(sample, matrix, np.arange(len(sample.rated)), penalty), scores[penalty]


def _solve_ridge(sample: Sample, matrix: Any, rows: Indices, penalty: float) -> Floats:
    """Fit on `rows` by zero-weighting the rest. scikit-learn would copy a 700 MB `matrix`."""
    weights = np.zeros(len(sample.rated))
    weights[rows] = sample.weights[rows]
    shares, roots = weights / weights.sum(), np.sqrt(weights)

    def center(values: Floats) -> Floats:
        return np.asarray(roots * (values - shares @ values))

    def multiply_transposed(values: Floats) -> Floats:
        weighted = roots * values
        return np.asarray(matrix.T @ (weighted - shares * weighted.sum()).astype(np.float32))

    operator = LinearOperator(
        matrix.shape,
        lambda x: center(matrix @ x.astype(np.float32)),
        multiply_transposed,
        dtype=float,
    )
    solution = lsqr(operator, center(sample.targets), penalty**0.5, _TOLERANCE, _TOLERANCE)[0]
    return np.asarray(solution, np.float32)
