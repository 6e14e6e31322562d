"""The word affinity network, and the distances between blocks of words on it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.cached_arrays import load_cached_arrays
from wakeful_models.core.errors import WakefulError
from wakeful_models.text.folding import fold

NETWORK_FILE = "network.safetensors"
MAX_VOCABULARY_SIZE = 5_000
CO_OCCURRENCE, SIMILARITY = 1, 2


@dataclass(frozen=True)
class WordNetwork:
    """A connected graph. A word's ID is its index in `words`."""

    words: list[str]
    links: Indices
    """Pairs of words, each pair once."""
    affinities: Floats
    """From 0 to 1, for each link."""
    kinds: Indices
    """CO_OCCURRENCE, SIMILARITY or their sum, for each link."""
    cache_name: str | None = None
    """Names the cache file of `steps`. A network that is being trained has none."""

    @cached_property
    def _ids_by_word(self) -> dict[str, int]:
        return {fold(word): word_id for word_id, word in enumerate(self.words)}

    def lookup_words(self, words: Iterable[str]) -> list[int]:
        word_ids = (self._ids_by_word.get(fold(word)) for word in words)
        return [word_id for word_id in word_ids if word_id is not None]

    @cached_property
    def degrees(self) -> Indices:
        return np.bincount(self.links.ravel(), minlength=len(self.words))

    @cached_property
    def steps(self) -> Indices:
        """The uint8 matrix of shortest path lengths. At up to 25 MB, bundles do not store it."""
        if self.cache_name is None:
            return self._compute_steps()
        record = load_cached_arrays(self.cache_name, lambda: {"steps": self._compute_steps()})
        return np.asarray(record["steps"])

    def _compute_steps(self) -> Indices:
        """Run a bit-parallel breadth-first search from all words."""
        vocabulary_size = len(self.words)
        ends = np.concatenate([self.links, self.links[:, ::-1]]).astype(np.int32)
        neighbours = np.split(ends[np.argsort(ends[:, 0]), 1], np.cumsum(self.degrees)[:-1])
        reached = np.zeros((vocabulary_size, (vocabulary_size + 7) // 8), np.uint8)
        word_ids = np.arange(vocabulary_size)
        reached[word_ids, word_ids // 8] = 128 >> word_ids % 8
        steps = np.zeros((vocabulary_size, vocabulary_size), np.uint8)
        for _ in range(np.iinfo(np.uint8).max):
            expanded = reached.copy()
            for word, adjacent in enumerate(neighbours):
                expanded[word] |= np.bitwise_or.reduce(reached[adjacent])
            if np.array_equal(expanded, reached):
                break
            for word in range(vocabulary_size):
                steps[word] += np.unpackbits(~reached[word], count=vocabulary_size)
            reached = expanded
        return steps

    def compute_spread(self, block: Indices) -> float:
        """Return the mean path length between the words of `block` (the paper's equation 1)."""
        between = self.steps.take(block[:, None] * len(self.words) + block)
        return float(between.sum(dtype=np.uint32)) / len(block) ** 2

    def save(self, directory: Path) -> None:
        tensors: dict[str, np.ndarray] = {
            "words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            "links": np.ascontiguousarray(self.links, np.uint16),
            "affinities": self.affinities.astype(np.float16),
            "kinds": self.kinds.astype(np.uint8),
        }
        (directory / NETWORK_FILE).write_bytes(save(tensors))

    @classmethod
    def load(cls, directory: Path) -> Self:
        path = directory / NETWORK_FILE
        try:
            tensors = load_file(path)
            words = tensors["words"].tobytes().decode().split("\n")
            links, affinities, kinds = tensors["links"], tensors["affinities"], tensors["kinds"]
            is_valid = (
                links.shape == (len(affinities), 2)
                and links.max() < len(words) <= MAX_VOCABULARY_SIZE
            )
        except OSError, SafetensorError, KeyError, ValueError:
            is_valid = False
        if not is_valid:
            raise WakefulError(f"{path} is missing or damaged. Copy the bundle again.")
        digest = hashlib.sha256(links.tobytes()).hexdigest()[:16]
        return cls(words, links, affinities, kinds, f"word-steps-{len(words)}-{digest}")


def build_block(messages: Iterable[Sequence[int]]) -> Indices:
    """Return the sorted, distinct word IDs of `messages`."""
    return np.array(sorted({word_id for words in messages for word_id in words}), np.intp)


def compute_word_distances(network: WordNetwork, references: Sequence[Indices]) -> Floats:
    """Return, per word, the term of the s-score that is independent of the scored block.

    The mean s-score of a block is linear in `references`, so it equals the mean of these values
    over the block's words, minus half of the block's spread.
    """
    shares = np.zeros(len(network.words))
    for block in references:
        shares[block] += 1 / (len(block) * len(references))
    half_spread = np.mean([network.compute_spread(block) for block in references]) / 2
    return np.asarray(np.einsum("ij,j->i", network.steps, shares) - half_spread)


def compute_s_score(network: WordNetwork, distances: Floats, block: Indices) -> float:
    """Return the paper's equation 2, averaged over the reference blocks. Smaller is closer."""
    return float(distances[block].mean()) - network.compute_spread(block) / 2
