"""Matches the phrases of all packs, in every language, against a message."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wakeful_models.text.anchors import load_anchor_keys
from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.folding import fold
from wakeful_models.text.matching import MAX_GAP_UNITS, Spans, TokenizedText
from wakeful_models.text.packs import ALERTING_GROUPS, Group, Rule, list_rules, read_packs
from wakeful_models.text.patterns import Pattern, parse_phrase

_QUOTATION = re.compile(r'"[^"\n]{1,200}"|“[^“”\n]{1,200}”|「[^「」]{1,200}」|«[^«»]{1,200}»')


@dataclass(frozen=True, slots=True)
class Hit:
    group: Group
    phrase: str | None
    """The phrase as written in the pack, or None for a model's hit."""
    text: str
    """The matched substring of the message."""
    start: int
    end: int
    is_custom: bool = False
    """True if the helpline wrote the phrase, rather than copied it from a built-in pack."""
    concern: str | None = None
    """The name of the concern, for a hit in Group.SAFEGUARDING."""


@dataclass(frozen=True, eq=False)
class _Entry:
    rule: Rule
    anchor_keys: list[str]
    is_custom: bool
    is_chinese: bool

    @cached_property
    def pattern(self) -> Pattern:
        return parse_phrase(self.rule.phrase)


class _Match(NamedTuple):
    entry: _Entry
    spans: Spans
    first: int
    last: int


class PhraseMatcher:
    def __init__(self, directory: Path | None = None) -> None:
        packs = read_packs(directory)
        built_in_packs = read_packs() if directory else packs
        built_in = {rule for pack in built_in_packs.values() for rule in list_rules(pack)}
        rules = [(path, rule) for path, pack in packs.items() for rule in list_rules(pack)]
        self._entries_by_key: dict[str, list[_Entry]] = defaultdict(list)
        for (path, rule), keys in zip(rules, load_anchor_keys(rules), strict=True):
            is_chinese = path.stem.endswith(("-zh", "-yue"))
            entry = _Entry(rule, keys, rule not in built_in, is_chinese)
            for key in keys:
                self._entries_by_key[key].append(entry)
        self.segmenter = Segmenter(fold(word) for pack in packs.values() for word in pack.words)

    def find_hits(self, text: str, groups: Collection[Group]) -> list[Hit]:
        """Return one hit that no guard cancels for each of `groups`, and for each concern.

        The hit is the first custom one, or else the first. Quoted speech matches only the built-in
        phrases of ALERTING_GROUPS, whose hits the risk model can overrule.
        """
        folded = fold(text)
        # A quotation that starts the message is not reported speech.
        masked = _QUOTATION.sub(lambda q: "." * len(q[0]) if q.start() else q[0], folded)
        hits = self._select_hits(text, TokenizedText(masked), groups, allow_custom=True)
        if masked != folded:
            remaining = ALERTING_GROUPS.intersection(groups).difference(h.group for h in hits)
            hits += self._select_hits(text, TokenizedText(folded), remaining, allow_custom=False)
        return sorted(hits, key=lambda hit: (hit.start, -hit.end, hit.phrase, hit.group))

    def _select_hits(
        self, text: str, tokens: TokenizedText, groups: Collection[Group], allow_custom: bool
    ) -> list[Hit]:
        by_key = self._entries_by_key
        entries = {
            e for k in tokens.indices_by_key for e in by_key.get(k, ()) if e.rule.group in groups
        }
        phrases = (
            e for e in entries if e.rule.kind == "phrases" and (allow_custom or not e.is_custom)
        )
        candidates = sorted(
            (match for entry in phrases for match in _find_matches(entry, tokens)),
            key=lambda m: (not m.entry.is_custom, m.first, -m.last, m.entry.rule.phrase),
        )
        matched_groups = {match.entry.rule.group for match in candidates}
        # Indexed by each word that they cover, so that matching takes linear time.
        guards: dict[int, list[_Match]] = defaultdict(list)
        for entry in entries:
            if entry.rule.kind != "phrases" and entry.rule.group in matched_groups:
                for guard in _find_matches(entry, tokens):
                    for index in range(guard.first, guard.last + 1):
                        guards[index].append(guard)
        hits: dict[tuple[Group, str | None], Hit] = {}
        for match in candidates:
            group, concern, _, phrase = match.entry.rule
            if (group, concern) in hits:
                continue
            nearby = range(match.first - MAX_GAP_UNITS - 1, match.last + MAX_GAP_UNITS + 2)
            if any(_is_cancelled_by(match, g, tokens) for i in nearby for g in guards.get(i, ())):
                continue
            if not self._splits_chinese_word(match, tokens):
                start, end = tokens.words[match.first].start, tokens.words[match.last].end
                is_custom = match.entry.is_custom
                hits[group, concern] = Hit(
                    group, phrase, text[start:end], start, end, is_custom, concern
                )
        return list(hits.values())

    def _splits_chinese_word(self, match: _Match, tokens: TokenizedText) -> bool:
        first, last = tokens.words[match.first], tokens.words[match.last]
        return (
            match.last - match.first == 1
            and first.is_cjk
            and last.is_cjk
            and first.clause not in tokens.japanese_clauses
            and self.segmenter.splits_word(tokens.folded, first.start, last.end)
        )


def _find_matches(entry: _Entry, tokens: TokenizedText) -> Iterator[_Match]:
    for spans in tokens.find_occurrences(entry.pattern, entry.anchor_keys):
        first, last = spans[0][0], spans[-1][1]
        # Kanji in a Japanese clause often mean something else: 感謝 is not "thank you".
        if not (entry.is_chinese and tokens.words[first].clause in tokens.japanese_clauses):
            yield _Match(entry, spans, first, last)


def _is_cancelled_by(hit: _Match, guard: _Match, tokens: TokenizedText) -> bool:
    rule, words = guard.entry.rule, tokens.words
    if rule.group != hit.entry.rule.group or rule.concern not in {None, hit.entry.rule.concern}:
        return False
    if rule.kind == "unless":
        # 谢谢 他… is thanks and a new clause, not thanks to him.
        edges = (i for i in (hit.first - 1, hit.last) if guard.first <= i < guard.last)
        leaves_clause = any(
            words[i].is_cjk and words[i + 1].is_cjk and words[i].is_spaced_from(words[i + 1])
            for i in edges
        )
        return guard.first <= hit.last and hit.first <= guard.last and not leaves_clause
    if rule.kind == "not_before":
        return tokens.is_within_gap(hit.last, guard.first)
    # A negation counts in a gap too, but not where it is one of the phrase's own words.
    in_phrase = any(guard.first <= last and first <= guard.last for first, last in hit.spans)
    in_gap = hit.first < guard.first and guard.last < hit.last and not in_phrase
    return in_gap or tokens.is_within_gap(guard.last, hit.first)
