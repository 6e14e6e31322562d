"""Labelled texts or sessions as the matrices that a head is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.heads.linear import Features, Head, compute_bucket_value, compute_span_lengths
from wakeful_models.text.ngrams import BUCKETS


@dataclass(frozen=True)
class Dataset:
    """Labels belong to bags of windows: a message's, a post's or a whole session's."""

    vectors: Floats
    ngrams: Any
    lengths: Indices
    """Each window's character count."""
    starts: Indices
    """The index of each bag's first window."""
    owners: Indices
    """Each window's bag index."""
    targets: Floats
    weights: Floats
    """Shape (bags, labels); zero where a label is unknown."""
    unseen: Mask
    """Mask of the bags excluded from encoder tuning, the only ones used for calibration."""

    @classmethod
    def from_bags(
        cls, bags: Sequence[Sequence[Features]], targets: Floats, weights: Floats, unseen: Mask
    ) -> Self:
        messages = [features for bag in bags for features in bag]
        rows = [buckets for features in messages for buckets in features.buckets]
        lengths = [len(buckets) for buckets in rows]
        values = np.repeat(np.array([compute_bucket_value(b) for b in rows], np.float32), lengths)
        ngrams = csr_array(
            (values, np.concatenate(rows), np.cumsum([0, *lengths])), shape=(len(rows), BUCKETS)
        )
        sizes = np.array([sum(len(features.buckets) for features in bag) for bag in bags])
        vectors = np.concatenate([features.vectors for features in messages])
        owners = np.repeat(np.arange(len(bags)), sizes)
        chars = compute_span_lengths([span for features in messages for span in features.spans])
        starts = np.cumsum(sizes) - sizes
        return cls(vectors, ngrams, chars, starts, owners, targets, weights, unseen)

    def average_bags(self) -> Dataset:
        """Return a dataset with each bag reduced to its length-weighted mean window."""
        chars = np.add.reduceat(self.lengths, self.starts)
        shares = (self.lengths / chars[self.owners]).astype(np.float32)
        mean = csr_array((shares, (self.owners, np.arange(len(self.owners)))))
        bags = np.arange(len(self.starts))
        vectors, ngrams = mean @ self.vectors, mean @ self.ngrams
        return replace(
            self, vectors=vectors, ngrams=ngrams, lengths=chars, starts=bags, owners=bags
        )

    def compute_logits(self, head: Head) -> Floats:
        total = self.vectors @ head.vector_weights + self.ngrams @ head.ngram_weights + head.bias
        return np.asarray(total)

    def compute_peaks(self, logits: Floats) -> Floats:
        return np.maximum.reduceat(logits, self.starts)

    def compute_softmax(self, logits: Floats) -> Floats:
        """Return the softmax of `logits` within each bag."""
        exponentials = np.exp(logits - self.compute_peaks(logits)[self.owners])
        return np.asarray(exponentials / np.add.reduceat(exponentials, self.starts)[self.owners])
