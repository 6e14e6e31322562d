"""Splits a seeker's message into the words of the affinity network.

Chinese goes through jieba, as in the paper. Japanese is cut where its script changes, and Thai,
Lao, Khmer and Burmese into overlapping pairs of letters, so that none needs a dictionary.
"""

import re
import unicodedata

from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.folding import HAN, fold

# These bound the cost of a turn and the state of a session. Few chat messages come near them.
_MAX_CHARS = 500
_MAX_WORDS = 50
_MAX_WORD_CHARS = 30

_HIRAGANA = "\u3041-\u3096"
_KATAKANA = "\u30a1-\u30fa"
_UNSPACED = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
# Python counts the vowel signs of Hebrew, Arabic and the Indic scripts as punctuation.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3"
_LETTER = rf"(?:[^\W_{HAN}\u3005-\u30ff{_UNSPACED}]|[{_MARKS}])"
_SPACED_WORD = rf"{_LETTER}+(?:['’]{_LETTER}+)*"
_WORD = re.compile(rf"(?P<han>[{HAN}]+)|(?P<unspaced>[{_UNSPACED}]+)|{_SPACED_WORD}")
_HAS_KANA = re.compile(f"[{_HIRAGANA}{_KATAKANA}]")
# A lone kanji is mostly a stem, whose ending follows in hiragana unless that is a particle.
_JAPANESE_WORD = re.compile(
    rf"[{HAN}々]{{3}}(?![{HAN}])|[{HAN}][{HAN}々]"
    rf"|[{HAN}](?:(?![がはをのもとでへや])[{_HIRAGANA}](?:たい|ない|い)?)?"
    rf"|[{_KATAKANA}][{_KATAKANA}ー]+"
    rf"|(?![がをのにへ])[{_HIRAGANA}]{{2,}}?(?=です|でし|ます|まし|ので|けど|から|[^{_HIRAGANA}]|$)"
    rf"|{_SPACED_WORD}"
)
_DIGIT = re.compile(r"\d")
_CONTACT = re.compile(
    r"[a-z\d._+-]{0,64}@[a-z\d._-]+|(?:https?://|www\.)[!-~]+"
    r"|(?:[\d〇零一二三四五六七八九幺][ ().\-–ー/]{0,3}){5,}",
    re.IGNORECASE,
)


def mask_contacts(text: str) -> str:
    """Replace phone numbers, URLs and handles with spaces, preserving offsets."""
    return _CONTACT.sub(lambda match: " " * len(match[0]), text)


def extract_words(text: str, segmenter: Segmenter) -> list[str]:
    """Return distinct words in order, in their original script. Words with digits are dropped."""
    text = mask_contacts(unicodedata.normalize("NFKC", text[:_MAX_CHARS]).lower())
    words: list[str] = []
    for match in (_JAPANESE_WORD if _HAS_KANA.search(text) else _WORD).finditer(text):
        run = match[0]
        if match.lastgroup == "han":
            words += [run[start:end] for start, end in segmenter.find_word_spans(fold(run))]
        elif match.lastgroup == "unspaced":
            words += _split_letter_pairs(run)
        elif len(run) <= _MAX_WORD_CHARS and not _DIGIT.search(run):
            words.append(run)
    return list(dict.fromkeys(words))[:_MAX_WORDS]


def _split_letter_pairs(run: str) -> list[str]:
    starts = [i for i, char in enumerate(run) if not unicodedata.category(char).startswith("M")]
    ends = [*starts[2:], len(run)]
    return [run[start:end] for start, end in zip(starts, ends, strict=False)]
