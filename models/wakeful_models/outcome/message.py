"""The features of one turn, shared by outcome training and inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features, compute_span_lengths
from wakeful_models.text.folding import is_blank

# A bot's turns are greetings and triage, which the paper leaves out.
SPEAKERS = (Role.SEEKER, Role.COUNSELOR)
SEEKER, COUNSELOR = range(2)


@dataclass(frozen=True, slots=True)
class Message:
    speaker: int
    text: str
    at: float | None
    vector: Floats
    buckets: Indices

    @classmethod
    def from_turn(cls, role: Role, text: str, at: float | None, features: Features) -> Self | None:
        if role not in SPEAKERS or not features.spans or is_blank(text):
            return None
        vector, buckets = features.vectors[0], features.buckets[0]
        if len(features.spans) > 1:
            vector = np.average(
                features.vectors, axis=0, weights=compute_span_lengths(features.spans)
            )
            buckets = np.unique(np.concatenate(features.buckets))
        return cls(SPEAKERS.index(role), text, at, vector, buckets)


def read_messages(turns: Sequence[EncodedTurn]) -> dict[int, Message]:
    """Return the encoded, non-blank seeker and counselor turns, keyed by turn index."""
    return {
        index: message
        for index, turn in enumerate(turns)
        if turn.encoded is not None
        and (
            message := Message.from_turn(
                turn.role, turn.text, turn.at, Features.from_encoded(turn.text, turn.encoded)
            )
        )
    }
