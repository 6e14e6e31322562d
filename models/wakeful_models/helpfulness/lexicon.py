"""Counts words by category, as LIWC does: the longest phrase, the word, or its longest stem."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from wakeful_models.core.arrays import Indices
from wakeful_models.helpfulness.speech import HAN_RUN

STEM = "*"
JOINER = "_"
MAX_ENTRY_CHARS = 60

WordLists = dict[str, str]
"""Each category's entries, with spaces between. An entry has just the categories that list it."""
Entries = dict[str, set[str]]
"""The inverse mapping: each entry's categories."""


def build_entries(lists: Mapping[str, str]) -> Entries:
    entries = defaultdict(set)
    for category, listed in lists.items():
        for entry in listed.split():
            entries[entry].add(category)
    return dict(entries)


def build_word_lists(entries: Entries, order: Iterable[str]) -> WordLists:
    ordered = sorted(entries)
    return {name: " ".join(e for e in ordered if name in entries[e]) for name in order}


def list_candidates(entry: str) -> list[str]:
    """Return the entries that would match `entry`, most specific first."""
    letters = entry.removesuffix(STEM)[:MAX_ENTRY_CHARS]
    return [entry, *(letters[:length] + STEM for length in range(len(letters), 0, -1))]


class Lexicon:
    def __init__(self, lists: WordLists) -> None:
        self.categories = list(lists)
        entries = build_entries(lists)
        # Row 0 is for the words that no list has.
        self._rows = {entry: row for row, entry in enumerate(entries, 1)}
        self._table = np.zeros((len(entries) + 1, len(lists)), np.uint8)
        for column, listed in enumerate(lists.values()):
            self._table[[self._rows[entry] for entry in listed.split()], column] = 1
        self._prefixes = {prefix for entry in entries for prefix in _list_prefixes(entry)}
        self._get_row = lru_cache(maxsize=10_000)(self._find_row)

    def count(self, words: Sequence[str]) -> Indices:
        counts: Indices = self._table[self._match(words)].sum(axis=0, dtype=np.int64)
        return counts

    def compute_coverage(self, words: Sequence[str]) -> float:
        return float(np.mean(np.array(self._match(words)) > 0))

    def _find_row(self, word: str) -> int:
        return next(
            (self._rows[entry] for entry in list_candidates(word) if entry in self._rows), 0
        )

    def _match(self, words: Sequence[str]) -> list[int]:
        rows = list(map(self._get_row, words))
        next_index, consumed = 0, set[int]()
        for first in [index for index, word in enumerate(words) if word in self._prefixes]:
            if first >= next_index and (match := self._find_longest_phrase(words, first)):
                rows[first], next_index = match
                consumed.update(range(first + 1, next_index))
        return [row for index, row in enumerate(rows) if index not in consumed]

    def _find_longest_phrase(self, words: Sequence[str], first: int) -> tuple[int, int] | None:
        """Return the table row of the longest phrase at `first`, and the index after its end."""
        phrase, match = words[first], None
        # jieba splits some words that the lists have whole, Cantonese ones above all.
        joiner = "" if HAN_RUN.match(phrase) else JOINER
        for index in range(first + 1, len(words)):
            if phrase not in self._prefixes:
                break
            stem_end = len(phrase)
            phrase += joiner + words[index]
            stems = (phrase[:end] + STEM for end in range(len(phrase), stem_end, -1))
            if row := self._rows.get(phrase) or next(filter(None, map(self._rows.get, stems)), 0):
                match = row, index + 1
        return match


def _list_prefixes(entry: str) -> list[str]:
    letters = entry.removesuffix(STEM)
    if HAN_RUN.match(letters):
        return [letters[:end] for end in range(1, len(letters))]
    return [letters[:end] for end, letter in enumerate(letters) if letter == JOINER]
