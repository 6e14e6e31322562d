"""Finds the occurrences of a pattern in a tokenized message."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from wakeful_models.text.patterns import CLAUSE_END, CLAUSE_START, GAP, Alternative, Pattern
from wakeful_models.text.words import KANA, QUESTION, STOP, split_words

# The maximum length of a gap, and distance of a guard: three words, or six CJK characters.
MAX_GAP_UNITS = 6

# Chinese chat uses の for 的.
_JAPANESE_KEY = re.compile(f"(?!の)[{KANA}]")

Spans = tuple[tuple[int, int], ...]
"""The first and last word index of each run of a match. Gaps lie between the runs."""


class TokenizedText:
    def __init__(self, folded: str) -> None:
        self.folded, self.words = folded, split_words(folded)
        self.indices_by_key: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            self.indices_by_key[word.key].append(index)
            if index:
                self.indices_by_key[f"{self.words[index - 1].key} {word.key}"].append(index - 1)
        self.keys = set(self.indices_by_key)

    @cached_property
    def japanese_clauses(self) -> set[int]:
        kana_keys = filter(_JAPANESE_KEY.match, self.keys)
        return {self.words[i].clause for key in kana_keys for i in self.indices_by_key[key]}

    def find_occurrences(self, pattern: Pattern, anchor_keys: Iterable[str]) -> set[Spans]:
        """Return the matches of `pattern`, each of which must contain one of `anchor_keys`."""
        for slot in pattern:
            if slot.required_keys and self.keys.isdisjoint(slot.required_keys):
                return set()
        slots = []
        for slot in pattern:
            if not (present := [a for a in slot.alternatives if self.keys.issuperset(a.keys)]):
                return set()
            slots.append(present)
        max_length = sum(max(map(_compute_max_length, slot)) for slot in slots)
        first_keys = set()
        for alternatives in slots:
            first_keys |= {a.steps[0][1] for a in alternatives if a.steps}
            if all(a.steps for a in alternatives):
                break
        starts = {
            start
            for key in self.keys.intersection(anchor_keys)
            for anchor in self.indices_by_key[key]
            for start in range(max(0, anchor - max_length), anchor + 1)
            if self.words[start].key in first_keys
        }
        return {spans for start in starts for spans in self._match_from(start, slots)}

    def is_within_gap(self, left: int, right: int) -> bool:
        words = self.words
        units = sum(1 if word.is_cjk else 2 for word in words[left + 1 : right])
        return left < right and words[left].clause == words[right].clause and units <= MAX_GAP_UNITS

    def _match_from(self, start: int, slots: list[list[Alternative]]) -> Iterator[Spans]:
        # A state is the spans matched so far, and the operators read since the last word.
        states: set[tuple[Spans, str]] = {((), "")}
        for slot in slots:
            states = {
                (extended, ("" if a.steps else operators) + a.trailing_operators)
                for spans, operators in states
                for a in slot
                for extended in self._match_alternative(start, spans, operators, a)
            }
            if not states:
                return
        for spans, operators in states:
            last = spans[-1][1]
            if CLAUSE_END not in operators or self._is_clause_edge(last, last + 1):
                yield spans

    def _match_alternative(
        self, start: int, spans: Spans, pending: str, alternative: Alternative
    ) -> list[Spans]:
        matches = [spans]
        for operators, key in alternative.steps:
            matches = [
                m for s in matches for m in self._match_word(start, s, pending + operators, key)
            ]
            if not matches:
                break
            pending = ""
        return matches

    def _match_word(self, start: int, spans: Spans, operators: str, key: str) -> list[Spans]:
        if not spans:
            is_anchored = CLAUSE_START not in operators or self._is_clause_edge(start, start - 1)
            return [((start, start),)] if is_anchored and self._has_key(start, key) else []
        first, last = spans[-1]
        if GAP in operators:
            return [
                (*spans, (index, index))
                for index in range(last + 1, last + MAX_GAP_UNITS + 2)
                if self._has_key(index, key) and self.is_within_gap(last, index)
            ]
        if STOP in operators and not self._has_key(last := last + 1, STOP):
            return []
        return [(*spans[:-1], (first, last + 1))] if self._has_key(last + 1, key) else []

    def _has_key(self, index: int, key: str) -> bool:
        return index < len(self.words) and self.words[index].key == key

    def _is_clause_edge(self, inside: int, outside: int) -> bool:
        words = self.words
        return (
            not 0 <= outside < len(words)
            or words[outside].clause != words[inside].clause
            or words[outside].key == QUESTION
            or words[min(inside, outside)].is_spaced_from(words[max(inside, outside)])
        )


def _compute_max_length(alternative: Alternative) -> int:
    operators = "".join(o for o, _ in alternative.steps) + alternative.trailing_operators
    return len(alternative.steps) + operators.count(STOP) + MAX_GAP_UNITS * operators.count(GAP)
