"""Each tag's keywords across many conversations, after the issue-tagging paper.

The paper runs integrated gradients over 10,000 conversations, which would take a CPU hours. We run
occlusion over a few turns to find candidates, then count the candidates in the whole sample. A word
stays if several people used it, and more often under the tag than elsewhere.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from wakeful.report.data import ReportData
from wakeful.report.records import Record
from wakeful_models.core.records import Role
from wakeful_models.helpfulness.speech import split_into_words
from wakeful_models.tags.keywords import KeywordFinder, OcclusionAttributor
from wakeful_models.tags.support import find_supporting_turns
from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.folding import fold
from wakeful_models.text.scrub import scrub

_MAX_WORDS = 10
_MAX_LINKS = 18
_MIN_LIFT, _MIN_MARGIN = 1.3, 0.04
_NON_TOPIC_TAGS = {"did_not_engage", "other", "prank", "testing"}
# Hiragana mostly spells Japanese endings and particles, and a long run of it is a quotation.
_SEPARATORS = re.compile("[\u3041-\u309f'’]")


@dataclass(frozen=True)
class TagKeywords:
    tag: str
    people: int
    uses: dict[str, int]
    """The number of people who used each word, most distinctive word first."""
    links: dict[tuple[str, str], int]


def list_sampled_tags(data: ReportData) -> list[str]:
    """Return the tags with enough sampled conversations, most frequent first."""
    known = set(data.analyzer.bundle.tags.tags) - _NON_TOPIC_TAGS
    counts = Counter(tag for record in data.sample for tag in sorted(record.tags & known))
    return [tag for tag, count in counts.most_common() if count >= data.policy.min_compared]


def find_keywords(data: ReportData, tags: Sequence[str]) -> list[TagKeywords]:
    segmenter, budget = data.analyzer.turn_pipeline.matcher.segmenter, data.scope.keyword_turns
    attributor = OcclusionAttributor(data.analyzer.bundle.tags, data.analyzer.turn_pipeline.encoder)
    finder, tags = KeywordFinder(attributor, segmenter), tags[:budget]
    spellings: dict[str, str] = {}
    candidates: dict[str, set[str]] = {tag: set() for tag in tags}
    for tag in tags:
        for window in _select_windows(data, tag, budget // len(tags)):
            keywords = _SEPARATORS.sub(" ", " ".join(finder.find_keywords(tag, [window]))).split()
            # In Japanese, a single kanji is usually a fragment of a word that jieba does not know.
            min_length = 2 if _SEPARATORS.search(window) else 1
            for word in (word for word in keywords if len(word) >= min_length):
                spellings.setdefault(fold(word), word)
                candidates[tag].add(fold(word))
    documents = [
        (r.tags, _extract_seeker_words(r, segmenter) & spellings.keys()) for r in data.sample
    ]
    results = (
        _count_keywords(tag, candidates[tag], documents, spellings, data.policy.min_size)
        for tag in tags
    )
    return [result for result in results if result.uses]


def _select_windows(data: ReportData, tag: str, limit: int) -> Iterable[str]:
    """Return the highest-scoring passage from each of up to `limit` conversations with `tag`."""
    windows: dict[str, None] = {}
    for record in data.sample:
        if tag in record.tags and len(windows) < limit:
            support = find_supporting_turns(data.analyzer.bundle.tags, record.load_turns(), [tag])
            windows |= dict.fromkeys(turn.text for turn in support[tag][:1])
    return windows


def _extract_seeker_words(record: Record, segmenter: Segmenter) -> set[str]:
    text = "\n".join(turn.text for turn in record.load_turns() if turn.role == Role.SEEKER)
    return set(split_into_words(_SEPARATORS.sub(" ", fold(scrub(text))), segmenter))


def _count_keywords(
    tag: str,
    candidates: set[str],
    documents: Sequence[tuple[frozenset[str], set[str]]],
    spellings: dict[str, str],
    min_count: int,
) -> TagKeywords:
    tagged = [words & candidates for tags, words in documents if tag in tags]
    tag_counts = Counter(word for words in tagged for word in words)
    other_counts = Counter(word for tags, words in documents if tag not in tags for word in words)
    margins = {}
    for word, count in sorted(tag_counts.items()):
        tag_rate, other_rate = (
            count / len(tagged),
            other_counts[word] / max(1, len(documents) - len(tagged)),
        )
        if count >= min_count and tag_rate >= max(_MIN_LIFT * other_rate, other_rate + _MIN_MARGIN):
            margins[word] = tag_rate - other_rate
    selected = sorted(margins, key=lambda word: -margins[word])[:_MAX_WORDS]
    pairs = Counter(p for words in tagged for p in combinations(sorted(words & set(selected)), 2))
    return TagKeywords(
        tag,
        len(tagged),
        {spellings[word]: tag_counts[word] for word in selected},
        {
            (spellings[first], spellings[second]): count
            for (first, second), count in pairs.most_common(_MAX_LINKS)
            if count >= min_count
        },
    )
