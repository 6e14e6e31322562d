"""The models that the paper compares. Each learns from one sample and scores other sessions.

A score above zero means improved, with the classes in balance.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from wakeful_models.core.arrays import Floats
from wakeful_models.text.folding import fold
from wakeful_models.training.outcome import networks
from wakeful_models.training.outcome.sessions import Sample, Session

Comparison = Callable[[Sample, Sequence[Session]], Floats]


def predict_from_length(train: Sample, test: Sequence[Session]) -> Floats:
    def compute_log_lengths(sessions: Sequence[Session]) -> Floats:
        return np.log([[len(session.text)] for session in sessions])

    model = LogisticRegression(class_weight="balanced").fit(
        compute_log_lengths(train.sessions), train.improved
    )
    return np.asarray(model.decision_function(compute_log_lengths(test)))


def predict_tfidf_svm(train: Sample, test: Sequence[Session]) -> Floats:
    """Character n-grams stand in for the paper's Dutch lemmas, so that any language works."""
    model = make_pipeline(
        HashingVectorizer(
            preprocessor=fold,
            analyzer="char_wb",
            ngram_range=(1, 3),
            n_features=2**18,
            alternate_sign=False,
            norm=None,
        ),
        TfidfTransformer(sublinear_tf=True),
        LinearSVC(C=0.5, class_weight="balanced", random_state=0),
    )
    model.fit([session.text for session in train.sessions], train.improved)
    return np.asarray(model.decision_function([session.text for session in test]))


def _predict_hierarchical(
    network_type: type[networks.Network], train: Sample, test: Sequence[Session]
) -> Floats:
    return networks.predict_logits(networks.fit_network(network_type, train), test)


COMPARISONS: dict[str, Comparison] = {
    "weighted average": partial(_predict_hierarchical, networks.WeightedAverage),
    "mean pooling": partial(_predict_hierarchical, networks.MeanPooling),
    "lstm": partial(_predict_hierarchical, networks.Lstm),
    "transformer": partial(_predict_hierarchical, networks.Transformer),
    "tf-idf svm": predict_tfidf_svm,
    "length alone": predict_from_length,
}


def cross_validate(comparison: Comparison, sample: Sample) -> Floats:
    scores = np.zeros(len(sample.sessions))
    for train, test in sample.split_folds():
        scores[test] = comparison(sample.take(train), sample.take(test).sessions)
    return scores
