"""Loads a Unigram tokenizer without the prefix tree that `tokenizers` builds for its vocabulary.

For 250,000 pieces that tree takes 280 MB and most of the start-up time. Here `tokenizers` only
normalizes the text and splits it into characters; a Viterbi search joins them into the same pieces.
"""

import hashlib
import json
import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wakeful_models.core.cached_arrays import load_cached_arrays

_MAX_CACHED_CHARS = 12
# Increment with any change to what `_compile_definition` returns.
_CACHE_VERSION = 1


@dataclass(slots=True)
class Encoding:
    """The fields of `tokenizers.Encoding` that inference reads."""

    ids: list[int] = field(default_factory=list)
    offsets: list[tuple[int, int]] = field(default_factory=list)
    special_tokens_mask: list[int] = field(default_factory=list)


class UnigramTokenizer:
    def __init__(self, tables: dict[str, Any], scores: Sequence[float]) -> None:
        """Takes the results of `_compile_definition`."""
        self._ids = dict(zip(tables["pieces"], count(), strict=False))
        self._scores, self._max_lengths = scores, tables["max_lengths"]
        self._segment_cached = lru_cache(maxsize=10_000)(self._segment)
        self._unknown_id = tables["unknown_id"]
        self._characters = set(tables["characters"])
        self._character_tokenizer = Tokenizer.from_str(tables["character_tokenizer"])

    def no_padding(self) -> None:
        """Padding is always off."""

    def no_truncation(self) -> None:
        """Truncation is always off."""

    def encode(self, text: str, add_special_tokens: bool = True) -> Encoding:
        split = self._character_tokenizer.encode(text, add_special_tokens=add_special_tokens)
        tokens, offsets, word_ids = split.tokens, split.offsets, split.word_ids
        is_character = map(self._characters.__contains__, tokens)
        encoding, first = Encoding(), 0
        for (word_id, is_word), group in groupby(zip(word_ids, is_character, strict=True)):
            run = tokens[first : first + len(list(group))]
            if is_word:
                segment = self._segment_cached if len(run) <= _MAX_CACHED_CHARS else self._segment
                pieces = segment("".join(run))
            else:
                # An added token, or a run of unknown characters, is a whole token already.
                pieces = [(self._ids.get(token.strip(), self._unknown_id), 1) for token in run]
            for piece_id, length in pieces:
                encoding.ids.append(piece_id)
                encoding.offsets.append((offsets[first][0], offsets[first + length - 1][1]))
                first += length
            encoding.special_tokens_mask += [int(word_id is None)] * len(pieces)
        return encoding

    def _segment(self, word: str) -> list[tuple[int, int]]:
        """Return the id and length of each piece in the most probable segmentation of `word`."""
        find_id, scores, size = self._ids.get, self._scores, len(word)
        totals, last_pieces = [0.0] + [-math.inf] * size, [(0, 0)] * (size + 1)
        for start in range(size):
            max_length = self._max_lengths.get(word[start : start + 2], 1)
            for end in range(start + 1, min(start + max_length, size) + 1):
                piece_id = find_id(word[start:end])
                # As in `tokenizers`, the longest last piece wins a tie.
                if piece_id is not None and totals[start] + scores[piece_id] > totals[end]:
                    totals[end] = totals[start] + scores[piece_id]
                    last_pieces[end] = piece_id, end - start
        pieces, end = [], len(word)
        while end:
            pieces.append(last_pieces[end])
            end -= last_pieces[end][1]
        return pieces[::-1]


def load_tokenizer(path: Path) -> Tokenizer | UnigramTokenizer:
    """Load the `tokenizer.json` at `path` for inference."""
    content = path.read_bytes()
    name = f"tokenizer-v{_CACHE_VERSION}-{hashlib.sha256(content).hexdigest()[:16]}"
    arrays = load_cached_arrays(name, lambda: _compile_definition(json.loads(content)))
    if tables := json.loads(arrays["tables"].tobytes()):
        return UnigramTokenizer(tables, array("d", arrays["scores"].tobytes()))
    return Tokenizer.from_file(str(path))


def _compile_definition(definition: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """Return `scores`, and `tables` as JSON. That is null unless UnigramTokenizer applies."""
    model, tables, vocabulary = definition["model"], None, []
    if model.get("type") == "Unigram" and not model.get("byte_fallback"):
        vocabulary, unknown_id = model["vocab"], model["unk_id"]
        pieces = [piece for piece, _ in vocabulary]
        characters = [entry for entry in vocabulary if len(entry[0]) == 1]
        character_model = model | {"vocab": [vocabulary[unknown_id], *characters], "unk_id": 0}
        overrides = {"model": character_model, "padding": None, "truncation": None}
        tables = {
            "pieces": pieces,
            "max_lengths": {piece[:2]: len(piece) for piece in sorted(pieces, key=len)},
            "unknown_id": unknown_id,
            "characters": [piece for piece, _ in characters],
            "character_tokenizer": json.dumps(definition | overrides),
        }
    return {
        "scores": np.array([score for _, score in vocabulary], np.float64),
        "tables": np.frombuffer(json.dumps(tables).encode(), np.uint8),
    }
