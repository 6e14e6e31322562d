from collections import Counter

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from wakeful_models.helpfulness.shapley import ForestExplainer
from wakeful_models.helpfulness.speech import Exchange, Speech
from wakeful_models.helpfulness.styles import STYLES, find_clusters
from wakeful_models.training.helpfulness import validation
from wakeful_models.training.helpfulness.regressors import (
    REGRESSORS,
    Examples,
    convert_forest,
    fit_regressor,
)
from wakeful_models.training.helpfulness.sample import Rated, Sample

ROWS = np.random.default_rng(0).normal(size=(200, 12)).astype(np.float32)
LABELS = 50 + 10 * ROWS[:, 3] - 5 * ROWS[:, 7]
EXAMPLES = Examples(ROWS, LABELS, np.ones(200))


def build_sample(labels, questions):
    speeches = [Speech(str(question), [str(question)], 1, None) for question in questions]
    rated = [Rated(Exchange(s, s), "en", x) for s, x in zip(speeches, labels, strict=True)]
    return Sample(rated, Counter())


def test_forest_as_arrays_predicts_and_explains_as_the_libraries_do():
    import shap

    fitted = RandomForestRegressor(8, max_leaf_nodes=20, random_state=0).fit(ROWS, LABELS)
    forest = convert_forest(fitted, np.arange(12))
    rows = ROWS[:20].copy()
    # A value on a threshold must go the same way in single precision as in double.
    for row, tree in zip(rows, fitted.estimators_, strict=False):
        row[tree.tree_.feature[0]] = tree.tree_.threshold[0]
    assert [forest.predict(row) for row in rows] == pytest.approx(fitted.predict(rows), abs=1e-4)
    actual, expected = ForestExplainer(forest), shap.TreeExplainer(fitted)
    assert actual.compute_values(rows) == pytest.approx(expected.shap_values(rows), abs=1e-3)
    assert actual.base == pytest.approx(expected.expected_value[0], abs=1e-3)


@pytest.mark.parametrize("name", REGRESSORS)
def test_each_regressor_learns_from_only_its_columns(name):
    fit = fit_regressor(name, EXAMPLES.take(np.arange(150)), np.array([7, 3, 5]), trees=10)
    scores = fit.predict(ROWS[150:])
    assert np.abs(scores - LABELS[150:]).mean() < 0.5 * np.abs(50 - LABELS[150:]).mean()
    assert {*np.flatnonzero(fit.line.slopes), *fit.forest.used_columns} <= {3, 5, 7}


def test_shap_ranks_the_cues_that_matter_first():
    assert validation.rank_cues(EXAMPLES)[:2].tolist() == [3, 7]


def test_validation_gains_nothing_from_answers_to_the_same_question():
    questions = np.repeat(np.arange(50), 4)
    labels = np.random.default_rng(1).normal(size=50)[questions]
    sample, examples = (
        build_sample(labels, questions),
        Examples(ROWS[questions], labels, np.ones(200)),
    )
    assert sorted(np.concatenate([test_rows for _, test_rows in sample.folds])) == list(range(200))
    scores = validation.validate("random forest", sample, examples, np.arange(12))
    assert validation.compute_spearman(labels, scores) < 0.4


def test_cues_whose_shap_values_move_together_share_a_cluster():
    pairs = [sorted(cues)[:2] for cues in STYLES.values()]
    effects = np.repeat(ROWS[:, :5], 2, axis=1) + 0.1 * ROWS[::-1, :10]
    clusters = find_clusters([name for pair in pairs for name in pair], effects)
    assert {c.resembles: sorted(c.cues) for c in clusters} == dict(zip(STYLES, pairs, strict=True))
