"""Word2Vec's continuous bag of words with negative sampling (Mikolov et al., 2013).

The hyperparameters are gensim's defaults. Unlike the original, which updates after every word,
this sums the updates of a small batch, so that each step is a few sparse matrix products.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from wakeful_models.core.arrays import Floats, Indices

_MAX_WINDOW_RADIUS = 5
_NEGATIVE_SAMPLE_COUNT = 5
_NOISE_EXPONENT = 0.75
_SUBSAMPLING_THRESHOLD = 1e-3
_INITIAL_LEARNING_RATE, _FINAL_LEARNING_RATE = 0.025, 0.0001
_MAX_BATCH_SIZE = 512
_OFFSETS = np.array([o for o in range(-_MAX_WINDOW_RADIUS, _MAX_WINDOW_RADIUS + 1) if o])


def train_cbow(
    sentences: Sequence[Sequence[int]], vocabulary_size: int, dimension: int, epoch_count: int
) -> Floats:
    """Return input vectors of shape (`vocabulary_size`, `dimension`) for sentences of word IDs.

    The result is deterministic. A word that never occurs keeps its random initial vector.
    """
    random = np.random.default_rng(0)
    word_ids = np.concatenate([np.asarray(sentence, np.int64) for sentence in sentences])
    sentence_ids = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences])
    counts = np.bincount(word_ids, minlength=vocabulary_size)
    ratios = _SUBSAMPLING_THRESHOLD * len(word_ids) / np.maximum(counts, 1)
    keep_probabilities = np.sqrt(ratios) + ratios
    noise_cdf = np.cumsum(counts**_NOISE_EXPONENT)
    inputs = random.uniform(-1, 1, (vocabulary_size, dimension)).astype(np.float32) / dimension
    outputs = np.zeros_like(inputs)
    # Summed updates diverge if a batch repeats each word many times, as in a small vocabulary.
    batch_size = int(np.clip(np.count_nonzero(counts) // 2, 8, _MAX_BATCH_SIZE))
    for epoch in range(epoch_count):
        is_kept = random.random(len(word_ids)) < keep_probabilities[word_ids]
        kept_word_ids, kept_sentence_ids = word_ids[is_kept], sentence_ids[is_kept]
        order = random.permutation(len(kept_word_ids))
        for start in range(0, len(order), batch_size):
            positions = order[start : start + batch_size]
            context_positions, mask = _sample_contexts(positions, kept_sentence_ids, random)
            noise = random.random((len(positions), _NEGATIVE_SAMPLE_COUNT)) * noise_cdf[-1]
            targets = np.column_stack(
                [kept_word_ids[positions], np.searchsorted(noise_cdf, noise, side="right")]
            )
            progress = (epoch + start / len(order)) / epoch_count
            rate = _INITIAL_LEARNING_RATE * (1 - progress) + _FINAL_LEARNING_RATE * progress
            _update_vectors(inputs, outputs, kept_word_ids[context_positions], mask, targets, rate)
    return inputs


def _sample_contexts(
    positions: Indices, sentence_ids: Indices, random: np.random.Generator
) -> tuple[Indices, Floats]:
    """Return neighbouring positions, and a mask of those in the sentence and a random radius."""
    radii = random.integers(1, _MAX_WINDOW_RADIUS + 1, (len(positions), 1))
    unclipped = positions[:, None] + _OFFSETS
    neighbours = unclipped.clip(0, len(sentence_ids) - 1)
    is_in_sentence = sentence_ids[neighbours] == sentence_ids[positions, None]
    mask = (neighbours == unclipped) & is_in_sentence & (np.abs(_OFFSETS) <= radii)
    return neighbours, mask.astype(np.float32)


def _update_vectors(
    inputs: Floats, outputs: Floats, contexts: Indices, mask: Floats, targets: Indices, rate: float
) -> None:
    """Take one gradient step in place. Column 0 of `targets` is positive, the rest are noise."""
    context_ids, context_matrix = _build_sparse_rows(contexts, mask)
    hidden = context_matrix @ inputs[context_ids] / np.maximum(mask.sum(axis=1, keepdims=True), 1)
    errors = -expit(np.einsum("bd,btd->bt", hidden, outputs[targets]))
    errors[:, 0] += 1
    errors[:, 1:] *= targets[:, 1:] != targets[:, :1]
    target_ids, error_matrix = _build_sparse_rows(targets, errors * np.float32(rate))
    # As in the original, every context word receives the whole gradient of the mean.
    inputs[context_ids] += context_matrix.T @ (error_matrix @ outputs[target_ids])
    outputs[target_ids] += error_matrix.T @ hidden


def _build_sparse_rows(word_ids: Indices, values: Floats) -> tuple[Indices, csr_array]:
    """Return the distinct `word_ids`, and `values` as a matrix with a column for each of them."""
    distinct_ids, columns = np.unique(word_ids.ravel(), return_inverse=True)
    row_starts = np.arange(0, word_ids.size + 1, word_ids.shape[1])
    shape = (len(word_ids), len(distinct_ids))
    return distinct_ids, csr_array((values.ravel(), columns, row_starts), shape=shape)
