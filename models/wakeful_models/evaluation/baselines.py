"""Baseline classifiers, cross-validated on the file under evaluation."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.evaluation.metrics import Predictions
from wakeful_models.text.folding import HAN, fold

_FOLD_COUNT = 5
_KEYWORDS_PER_TAG = 10
_KEYWORD = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W\d{HAN}]{{3,}})")


def predict_tfidf_baseline(texts: Sequence[str], y_true: Mask) -> Predictions:
    def fit_and_score(train: Any, column_labels: Mask, test: Any) -> Floats:
        model = LogisticRegression(alpha=0.1, class_weight="balanced", solver="newton-cg")
        return np.asarray(model.fit(train, column_labels).predict_proba(test)[:, 1])

    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True, max_features=100_000
    )
    return _cross_validate(texts, y_true, vectorizer, fit_and_score)


def predict_keyword_baseline(texts: Sequence[str], y_true: Mask) -> Predictions:
    """Predict a tag if any of its ten best single keywords occurs."""

    def fit_and_score(train: Any, column_labels: Mask, test: Any) -> Floats:
        positive_counts, total_counts = (
            np.asarray(rows.sum(axis=0)).ravel() for rows in (train[column_labels], train)
        )
        # F0.5, as ten words that each favour recall would together fire on everything.
        keywords = np.argsort(-positive_counts / (total_counts + 0.25 * column_labels.sum()))[
            :_KEYWORDS_PER_TAG
        ]
        return np.asarray(1 - 0.5 ** np.asarray(test[:, keywords].sum(axis=1)).ravel())

    vectorizer = CountVectorizer(
        binary=True, analyzer=lambda text: ["".join(match) for match in _KEYWORD.findall(text)]
    )
    return _cross_validate(texts, y_true, vectorizer, fit_and_score)


def _cross_validate(
    texts: Sequence[str],
    y_true: Mask,
    vectorizer: Any,
    fit_and_score: Callable[[Any, Mask, Any], Floats],
) -> Predictions:
    # The shared word keeps the vocabulary from being empty.
    folded = [f"{fold(text)} session" for text in texts]
    scores = np.zeros(y_true.shape)
    for train, test in KFold(_FOLD_COUNT, shuffle=True, random_state=0).split(folded):
        train_matrix = vectorizer.fit_transform(folded[index] for index in train)
        test_matrix = vectorizer.transform(folded[index] for index in test)
        for column, column_labels in enumerate(y_true[train].T):
            is_single_class = column_labels.all() or not column_labels.any()
            scores[test, column] = (
                column_labels[0]
                if is_single_class
                else fit_and_score(train_matrix, column_labels, test_matrix)
            )
    return Predictions(y_true, scores >= 0.5, scores)
