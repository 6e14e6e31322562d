"""Tokenizes folded text for phrase matching."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from wakeful_models.text.folding import HAN

STOP = "|"
QUESTION = "?"
KANA = "\u3041-\u3096\u30a1-\u30fa"

_INVISIBLE = "\u00ad\u0300-\u036f\u200b-\u200d\u2060\ufeff"
_LETTER = rf"[^\W\d_{HAN}{KANA}ー]"
_UNIT = re.compile(
    rf"(?P<cjk>[{HAN}{KANA}][\u3099\u309a]?ー*)"
    rf"|(?P<word>{_LETTER}(?:{_LETTER}|[{_INVISIBLE}])*|\d+|[+%])"
    r"|(?P<question>\?)"
    r"|(?P<emoji>[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])"
    r"|(?P<stop>[.,;:!¡¿()\[\]{}\n~…。、【】《》—–]+| - )"
)
_NOT_PART_OF_SPELLING = re.compile(f"[{_INVISIBLE}]")
_REPEATED_LETTER = re.compile(r"([a-z])\1+")


@dataclass(slots=True)
class Word:
    """A token: a word, a Han or kana character, an emoji, a question mark or other punctuation."""

    key: str
    start: int
    end: int
    clause: int
    is_cjk: bool = False

    def is_spaced_from(self, following: Word) -> bool:
        """Chinese and Japanese chat use a space where other languages use a comma."""
        return (self.is_cjk or following.is_cjk) and self.end < following.start


@lru_cache(maxsize=20_000)
def _normalize_spelling(word: str) -> str:
    """Remove accents and repeated letters, which vary in chat spelling."""
    decomposed = unicodedata.normalize("NFKD", word.replace("œ", "oe"))
    return _REPEATED_LETTER.sub(r"\1", _NOT_PART_OF_SPELLING.sub("", decomposed))


def split_words(folded: str) -> list[Word]:
    words: list[Word] = []
    clause = 0
    for unit in _UNIT.finditer(folded):
        kind, (start, end) = unit.lastgroup, unit.span()
        if kind == "word":
            words.append(Word(_normalize_spelling(unit[0][:60]), start, end, clause))
        elif kind == "cjk":
            if words and words[-1].is_cjk and words[-1].end < start:
                clause += 1
            # Half-width kana have a separate voicing mark. The length mark ー varies in chat.
            key = unicodedata.normalize("NFC", unit[0].rstrip("ー"))
            words.append(Word(key, start, end, clause, is_cjk=True))
        elif kind == "question":
            words.append(Word(QUESTION, start, end, clause))
            clause += 1
        else:
            words.append(Word(unit[0] if kind == "emoji" else STOP, start, end, clause + 1))
            clause += 2
    return words
