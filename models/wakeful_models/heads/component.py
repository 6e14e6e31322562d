"""A bundle component that consists of a linear head and its metadata."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self, cast

from wakeful_models.core.metadata import Metadata
from wakeful_models.heads.linear import Head


class HeadMetadata(Metadata):
    encoder: str
    """The fingerprint of the encoder that the head was trained on."""

    @property
    @abstractmethod
    def column_count(self) -> int: ...


@dataclass(frozen=True)
class HeadComponent[M: HeadMetadata]:
    metadata_type: ClassVar[type[HeadMetadata]]
    metadata: M
    head: Head

    @classmethod
    def load(cls, directory: Path) -> Self:
        metadata = cls.metadata_type.read(directory)
        return cls(cast(M, metadata), Head.load(directory, metadata.column_count))

    def save(self, directory: Path) -> None:
        self.metadata.write(directory)
        self.head.save(directory)
