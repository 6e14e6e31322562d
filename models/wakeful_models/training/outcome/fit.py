"""Fits the outcome model: four views of a session, each alone, and then how to mix them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import track
from scipy.optimize import minimize
from scipy.sparse import vstack
from sklearn.linear_model import Ridge

from wakeful_models.core.arrays import Floats, Indices, sigmoid
from wakeful_models.outcome.message import SPEAKERS
from wakeful_models.outcome.model import OutcomeMetadata, OutcomeModel
from wakeful_models.outcome.weights import Weights
from wakeful_models.training.outcome.networks import (
    HEADS,
    WeightedAverage,
    fit_network,
    predict_logits,
)
from wakeful_models.training.outcome.sessions import PLAIN_DECAYS, Sample

VIEWS = ("weighted average", "recent vectors", "words", "length and timing")
# For the last three views, on features that are scaled to a total variance of one.
_PENALTIES = (4.0, 1.2, 10.0)
# Regularises the mix towards equal coefficients.
_MIX_PENALTY = 10.0
_PRIOR_MIX = 0.3
_FLOW_PERCENTILES = (0.5, 99.5)


@dataclass(frozen=True)
class Fit:
    model: OutcomeModel
    views: Floats
    """Out-of-fold logits, with shape (sessions, views)."""
    logits: Floats
    """The calibrated mix of `views`, for balanced classes."""


def fit_outcome(sample: Sample, encoder: str, label_noise: float = 0) -> Fit:
    """`label_noise` is the label smoothing applied during calibration."""
    sessions, all_rows = sample.sessions, np.arange(len(sample.sessions))
    averages = np.array([session.averages for session in sessions])
    words, word_scales = _build_word_matrix(sample)
    flow, flow_range, flow_scales = standardize_flow(
        np.array([session.flow for session in sessions])
    )
    tables = (averages, words, flow)

    views = np.zeros((len(sessions), len(VIEWS)))
    rounds = [*sample.split_folds(), (all_rows, all_rows[:0])]
    for train, test in track(rounds, "Fitting outcome", console=Console(stderr=True)):
        network = fit_network(WeightedAverage, sample.take(train))
        ridges = [fit_ridge(x, sample, train, p) for x, p in zip(tables, _PENALTIES, strict=True)]
        if len(test):
            predictions = [ridge.predict(x[test]) for ridge, x in zip(ridges, tables, strict=True)]
            views[test] = np.array(
                [predict_logits(network, sample.take(test).sessions), *predictions]
            ).T

    mix, shift = _calibrate(views, sample, label_noise)
    keys, values, bias = network.export_weights()
    average_weights, word_weights, flow_weights = (
        m * x.coef_ for m, x in zip(mix[1:], ridges, strict=True)
    )
    plain = np.repeat(average_weights.reshape(len(SPEAKERS), -1, 1), len(PLAIN_DECAYS), axis=2)
    share = float(sample.improved.mean())
    # The views were fitted on balanced classes; the last term restores the prior odds.
    bias = (
        mix @ [bias, *(ridge.intercept_ for ridge in ridges)] + shift + np.log(share / (1 - share))
    )
    weights = Weights(
        keys=np.concatenate([keys, np.zeros_like(plain)], axis=2),
        values=np.concatenate([mix[0] * values, plain], axis=2),
        words=(word_weights * word_scales).reshape(len(SPEAKERS), -1),
        word_shares=np.r_[np.zeros(HEADS), np.ones(len(PLAIN_DECAYS))],
        decays=np.r_[np.ones(HEADS), PLAIN_DECAYS],
        flow=np.array([*flow_range, flow_weights * flow_scales]),
        bias=np.array([bias]),
    )
    metadata = OutcomeMetadata(encoder=encoder, improved_share=share)
    return Fit(OutcomeModel(metadata, weights), views, views @ mix + shift)


def fit_ridge(table: Any, sample: Sample, rows: Indices, penalty: float) -> Any:
    """Least squares on logits of 2 and -2, which is logistic regression's first step."""
    squares = table.data @ table.data if hasattr(table, "nnz") else np.square(table).sum()
    session_count = len(sample.sessions)
    variance = max(
        squares / session_count - np.square(table.sum(axis=0) / session_count).sum(), 1e-6
    )
    # The other rows get no weight, as cutting them out would copy the words once more.
    weights = np.zeros(session_count)
    weights[rows] = sample.take(rows).balance
    ridge = Ridge(float(penalty * variance), tol=1e-2)
    return ridge.fit(table, np.where(sample.improved, 2, -2), weights)


def standardize_flow(features: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the standardised features, their (mean, minimum, maximum), and their scales."""
    known = ~np.isnan(features)
    mean = np.nansum(features, axis=0) / np.maximum(known.sum(axis=0), 1)
    filled = np.where(known, features, mean)
    minimum, maximum = np.percentile(filled, _FLOW_PERCENTILES, axis=0)
    centered = np.clip(filled, minimum, maximum) - mean
    deviation = centered.std(axis=0)
    scales = (deviation > 1e-6) / np.maximum(deviation, 1e-6)
    return centered * scales, np.array([mean, minimum, maximum]), scales


def _build_word_matrix(sample: Sample) -> tuple[Any, Floats]:
    """Rare n-grams are scaled up, halfway to the spread of common ones."""
    words = vstack([session.words for session in sample.sessions], format="csr")
    energy = np.zeros(words.shape[1], np.float32)
    np.add.at(energy, words.indices, np.square(words.data))
    scales = (energy + np.median(energy[energy > 0])) ** -0.25
    words.data *= scales[words.indices]
    return words, scales


def _calibrate(views: Floats, sample: Sample, label_noise: float) -> tuple[Floats, float]:
    """Return a non-negative coefficient for each view, and an intercept."""
    targets, weights = np.where(sample.improved, 1 - label_noise, label_noise), sample.balance
    table = np.c_[views, np.ones(len(views))]
    prior = np.r_[np.full(views.shape[1], _PRIOR_MIX), 0]

    def compute_loss(mix: Floats) -> tuple[float, Floats]:
        logits, deviation = table @ mix, mix - prior
        total = weights @ (np.logaddexp(0, logits) - targets * logits)
        gradient = (weights * (sigmoid(logits) - targets)) @ table
        return total + _MIX_PENALTY / 2 * deviation @ deviation, gradient + _MIX_PENALTY * deviation

    solution = minimize(
        compute_loss, prior, jac=True, bounds=[(0, None)] * views.shape[1] + [(None, None)]
    ).x
    return solution[:-1], float(solution[-1])
