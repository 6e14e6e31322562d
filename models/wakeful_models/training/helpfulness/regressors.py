"""The paper's five regressors, each fitted into the arrays that serving reads."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.svm import LinearSVR

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.helpfulness.forest import LEAF, Forest
from wakeful_models.helpfulness.weights import LinearTerms

FOREST = "random forest"
REGRESSORS = ("linear", "ridge", "lasso", "support vector", FOREST)

# Fewer trees compare choices well enough.
TRIAL_TREES = 30
FINAL_TREES = 150
_MAX_LEAVES = 64
_MAX_FEATURE_FRACTION = 0.15


@dataclass(frozen=True)
class Examples:
    rows: Floats
    targets: Floats
    weights: Floats

    def take(self, indices: Indices) -> Examples:
        return Examples(self.rows[indices], self.targets[indices], self.weights[indices])


@dataclass(frozen=True)
class Regression:
    intercept: float
    line: LinearTerms
    forest: Forest

    def predict(self, rows: Floats) -> Floats:
        trees = [self.forest.predict(row) for row in rows]
        return np.asarray(self.intercept + self.line.compute_effects(rows).sum(axis=1) + trees)


def build_zero_line(rows: Floats, weights: Floats) -> LinearTerms:
    means = np.average(rows, axis=0, weights=weights)
    return LinearTerms(np.zeros(rows.shape[1]), means, rows.min(axis=0), rows.max(axis=0))


def fit_regressor(name: str, examples: Examples, columns: Indices, trees: int) -> Regression:
    """Fit on `columns` only. The returned regression still takes full rows."""
    line = build_zero_line(examples.rows, examples.weights)
    mean = float(np.average(examples.targets, weights=examples.weights))
    # Standardised targets let one penalty suit any label scale.
    target_scale = float(examples.targets.std()) or 1.0
    targets = (examples.targets - mean) / target_scale
    columns = columns[line.lowest[columns] < line.highest[columns]]
    if not len(columns):
        return Regression(mean, line, Forest.create_empty())
    rows = examples.rows[:, columns]
    if name == FOREST:
        forest = RandomForestRegressor(
            trees,
            min_samples_leaf=min(5, 1 + len(rows) // 20),
            max_leaf_nodes=_MAX_LEAVES,
            max_features=max(_MAX_FEATURE_FRACTION, len(columns) ** -0.5),
            random_state=0,
        ).fit(rows, targets, examples.weights)
        return Regression(mean, line, scale_leaves(convert_forest(forest, columns), target_scale))
    scales = rows.std(axis=0, dtype=float)
    with warnings.catch_warnings():
        # Validation measures the unconverged fit, and the warning is not actionable.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fit = _create_linear_regressor(name, *rows.shape).fit(
            (rows - line.means[columns]) / scales, targets, examples.weights
        )
    line.slopes[columns] = target_scale * fit.coef_ / scales
    return Regression(
        mean + target_scale * float(np.sum(fit.intercept_)), line, Forest.create_empty()
    )


def _create_linear_regressor(name: str, row_count: int, column_count: int) -> Any:
    return {
        "linear": LinearRegression(),
        "ridge": Ridge(alpha=5.0 * column_count),
        "lasso": Lasso(alpha=0.5 * (2 * np.log(1 + column_count) / row_count) ** 0.5),
        "support vector": LinearSVR(
            C=0.2 / column_count, epsilon=0.1, max_iter=300, random_state=0
        ),
    }[name]


def convert_forest(fitted: RandomForestRegressor, columns: Indices) -> Forest:
    trees = [estimator.tree_ for estimator in fitted.estimators_]
    forest = Forest.create_empty(len(trees), max(tree.node_count for tree in trees))
    for index, tree in enumerate(trees):
        nodes, is_leaf = np.s_[index, : tree.node_count], tree.children_left == LEAF
        # Rounded down, so that every single-precision cue falls on the side that it did.
        nearest = tree.threshold.astype(np.float32)
        thresholds = np.where(nearest > tree.threshold, np.nextafter(nearest, -np.inf), nearest)
        forest.left[nodes], forest.right[nodes] = tree.children_left, tree.children_right
        forest.column[nodes] = np.where(is_leaf, LEAF, columns[np.maximum(tree.feature, 0)])
        forest.number[nodes] = np.where(is_leaf, tree.value.ravel() / len(trees), thresholds)
        forest.cover[nodes] = tree.weighted_n_node_samples
    return forest


def scale_leaves(forest: Forest, factor: float) -> Forest:
    numbers = np.where(forest.left == LEAF, forest.number * factor, forest.number)
    return replace(forest, number=numbers.astype(np.float32))
