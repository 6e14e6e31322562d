"""Each speaker's text and mean vector: the input of the helpfulness model."""

import re
import sys
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wakeful_models.core.arrays import Floats
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.folding import HAN, fold
from wakeful_models.text.language import identify_language

# Bounds the time spent on one session at close.
MAX_CHARS = 100_000

# Not text.words.split_words, which cuts contractions and respells words: LIWC lists do neither.
_LETTERS = rf"[^\W\d_{HAN}]+"
_WORD = re.compile(rf"{_LETTERS}(?:'{_LETTERS})*|\d+")
HAN_RUN = re.compile(rf"([{HAN}]+)")


def split_spaced_words(folded: str) -> list[str]:
    return _WORD.findall(folded)


def split_into_words(folded: str, segmenter: Segmenter) -> list[str]:
    words: list[str] = []
    for index, run in enumerate(HAN_RUN.split(folded)):
        words += (
            [run[a:b] for a, b in segmenter.find_word_spans(run)]
            if index % 2
            else split_spaced_words(run)
        )
    # Interned, as training keeps every session's words in memory.
    return list(map(sys.intern, words))


@dataclass(frozen=True, slots=True)
class Speech:
    """All of one speaker's turns."""

    folded: str
    words: list[str]
    turn_count: int
    vector: Floats | None
    """The mean of the encoder's window vectors. None if encoding failed for any turn."""

    @classmethod
    def from_turns(cls, turns: Sequence[EncodedTurn], role: Role, segmenter: Segmenter) -> Self:
        speaker_turns = [turn for turn in turns if turn.role == role and turn.text.strip()]
        folded = fold("\n".join(turn.text for turn in speaker_turns)[:MAX_CHARS])
        windows = [turn.encoded.vectors for turn in speaker_turns if turn.encoded]
        is_fully_encoded = len(windows) == len(speaker_turns) and any(map(len, windows))
        vector = (
            np.concatenate(windows).mean(axis=0, dtype=np.float32) if is_fully_encoded else None
        )
        return cls(folded, split_into_words(folded, segmenter), len(speaker_turns), vector)


@dataclass(frozen=True, slots=True)
class Exchange:
    """A question and its answer, or a whole session. A bot's turns are left out."""

    seeker: Speech
    counselor: Speech

    @classmethod
    def from_turns(cls, turns: Sequence[EncodedTurn], segmenter: Segmenter) -> Self:
        return cls(
            *(Speech.from_turns(turns, role, segmenter) for role in (Role.SEEKER, Role.COUNSELOR))
        )

    @property
    def sides(self) -> tuple[Speech, Speech]:
        return self.seeker, self.counselor

    @property
    def is_session(self) -> bool:
        return min(self.seeker.turn_count, self.counselor.turn_count) > 1

    def find_problem(self, language: str | None, covered: Container[str]) -> str | None:
        """Return the reason why this exchange cannot be rated, or None."""
        if not self.seeker.words or not self.counselor.words:
            return "It needs words from both the seeker and a counselor."
        if self.seeker.vector is None or self.counselor.vector is None:
            return "A turn could not be read."
        if language is None:
            return "There is too little text to tell its language."
        if language not in covered:
            return f"The word lists do not cover its language, {language}."
        return None

    def resolve_language(self, session_language: str | None) -> str | None:
        """Return `session_language`, or the counselor's language if it is None."""
        return session_language or identify_language(self.counselor.folded)


def iter_replies(turns: Sequence[EncodedTurn]) -> Iterator[tuple[int, Sequence[EncodedTurn]]]:
    """Yield (first turn index, turns) for each counselor reply with the seeker turns it answers."""
    start, reply = 0, None
    for index, turn in enumerate(turns):
        if turn.role == Role.SEEKER and reply is not None:
            yield reply, turns[start:index]
            start, reply = index, None
        elif turn.role == Role.COUNSELOR and reply is None:
            reply = index
    if reply is not None:
        yield reply, turns[start:]
