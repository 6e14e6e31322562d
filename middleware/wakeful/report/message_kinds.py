"""Classifies counselor messages into fixed kinds, so that none has to be quoted."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from wakeful_models.core.arrays import Floats
from wakeful_models.core.records import Role
from wakeful_models.core.yaml_files import read_yaml_mapping
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoder

_NEIGHBOR_COUNT = 2
_MIN_SIMILARITY = 0.3


class MessageKinds:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._texts = encoder, read_yaml_mapping(Path(__file__).with_suffix(".yml"))
        self.names = list(self._texts)

    @cached_property
    def _examples(self) -> list[Floats]:
        return [
            np.array([encoded.vectors[0] for encoded in self._encoder.encode(texts)], np.float32)
            for texts in self._texts.values()
        ]

    def classify(self, turns: Sequence[EncodedTurn]) -> list[str | None]:
        """Return the kind of each encoded counselor turn, or None if no kind is similar enough."""
        encodings = (turn.encoded for turn in turns if turn.role == Role.COUNSELOR)
        vectors = [e.vectors.mean(axis=0, dtype=np.float32) for e in encodings if e and e.spans]
        return self._find_nearest(np.array(vectors)) if vectors else []

    def _find_nearest(self, vectors: Floats) -> list[str | None]:
        vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        nearest = (np.sort(vectors @ rows.T)[:, -_NEIGHBOR_COUNT:] for rows in self._examples)
        similarities = np.array([rows.mean(axis=1) for rows in nearest]).T
        return [
            self.names[r.argmax()] if r.max() >= _MIN_SIMILARITY else None for r in similarities
        ]
