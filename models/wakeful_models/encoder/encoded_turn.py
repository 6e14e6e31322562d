"""A turn with its encoder output: the input of every model."""

from dataclasses import dataclass

from wakeful_models.core.records import Role
from wakeful_models.encoder.runtime import Encoded


@dataclass(frozen=True, slots=True)
class EncodedTurn:
    id: str | None
    role: Role
    text: str
    at: float | None
    encoded: Encoded | None
    """None if the encoder raised an exception."""
