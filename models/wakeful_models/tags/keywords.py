"""The issue-tagging paper's "natural keywords".

As in the paper, we attribute a tag to the tokens, keep those above a threshold, and drop stop
words, punctuation, ever-present words and function words. We attribute only the encoder's share of
the score, and only in the tag's supporting turns. Chinese parts of speech come from jieba's
dictionary; elsewhere a list of function words and common verbs stands in for a tagger. The
paper's integrated gradients need torch, so reports attribute by occlusion instead.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from wakeful_models.encoder.runtime import Encoder
from wakeful_models.tags.model import TagModel
from wakeful_models.text.chinese import Segmenter, load_function_words
from wakeful_models.text.folding import HAN, fold

_MIN_RELATIVE_ATTRIBUTION = 0.25
_MAX_KEYWORDS = 8
_WORD = re.compile(rf"(?P<han>[{HAN}]+)|[^\W\d_{HAN}]{{3,}}")
_STOP_WORDS_FILE = Path(__file__).with_name("not_keywords.txt")


type Span = tuple[int, int]


class Attributor(Protocol):
    def attribute_spans(self, tag: str, folded_text: str, spans: Sequence[Span]) -> list[float]:
        """Return the contribution of each character span to the encoder's logit for `tag`."""


class OcclusionAttributor:
    """Attributes to a span the fall in the logit when it is deleted. Needs no gradients."""

    def __init__(self, model: TagModel, encoder: Encoder) -> None:
        self._model, self._encoder = model, encoder

    def attribute_spans(self, tag: str, folded_text: str, spans: Sequence[Span]) -> list[float]:
        weights = self._model.head.vector_weights[:, self._model.get_columns(tag)]
        occluded_texts = [folded_text[:start] + folded_text[end:] for start, end in spans]
        full_logit, *occluded_logits = (
            float((encoded.vectors @ weights).max()) if encoded.spans and weights.size else 0.0
            for encoded in self._encoder.encode([folded_text, *occluded_texts])
        )
        return [full_logit - logit for logit in occluded_logits]


class KeywordFinder:
    def __init__(self, attributor: Attributor, segmenter: Segmenter) -> None:
        self._attributor, self._segmenter = attributor, segmenter
        lines = _STOP_WORDS_FILE.read_text("utf-8").splitlines()
        listed = {word for line in lines if not line.startswith("#") for word in fold(line).split()}
        self._stop_words = listed | load_function_words()

    def find_keywords(self, tag: str, windows: Sequence[str]) -> list[str]:
        strengths: Counter[str] = Counter()
        for window in windows:
            for word, strength in self._attribute(tag, fold(window), window):
                strengths[word] = max(strengths[word], strength)
        ranked = strengths.most_common(_MAX_KEYWORDS)
        return [
            word for word, x in ranked if x > 0 and x >= _MIN_RELATIVE_ATTRIBUTION * ranked[0][1]
        ]

    def _attribute(self, tag: str, folded: str, original: str) -> Iterator[tuple[str, int]]:
        spans = [
            (a, b) for a, b in self._iter_word_spans(folded) if folded[a:b] not in self._stop_words
        ]
        attributions = self._attributor.attribute_spans(tag, folded, spans)
        for (start, end), attribution in zip(spans, attributions, strict=True):
            yield original[start:end].lower(), round(1_000 * attribution)

    def _iter_word_spans(self, folded: str) -> Iterator[tuple[int, int]]:
        for word in _WORD.finditer(folded):
            if word["han"]:
                spans = self._segmenter.find_word_spans(word[0])
                yield from ((word.start() + a, word.start() + b) for a, b in spans)
            else:
                yield word.span()
