"""A linear head over a window's vector and its character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.text.folding import fold
from wakeful_models.text.ngrams import BUCKETS, hash_ngrams

WEIGHTS_FILE = "weights.safetensors"


@dataclass(frozen=True, slots=True)
class Features:
    """A head's input for one message, one row per window. Shared by training and serving."""

    vectors: Floats
    buckets: list[Indices]
    spans: list[tuple[int, int]]

    @classmethod
    def from_encoded(cls, text: str, encoded: Encoded) -> Self:
        buckets = [hash_ngrams(fold(text[start:end])) for start, end in encoded.spans]
        return cls(encoded.vectors.astype(np.float32), buckets, encoded.spans)


def compute_span_lengths(spans: Sequence[tuple[int, int]]) -> Indices:
    return np.array([max(1, end - start) for start, end in spans])


def compute_bucket_value(buckets: Indices) -> float:
    """Return the feature value of each present n-gram that gives the window unit L2 norm."""
    return float(len(buckets) ** -0.5)


@dataclass(frozen=True)
class Head:
    vector_weights: Floats
    ngram_weights: Floats
    bias: Floats

    def compute_logits(self, features: Features) -> Floats:
        """Return logits of shape (window count, label count)."""
        ngrams = [
            self.ngram_weights[b].sum(axis=0) * compute_bucket_value(b) for b in features.buckets
        ]
        return np.asarray(features.vectors @ self.vector_weights + ngrams + self.bias)

    def select_columns(self, indices: Sequence[int | None]) -> Head:
        """Return a head with the label columns at `indices`. None yields an all-zero column."""
        sources, mask = [index or 0 for index in indices], [index is not None for index in indices]
        return Head(*(weights[..., sources] * mask for weights in vars(self).values()))

    def save(self, directory: Path) -> None:
        # Quantizing the n-gram weights to int8 keeps the starter bundle small.
        scales = np.maximum(np.abs(self.ngram_weights).max(axis=0), 1e-9) / 127
        tensors = {
            "vector_weights": self.vector_weights.astype(np.float32),
            "ngram_weights": np.round(self.ngram_weights / scales).astype(np.int8),
            "ngram_scales": scales.astype(np.float32),
            "bias": self.bias.astype(np.float32),
        }
        contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
        (directory / WEIGHTS_FILE).write_bytes(save(contiguous))

    @classmethod
    def load(cls, directory: Path, label_count: int) -> Self:
        path = directory / WEIGHTS_FILE
        try:
            tensors = load_file(path)
            ngram_weights = tensors["ngram_weights"] * tensors["ngram_scales"]
            head = cls(tensors["vector_weights"], ngram_weights, tensors["bias"])
        except OSError, SafetensorError, KeyError, ValueError:
            raise WakefulError(f"{path} is missing or damaged. Copy the bundle again.") from None
        if ngram_weights.shape != (BUCKETS, label_count):
            raise WakefulError(
                f"{path}: ngram_weights has shape {ngram_weights.shape}, expected "
                f"({BUCKETS}, {label_count}) from model.json. Retrain the bundle."
            )
        for name, weights in vars(head).items():
            if not np.isfinite(weights).all():
                raise WakefulError(f"{path}: {name} contains NaN or infinity. Retrain the bundle.")
        return head
