"""Fits a head as an ensemble of three members, each trained on two of three folds.

The out-of-fold logits are used for calibration. The members are linear, so their mean is a single
head at inference.
"""

from dataclasses import dataclass

import numpy as np
from rich.progress import track

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.heads.linear import Head
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.logistic import fit_logistic

MEMBERS = 3
_MAX_OVERSAMPLING = 5
_VECTOR_PENALTY = 0.1
_NGRAM_PENALTY = 0.03
_MIX_PENALTY = 10.0
_DEFAULT_MIX = 0.5
_ROUNDS = 3


@dataclass(frozen=True)
class Fitted:
    head: Head
    held_out_logits: Floats
    """Out-of-fold logits, with shape (windows, labels)."""


def fit_head(
    data: Dataset, prior: Head | None, description: str, offsets: Floats | None = None
) -> Fitted:
    """Fit a head on `data`. If `prior` is given, fit only a regularised residual on top of it.

    `offsets` are another model's logits per window. Serving must add them to the head's.
    """
    window_count, label_count = len(data.owners), data.targets.shape[1]
    base = (
        data.compute_logits(prior) if prior else np.zeros((window_count, label_count), np.float32)
    )
    base = base if offsets is None else base + offsets
    document_frequency = np.bincount(data.ngrams.indices, minlength=data.ngrams.shape[1])
    idf = np.where(document_frequency > 1, 1 + np.log(window_count / (1 + document_frequency)), 0)
    idf = (idf / np.sqrt(np.mean(idf[data.ngrams.indices] ** 2))).astype(np.float32)
    mean_vector = data.vectors.mean(axis=0)
    views = (data.vectors - mean_vector, data.ngrams.multiply(idf).tocsr())

    folds = assign_stratified_folds(data.targets, MEMBERS)[data.owners]
    held_out = np.zeros((len(views), window_count, label_count), np.float32)
    coefficients = [np.zeros((view.shape[1], label_count), np.float32) for view in views]
    biases = np.zeros((len(views), label_count), np.float32)
    for member in track(range(MEMBERS), description):
        is_train = folds != member
        repeats = (
            compute_oversampling(data.targets * data.weights) if member else np.ones(label_count)
        )
        targets, current_logits = data.targets[data.owners][is_train], base
        for index, (view, penalty) in enumerate(
            zip(views, (_VECTOR_PENALTY, _NGRAM_PENALTY), strict=True)
        ):
            # Multiple-instance learning: each round reweights a bag's windows by their logits, and
            # the n-gram view is then fitted with the final weights.
            for _ in range(1 if index or window_count == len(data.starts) else _ROUNDS):
                weights = _compute_window_weights(data, current_logits, repeats)[is_train]
                fitted_weights, bias = fit_logistic(
                    view[is_train], targets, weights, base[is_train], penalty
                )
                bias = bias - np.log(repeats)
                current_logits = base + view @ fitted_weights + bias
            held_out[index, ~is_train] = (current_logits - base)[~is_train]
            coefficients[index] += fitted_weights / MEMBERS
            biases[index] += bias / MEMBERS

    mix, shift = _calibrate(data, base, held_out)
    vector_weights = coefficients[0] * mix[0]
    ngram_weights = coefficients[1] * idf[:, None] * mix[1]
    bias = (biases * mix).sum(axis=0) + shift - mean_vector @ vector_weights
    if prior:
        vector_weights = vector_weights + prior.vector_weights
        ngram_weights, bias = ngram_weights + prior.ngram_weights, bias + prior.bias
    logits = base + (held_out * mix[:, None]).sum(axis=0) + shift
    return Fitted(Head(vector_weights, ngram_weights, bias), logits)


def assign_stratified_folds(targets: Floats, fold_count: int) -> Indices:
    """Assign rows to folds round-robin in label order, so that rare labels are spread evenly."""
    tie_breakers = np.random.default_rng(0).random(len(targets))
    labels_by_frequency = targets.T[np.argsort(-targets.sum(axis=0))]
    return np.asarray(np.argsort(np.lexsort((tie_breakers, *labels_by_frequency))) % fold_count)


def compute_oversampling(targets: Floats) -> Floats:
    counts = np.maximum(targets.sum(axis=0), 1)
    return np.asarray(np.clip(counts.max() / counts, 1, _MAX_OVERSAMPLING))


def _compute_window_weights(data: Dataset, logits: Floats, repeats: Floats) -> Floats:
    # Every window of a negative bag is negative, so a long one is worth more than a short one.
    sizes = np.bincount(data.owners)[:, None]
    bag_weights = data.weights * np.where(data.targets > 0, repeats, np.sqrt(sizes))
    return np.asarray(bag_weights[data.owners] * data.compute_softmax(logits))


def _calibrate(data: Dataset, base: Floats, views: Floats) -> tuple[Floats, Floats]:
    """Return each view's coefficient and an intercept, per label, that calibrate the logits."""
    default = base + _DEFAULT_MIX * views.sum(axis=0)
    shares = data.compute_softmax(20 * default)
    at_peak = [np.add.reduceat(shares * view, data.starts) for view in views]
    peaks, weights = data.compute_peaks(default), data.weights * data.unseen[:, None]
    mix, shift = np.full((len(views), base.shape[1]), _DEFAULT_MIX), np.zeros(base.shape[1])
    for label in range(base.shape[1]):
        column = np.s_[:, label : label + 1]
        features = np.stack([view[:, label] for view in at_peak], axis=1)
        # Scaled so that the penalty holds the mix near its default but leaves the shift free.
        fitted_weights, bias = fit_logistic(
            features / np.sqrt(_MIX_PENALTY),
            data.targets[column],
            weights[column],
            peaks[column],
            1,
        )
        mix[:, label] = np.maximum(_DEFAULT_MIX + fitted_weights[:, 0] / np.sqrt(_MIX_PENALTY), 0)
        shift[label] = bias[0]
    return mix, shift
