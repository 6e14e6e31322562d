"""Fits the head that reads a message's vector and n-grams for signs of a coming disclosure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import Ridge

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.early_warning.blocks import BLOCK_MESSAGES, Window
from wakeful_models.heads.linear import Features, Head
from wakeful_models.text.ngrams import BUCKETS
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.early_warning.affinity import MIN_CONVERSATIONS

_PENALTY = 0.3
_VECTOR_SCALE = 0.5


class PrecursorData:
    """Each window as the mean of its messages. The head is linear, so its logits average alike."""

    def __init__(self, windows: Sequence[Window], features: Mapping[str, Features]) -> None:
        texts = dict.fromkeys(text for window in windows for text in window.texts)
        rows = {text: row for row, text in enumerate(texts)}
        unused = np.empty(0)
        bags = [[features[text]] for text in texts]
        messages = Dataset.from_bags(bags, unused, unused, unused > 0).average_bags()
        members = [[rows[text] for text in window.texts] for window in windows]
        sizes = np.array([len(indices) for indices in members])
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        shape = (len(windows), len(rows))
        mean = csr_array((shares, np.concatenate(members), np.cumsum([0, *sizes])), shape=shape)
        ngrams = mean @ messages.ngrams

        document_frequency = np.bincount(messages.ngrams.indices, minlength=BUCKETS)
        idf = 1 + np.log(len(rows) / (1 + document_frequency))
        idf /= np.sqrt(np.mean(idf[messages.ngrams.indices] ** 2))
        shared = _count_conversations(windows, ngrams) >= MIN_CONVERSATIONS
        self._idf = (idf * shared).astype(np.float32)
        self._fullness = sizes / BLOCK_MESSAGES
        ngrams.data *= self._idf[ngrams.indices]
        ngrams.eliminate_zeros()
        vectors = csr_array(_VECTOR_SCALE * (mean @ messages.vectors))
        self._matrix = hstack([vectors, ngrams], format="csr")

    def fit(self, rows: Mask, y_true: Mask, weights: Floats, risk: Head) -> Head:
        """Return a head with the precursor column, then that of `risk`, as in `HEAD_COLUMNS`."""
        matrix, y_true = self._matrix[rows], y_true[rows]
        weights = weights[rows] * self._fullness[rows]
        model = Ridge(_PENALTY, solver="lsqr", tol=1e-3)
        coefficients = model.fit(matrix, 2.0 * y_true - 1, weights / weights.mean()).coef_
        negative_mean = (matrix @ coefficients)[~y_true].mean()
        return Head(
            np.column_stack([_VECTOR_SCALE * coefficients[:-BUCKETS], risk.vector_weights]),
            np.column_stack([self._idf * coefficients[-BUCKETS:], risk.ngram_weights]),
            np.array([-negative_mean, *risk.bias]),
        )


def _count_conversations(windows: Sequence[Window], ngrams: csr_array) -> Floats:
    by_conversation = defaultdict(list)
    for window, indices in zip(windows, np.split(ngrams.indices, ngrams.indptr[1:-1]), strict=True):
        by_conversation[window.chat.id].append(indices)
    counts = np.zeros(BUCKETS)
    for buckets in by_conversation.values():
        counts[np.unique(np.concatenate(buckets))] += 1
    return counts
