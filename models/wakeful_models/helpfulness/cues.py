"""The paper's linguistic cues: each speaker's word rates, and their synchrony.

Follows "Effective Prediction and Important Counseling Experience for Perceived Helpfulness"
(doi:10.3389/fpubh.2022.817570). It counts with LIWC, which is licensed; we count with our own lists
unless a helpline gives its dictionary. We have no tagger, so nouns are not counted and verbs come
from a list. We add the number of turns and their length, for whole sessions.
"""

import re
from typing import NamedTuple

import numpy as np

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.helpfulness.categories import CATEGORIES, EMOTIONS, STYLE_MATCHED, STYLISTIC
from wakeful_models.helpfulness.lexicon import Lexicon, WordLists
from wakeful_models.helpfulness.speech import HAN_RUN, Exchange, Speech

SPEAKERS = ("seeker", "counselor")
SYNCHRONY = "synchrony"
TOPIC_KINDS = ("symptoms", "factors")

_PUNCTUATION = {
    "period": ".。",
    "comma": ",、",
    "colon": ":;",
    "question_mark": "?",
    "exclamation": "!",
    "dash": "-–—",
    "quote": '"“”「」',
    "parenthesis": "()",
    "other_mark": "/&*#%~…",
}
_SURFACE_FEATURES = (
    "word_count",
    "sentence_count",
    "turn_count",
    "words_per_sentence",
    "words_per_turn",
    "long_words",
    *_PUNCTUATION,
)
_SENTENCE = re.compile(r"\w[^.!?。\n]*")
_LONG_LETTERS, _LONG_HAN = 7, 4


class Cue(NamedTuple):
    source: str
    type: str
    label: str

    @property
    def name(self) -> str:
        return f"{self.source}.{self.label}"

    @property
    def group(self) -> str:
        return f"{self.source}.{self.type}"


def compute_topic_consistency(first: Mask, second: Mask) -> float:
    """Return the Jaccard similarity of two topic masks."""
    return int((first & second).sum()) / max(1, int((first | second).sum()))


def compute_style_matching(first: Floats, second: Floats) -> float:
    """Return language style matching, from the rates of nine function word categories."""
    return float(np.mean(1 - np.abs(first - second) / (first + second + 0.0001)))


def compute_emotional_similarity(first: Floats, second: Floats) -> float:
    """Return the cosine of the seven emotion rates, or 0 if either vector is zero."""
    norm_product = float(np.sqrt((first @ first) * (second @ second)))
    return float(first @ second) / norm_product if norm_product else 0.0


class CueExtractor:
    def __init__(self, lists: WordLists, topics: dict[str, WordLists]) -> None:
        self.lexicon = Lexicon(lists)
        topic_lists = {
            f"{kind}_{n}": words for kind in TOPIC_KINDS for n, words in topics[kind].items()
        }
        self._topics, self._symptom_count = Lexicon(topic_lists), len(topics["symptoms"])
        self._style_columns = [self.lexicon.categories.index(name) for name in STYLE_MATCHED]
        self._emotion_columns = [self.lexicon.categories.index(name) for name in EMOTIONS]
        speaker_cues = [
            *(
                (CATEGORIES[name].type, name) if name in CATEGORIES else ("other", f"liwc_{name}")
                for name in lists
            ),
            *((STYLISTIC, name) for name in _SURFACE_FEATURES),
            *(("topic", name) for name in topic_lists),
        ]
        self.cues = [
            *(Cue(speaker, *cue) for speaker in SPEAKERS for cue in speaker_cues),
            *(Cue(SYNCHRONY, "topic_consistency", f"{kind}_consistency") for kind in TOPIC_KINDS),
            Cue(SYNCHRONY, "style_matching", "style_matching"),
            Cue(SYNCHRONY, "emotional_similarity", "emotional_similarity"),
        ]

    def extract_cues(self, exchange: Exchange) -> Floats:
        """Return a value for each of `cues`. Both speakers must have at least one word."""
        rates = [100 * self.lexicon.count(s.words) / len(s.words) for s in exchange.sides]
        topics = [self._topics.count(s.words) > 0 for s in exchange.sides]
        synchrony = [
            compute_topic_consistency(
                *(side_values[: self._symptom_count] for side_values in topics)
            ),
            compute_topic_consistency(
                *(side_values[self._symptom_count :] for side_values in topics)
            ),
            compute_style_matching(*(side_values[self._style_columns] for side_values in rates)),
            compute_emotional_similarity(
                *(side_values[self._emotion_columns] for side_values in rates)
            ),
        ]
        sides = zip(rates, map(_compute_surface_features, exchange.sides), topics, strict=True)
        parts = [part for side in sides for part in side]
        # The forest's thresholds are fitted to single precision.
        return np.concatenate([*parts, synchrony], dtype=np.float32)


def _compute_surface_features(speech: Speech) -> Floats:
    count, sentences = len(speech.words), len(_SENTENCE.findall(speech.folded))
    long_words = sum(
        len(word) >= _LONG_LETTERS or (not word.isascii() and bool(HAN_RUN.match(word)))
        for word in speech.words
        if len(word) >= _LONG_HAN
    )
    marks = (sum(map(speech.folded.count, characters)) for characters in _PUNCTUATION.values())
    totals = [count, sentences, speech.turn_count]
    means = [count / max(1, sentences), count / speech.turn_count]
    return np.array([*totals, *means, *(100 * n / count for n in (long_words, *marks))])
