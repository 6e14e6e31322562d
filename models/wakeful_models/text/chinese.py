"""Chinese word segmentation: jieba plus the packs' colloquial words.

jieba's dictionary takes 50 MB and most of a second to load. The words that begin with a character
are loaded when that character first occurs instead, which gives the same segmentation.
"""

import io
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

# The sum of the frequencies in jieba's dictionary.
TOTAL_FREQUENCY = 60_101_967

_CONTEXT_CHARS = 8
_COLLOQUIAL_FREQUENCY = 2_000
_LINES_WITH_ONE_INITIAL = re.compile(r"^(.).*\n?(?:\1.*\n?)*+", re.MULTILINE)


def _create_tokenizer() -> Any:
    with warnings.catch_warnings():
        # jieba's source has old escapes and an optional pkg_resources import.
        warnings.simplefilter("ignore")
        import jieba
    return jieba.Tokenizer()


@cache
def _index_dictionary() -> dict[str, bytes]:
    """Return the lines of jieba's dictionary file by their first character."""
    lines: dict[str, bytes] = defaultdict(bytes)
    with _create_tokenizer().get_dict_file() as file:
        for match in _LINES_WITH_ONE_INITIAL.finditer(file.read().decode()):
            lines[match[1]] += match[0].encode()
    return dict(lines)


class Segmenter:
    def __init__(self, colloquial_words: Iterable[str]) -> None:
        self._colloquial_words = list(filter(None, colloquial_words))
        self._loaded_initials: set[str] = set()
        self._lock = threading.Lock()

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = _create_tokenizer()
        # jieba's initializer would unmarshal a cache from the shared temporary directory.
        tokenizer.total, tokenizer.initialized = TOTAL_FREQUENCY, True
        self._load_initials(tokenizer, (word[0] for word in self._colloquial_words))
        for word in self._colloquial_words:
            tokenizer.add_word(word, max(tokenizer.FREQ.get(word, 0), _COLLOQUIAL_FREQUENCY))
        return tokenizer

    def _load_initials(self, tokenizer: Any, characters: Iterable[str]) -> None:
        dictionary = _index_dictionary()
        for initial in set(characters) - self._loaded_initials:
            if lines := dictionary.get(initial):
                tokenizer.FREQ.update(tokenizer.gen_pfdict(io.BytesIO(lines))[0])
                self._loaded_initials.add(initial)

    def find_word_spans(self, folded: str) -> list[tuple[int, int]]:
        with self._lock:
            self._load_initials(self._tokenizer, folded)
        return [(start, end) for _, start, end in self._tokenizer.tokenize(folded, HMM=False)]

    def splits_word(self, folded: str, start: int, end: int) -> bool:
        """Return True if a word partly overlaps the span, as 见面 does for 再见 in 再见面."""
        offset = max(0, start - _CONTEXT_CHARS)
        start, end = start - offset, end - offset
        return any(
            left < start < right < end or start < left < end < right
            for left, right in self.find_word_spans(folded[offset : offset + end + _CONTEXT_CHARS])
        )


def load_function_words() -> set[str]:
    """Return jieba's adverbs, conjunctions, numerals, particles, pronouns and similar words."""
    with _create_tokenizer().get_dict_file() as file:
        entries = (line.decode().split() for line in file)
        return {word for word, _, part_of_speech in entries if part_of_speech[0] in "cdefmpqruy"}
