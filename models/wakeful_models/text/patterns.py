"""Parses the phrase notation of a pack, such as `^i (am|m) * off$`.

A phrase is parsed into consecutive slots of alternatives, so its size is the sum of its choices.
Listing every spelling takes their product: 135,000 for 2,800 phrases.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wakeful_models.text.folding import HAN, fold
from wakeful_models.text.words import KANA, STOP, split_words

MAX_SPELLINGS = 5_000
GAP, CLAUSE_START, CLAUSE_END = "*", "^", "$"

_INNERMOST_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_BRACKET = re.compile(r"[()]")
_OPERATOR = re.compile(r"([*^$])")
# A character that never forms one token with its neighbor.
_TOKEN_BOUNDARY = re.compile(rf"[\s*^$?{HAN}{KANA}ー]")
_VALID_SHAPE = re.compile(r"w(\*w)*")


class Alternative(NamedTuple):
    steps: tuple[tuple[str, str], ...]
    """Each word's key, after the operators and STOP that precede it."""
    trailing_operators: str
    keys: tuple[str, ...]
    """The word keys, and bigrams of keys, that every match contains."""


@dataclass(frozen=True, slots=True)
class Slot:
    alternatives: tuple[Alternative, ...]
    required_keys: frozenset[str]
    """A match contains at least one of these. Empty if the slot can match no word at all."""
    shapes: frozenset[str]
    """Each alternative with `w` for a run of words and `*` for a gap."""


Pattern = tuple[Slot, ...]


def parse_phrase(phrase: str) -> Pattern:
    """Return the slots of `phrase`. Raise ValueError if its syntax is invalid."""
    pattern = tuple(map(_parse_slot, _split_slots(fold(phrase))))
    shapes = {""}
    for slot in pattern:
        shapes = {(left + right).replace("ww", "w") for left in shapes for right in slot.shapes}
    if not all(map(_VALID_SHAPE.fullmatch, shapes)):
        raise ValueError("it needs words, and words on both sides of each *")
    return pattern


def _split_slots(phrase: str) -> list[str]:
    """Split `phrase` around its outermost choices, except inside a word such as `go(ne|ing)`."""
    cuts, depth = [0], 0
    for bracket in _BRACKET.finditer(phrase):
        depth = max(0, depth + (1 if bracket[0] == "(" else -1))
        if (bracket[0], depth) in {("(", 1), (")", 0)}:
            cuts.append(bracket.start() if depth else bracket.end())
    segments = [phrase[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True) if a != b]
    slots: list[str] = []
    for index, segment in enumerate(segments):
        if _can_join(reversed(segments[:index]), -1) and _can_join(segments[index:], 0):
            slots[-1] += segment
        elif segment:
            slots.append(segment)
    return [slot for slot in slots if not slot.isspace()]


def _can_join(segments: Iterable[str], edge: int) -> bool:
    """Return True if the first non-empty spelling of `segments` can have a letter at `edge`."""
    for segment in segments:
        has_letter, is_optional = _describe_edge(segment, edge)
        if has_letter or not is_optional:
            return has_letter
    return False


@lru_cache(maxsize=4_096)
def _describe_edge(segment: str, edge: int) -> tuple[bool, bool]:
    spellings = _expand_choices(segment)
    return any(s and not _TOKEN_BOUNDARY.match(s[edge]) for s in spellings), "" in spellings


@lru_cache(maxsize=4_096)
def _expand_choices(text: str) -> frozenset[str]:
    spellings: set[str] = set()
    pending = {text}
    while pending:
        text = pending.pop()
        if choice := _INNERMOST_CHOICE.search(text):
            before, after = text[: choice.start()], text[choice.end() :]
            pending.update(before + option + after for option in choice[1].split("|"))
        elif "|" in text:
            raise ValueError("a choice needs round brackets, as in (bye|ciao)")
        else:
            spellings.add(text)
        if len(spellings) + len(pending) > MAX_SPELLINGS:
            raise ValueError(f"a word or choice has over {MAX_SPELLINGS} spellings; split it")
    return frozenset(spellings)


@lru_cache(maxsize=4_096)
def _parse_slot(text: str) -> Slot:
    spellings = _expand_choices(text)
    variants = spellings | {spelling.replace("'", "") for spelling in spellings}
    alternatives, keys, shapes = zip(*map(_parse_alternative, variants), strict=True)
    return Slot(tuple(set(alternatives)), frozenset(keys if all(keys) else ()), frozenset(shapes))


@lru_cache(maxsize=16_384)
def _parse_alternative(spelling: str) -> tuple[Alternative, str, str]:
    """Return the alternative, its longest key, which is usually the rarest, and its shape."""
    steps, operators, shape = [], "", ""
    for piece in _OPERATOR.split(spelling):
        if piece in {GAP, CLAUSE_START, CLAUSE_END}:
            operators, shape = operators + piece, shape + GAP * (piece == GAP)
            continue
        for word in split_words(piece):
            if word.key == STOP:
                operators += STOP
            else:
                steps.append((operators, word.key))
                operators, shape = "", shape.removesuffix("w") + "w"
    keys = [key for _, key in steps[:1]]
    keys += (key if before else f"{left} {key}" for (_, left), (before, key) in pairwise(steps))
    alternative = Alternative(tuple(steps), operators, tuple(keys))
    return alternative, max(reversed(keys), key=len, default=""), shape
