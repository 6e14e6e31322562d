"""Running totals. Memory grows with the number of days, and eight bytes per conversation."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo

from wakeful.analysis.source_summary import MAX_TIMESTAMP
from wakeful.report.comparisons import Moments
from wakeful.report.people import PeopleCounter
from wakeful.report.records import Record
from wakeful.schemas.display_names import get_display_name
from wakeful_models.core.records import Role
from wakeful_policies.departure import Ending

SHIFTS = ("Night, 00 to 08", "Day, 08 to 16", "Evening, 16 to 24")
ALL = "all"

# Bounds memory if a column of unique ids is mapped to `channel`.
_MAX_GROUPS = 200
_MAX_TAGS = 2_000

Key = str | tuple[str | int, ...]
Counts = Counter[Key]
WaitHistogram = Counter[float]
"""Counts by wait in seconds. Infinity means no response."""

SHARES: dict[str, tuple[Key, Key]] = {
    "At elevated or imminent risk": ("at_risk", ALL),
    "Asked about suicide, if at risk": ("asked", "asked_known"),
    "Left early": (("ending", Ending.PREMATURE), ALL),
    "Better off, by survey": ("improved", "outcome_known"),
}
"""The numerator and denominator of each share that is compared between groups and periods."""


@dataclass
class Group:
    name: str = ""
    days: defaultdict[date | None, Counts] = field(default_factory=lambda: defaultdict(Counter))
    people: set[str] = field(default_factory=set)
    """At most `min_group_size` entries: enough to decide on suppression."""
    replies: WaitHistogram = field(default_factory=Counter)

    @property
    def counts(self) -> Counts:
        total = Counts()
        for counts in self.days.values():
            total.update(counts)
        return total


@dataclass
class EndingTotals:
    """Totals for one ending, for the departure paper's comparisons."""

    counts: Counts = field(default_factory=Counter)
    measures: defaultdict[str, Moments] = field(default_factory=lambda: defaultdict(Moments))

    def merge(self, other: EndingTotals) -> None:
        self.counts.update(other.counts)
        for name, moments in other.measures.items():
            self.measures[name].merge(moments)


class Totals:
    def __init__(self, zone: tzinfo, min_group_size: int) -> None:
        self.zone, self._min_size = zone, min_group_size
        self.overall = Group()
        self.groups: dict[str, dict[str, Group]] = {"channel": {}, "language": {}}
        self.replies = defaultdict[str, WaitHistogram](Counter)
        self.acknowledgements = defaultdict[str, WaitHistogram](Counter)
        self.endings = defaultdict[tuple[str, bool], EndingTotals](EndingTotals)
        """By ending, and by whether they were below the paper's minimum length."""
        self.breakdowns = defaultdict[str, dict[str, Group]](dict)
        self.tags: dict[str, Group] = {}
        """Only each tag's name and people. Its counts are in `overall`."""
        self.model_tags: set[str] = set()
        self.people = PeopleCounter()
        self.bundles: set[str] = set()

    def add(self, record: Record) -> None:
        opened, wait = self._to_local_time(record.opened_at), record.first_reply_seconds
        keys = [*_list_keys(record), *_list_label_keys(record), *self._add_tags(record)]
        for group in (self.overall, *self._get_groups(record)):
            group.days[opened and opened.date()].update(keys)
            if len(group.people) < self._min_size:
                group.people.add(record.person)
            if wait is not None:
                group.replies[_round_wait(wait)] += 1
        if opened:
            time_keys = [("weekday", opened.weekday()), ("hour", opened.hour)]
            self.overall.days[opened.date()].update([*time_keys, ("shift", _get_shift(opened))])
        if opened and wait is not None:
            for name in (_get_shift(opened), *["at_risk"] * record.result.risk.level.at_risk):
                self.replies[name][_round_wait(wait)] += 1
        self.people.add(record.person)
        self._add_alerts(record)
        self._add_ending(record)
        self.bundles.add(record.result.bundle)

    def is_too_small(self, min_count: int) -> bool:
        return self.overall.counts[ALL] < min_count or len(self.overall.people) < self._min_size

    def get_named_groups(self, kind: str) -> dict[str, Group]:
        return self.select_large_groups(self.groups[kind])

    def select_large_groups(self, groups: dict[str, Group]) -> dict[str, Group]:
        """Return the groups of at least `min_group_size` people, largest first."""
        large = [pair for pair in groups.items() if len(pair[1].people) >= self._min_size]
        return dict(sorted(large, key=lambda pair: (-pair[1].counts[ALL], pair[0])))

    def _get_groups(self, record: Record) -> Iterator[Group]:
        defaults = {"channel": record.result.channel, "language": record.result.language.code}
        for kind, groups in self.groups.items():
            name = record.answers.names.get(kind) or (defaults[kind] or "").strip()
            if name and (name in groups or len(groups) < _MAX_GROUPS):
                yield groups.setdefault(name, Group())
        for column, name in record.answers.breakdowns.items():
            groups, key = self.breakdowns[column], name.casefold()
            if name and (key in groups or len(groups) < _MAX_GROUPS):
                yield groups.setdefault(key, Group(name))

    def _add_tags(self, record: Record) -> list[Key]:
        """Register the tags of `record`, and return their keys."""
        self.model_tags.update(score.tag for score in record.result.tags)
        tags, keys = record.answers.staff_tags, list[Key]()
        prefixes = ["tag"] if tags is None else ["tag", "staff_tag"]
        if tags is None:
            tags = {tag: get_display_name(tag) for tag in record.suggested}
        else:
            keys += ["tagged", *["custom_tags"] * bool(tags.keys() - self.model_tags)]
        for tag, name in tags.items():
            if tag in self.tags or len(self.tags) < _MAX_TAGS:
                people = self.tags.setdefault(tag, Group(name)).people
                if len(people) < self._min_size:
                    people.add(record.person)
                keys += [(prefix, tag) for prefix in prefixes]
        return keys

    def _add_alerts(self, record: Record) -> None:
        for alert in record.alerts:
            if alert.at is None or not (raised := self._to_local_time(alert.at)):
                continue
            self.overall.days[raised.date()]["alerts", _get_shift(raised)] += 1
            wait = math.inf if alert.acknowledged_at is None else alert.acknowledged_at - alert.at
            for name in (ALL, _get_shift(raised)):
                self.acknowledgements[name][_round_wait(wait)] += 1

    def _add_ending(self, record: Record) -> None:
        if not (departure := record.result.departure):
            return
        totals, answers = (
            self.endings[departure.ending, departure.below_minimum_length],
            record.answers,
        )
        totals.counts.update([ALL, *["surveyed"] * answers.surveyed, *answers.choices.items()])
        measures = {**answers.numbers, "exchanges": departure.exchange_count}
        if turns := [turn for turn in record.outline if turn.role != Role.BOT]:
            measures["messages"] = len(turns)
            measures["characters"] = sum(turn.char_count for turn in turns) / len(turns)
            if turns[0].at is not None and turns[-1].at is not None:
                measures["minutes"] = (turns[-1].at - turns[0].at) / 60
        for name, value in measures.items():
            totals.measures[name].add(value)

    def _to_local_time(self, at: float | None) -> datetime | None:
        """Convert `at` to local time. Exports use the years 1 and 9999 for a missing date."""
        if at is None or not 0 < at < MAX_TIMESTAMP:
            return None
        return datetime.fromtimestamp(at, self.zone)


def _list_keys(record: Record) -> Iterator[Key]:
    result, departure = record.result, record.result.departure
    flags = {
        ALL: True,
        "at_risk": result.risk.level.at_risk,
        "unread": result.unassessed_count,
        "unvalidated": result.language.status == "unvalidated",
        "expired": result.turn_count and not record.outline,
        "overridden": record.overrides,
        "identified": record.is_identified,
        "asked_known": record.asked_about_suicide is not None,
        "asked": record.asked_about_suicide,
        "outcome_known": "improved" in record.answers.choices,
        "improved": record.answers.choices.get("improved"),
    }
    yield from (name for name, is_set in flags.items() if is_set)
    yield "risk", result.risk.level
    yield from (("danger", item) for item in {item.signal for item in result.safeguarding})
    yield from (("suggested", tag) for tag in record.suggested)
    yield from (("override", direction) for direction in record.overrides)
    for alert in record.alerts:
        yield from ["alerts", *["escalated"] * alert.escalated]
    if departure:
        yield "ending", departure.ending
        if result.risk.level.at_risk:
            yield "at_risk", departure.ending
        yield "last_speaker", departure.ending, departure.last_speaker or ""


def _list_label_keys(record: Record) -> Iterator[Key]:
    """Yield the keys that compare predictions with staff labels."""
    if (confirmed := record.answers.tags) is not None:
        yield "reviewed"
        both = confirmed & record.suggested
        for name, tags in {
            "offered": record.suggested,
            "chosen": confirmed,
            "agreed": both,
        }.items():
            for tag in tags:
                yield from (name, (name, tag))
    if (label := record.answers.at_risk) is not None:
        yield "judged", label, record.result.risk.level.at_risk


def _get_shift(local_time: datetime) -> str:
    return SHIFTS[local_time.hour * len(SHIFTS) // 24]


def _round_wait(seconds: float) -> float:
    """Round up to a second, or to three digits above an hour, to bound the histogram's size."""
    return math.ceil(max(seconds, 0)) if seconds <= 3600 else float(f"{seconds + 5:.3g}")
