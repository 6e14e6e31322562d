"""The outcome model's weights and their safetensors file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from wakeful_models.core.arrays import Floats
from wakeful_models.core.errors import WakefulError
from wakeful_models.heads.linear import WEIGHTS_FILE, compute_bucket_value
from wakeful_models.outcome.flow import FLOW_FEATURE_COUNT
from wakeful_models.outcome.message import SPEAKERS, Message
from wakeful_models.text.ngrams import BUCKETS

# Bounded keys let the softmax run as plain sums, with no overflow.
KEY_LIMIT = 15.0


@dataclass(frozen=True)
class Weights:
    """Each speaker has several heads, and each head is a weighted average of their messages.

    The paper projects the averaged vectors to one logit. That projection is linear, so it is
    folded into `values`, and a head averages one number a message instead of a vector.
    """

    keys: Floats
    """Shape (speakers, vector width, heads)."""
    values: Floats
    words: Floats
    """Shape (speakers, n-gram buckets). A message's n-gram score is added to each head's value."""
    word_shares: Floats
    """The coefficient of the n-gram score in each head."""
    decays: Floats
    """Each head's decay per message of that speaker. The paper's heads use 1."""
    flow: Floats
    """Four rows: each flow feature's mean, minimum, maximum and coefficient."""
    bias: Floats

    def project_message(self, message: Message) -> tuple[Floats, Floats]:
        """Return the unnormalised weight and the value of `message` in each head."""
        speaker, buckets = message.speaker, message.buckets
        keys = np.clip(message.vector @ self.keys[speaker], -KEY_LIMIT, KEY_LIMIT)
        words = self.words[speaker][buckets].sum() * compute_bucket_value(buckets)
        values = message.vector @ self.values[speaker] + words * self.word_shares
        return np.exp(keys, dtype=float), values.astype(float)

    def compute_flow_logit(self, features: Floats) -> float:
        """Clip `features` to the training range, so that long chats are not extrapolated."""
        mean, minimum, maximum, weights = self.flow
        clipped = np.clip(np.where(np.isnan(features), mean, features), minimum, maximum)
        return float((clipped - mean) @ weights + self.bias[0])

    def save(self, directory: Path) -> None:
        tensors = {name: np.ascontiguousarray(x, np.float32) for name, x in vars(self).items()}
        scale = np.maximum(np.abs(tensors["words"]).max(axis=1, keepdims=True), 1e-9) / 127
        quantized = {
            "words": np.round(tensors["words"] / scale).astype(np.int8),
            "word_scale": scale,
        }
        quantized["keys"] = tensors["keys"].astype(np.float16)
        (directory / WEIGHTS_FILE).write_bytes(save(tensors | quantized))

    @classmethod
    def load(cls, directory: Path) -> Self:
        path = directory / WEIGHTS_FILE
        try:
            tensors = {name: x.astype(np.float32) for name, x in load_file(path).items()}
            tensors["words"] *= tensors.pop("word_scale")
            weights = cls(**tensors)
        except OSError, SafetensorError, KeyError, TypeError, ValueError:
            raise WakefulError(f"{path} is missing or damaged. Copy the bundle again.") from None
        if not weights._is_valid():
            raise WakefulError(f"{path} has an invalid shape or value. Train outcome again.")
        return weights

    def _is_valid(self) -> bool:
        return (
            self.keys.shape == self.values.shape
            and self.keys.shape[2:] == self.decays.shape == self.word_shares.shape
            and self.words.shape == (len(SPEAKERS), BUCKETS)
            and self.flow.shape == (4, FLOW_FEATURE_COUNT)
            and all(np.isfinite(tensor).all() for tensor in vars(self).values())
        )
