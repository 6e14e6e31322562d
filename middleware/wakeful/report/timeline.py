"""Groups days into the bins of a chart, and tests whether a share has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from statistics import median
from typing import Self

from wakeful.report.comparisons import ALPHA, compare_shares
from wakeful.report.suppression import TOO_FEW, Figure, SuppressionPolicy
from wakeful.report.totals import ALL, Counts, Group, Key

_MAX_BINS, _MIN_BINS = 31, 3
_OUTLIER_GAP = timedelta(days=730)
_OUTLIER_SHARE = 0.01

# Each unit's first day, and its label.
_UNITS: dict[str, tuple[Callable[[date], date], str]] = {
    "day": (lambda day: day, "{0.day} {0:%b}"),
    "week": (lambda day: day - timedelta(day.weekday()), "{0.day} {0:%b}"),
    "month": (lambda day: day.replace(day=1), "{0:%b %Y}"),
    "quarter": (lambda day: date(day.year, day.month - (day.month - 1) % 3, 1), "{0:%b %Y}"),
    "year": (lambda day: date(day.year, 1, 1), "{0.year}"),
}


@dataclass(frozen=True)
class Timeline:
    first: date
    last: date
    unit: str
    labels: list[str]
    bins: list[Counts]

    @classmethod
    def from_group(cls, group: Group, min_bin_count: float) -> Self | None:
        """Use the finest unit that fits the page and averages `min_bin_count` conversations per
        bin.
        """
        if not (days := _drop_outliers(_get_dated_counts(group))):
            return None
        first, last = min(days), max(days)
        every_day = [first + timedelta(n) for n in range((last - first).days + 1)]
        starts = {unit: sorted(set(map(start, every_day))) for unit, (start, _) in _UNITS.items()}
        units = [unit for unit in starts if len(starts[unit]) <= _MAX_BINS] or ["year"]
        units = [unit for unit in units if len(starts[unit]) >= _MIN_BINS] or units[:1]
        count = sum(counts[ALL] for counts in days.values())
        unit = next((u for u in units if count >= min_bin_count * len(starts[u])), units[-1])
        (get_start, label), bins = _UNITS[unit], {start: Counts() for start in starts[unit]}
        for day, counts in days.items():
            bins[get_start(day)].update(counts)
        labels = [label.format(max(day, first)) for day in bins]
        return cls(first, last, unit, labels, list(bins.values()))

    def get_shares(self, policy: SuppressionPolicy, part: Key, total: Key = ALL) -> list[Figure]:
        """Return the share in each bin. Bins under a third of the median size are suppressed."""
        threshold = median(counts[total] for counts in self.bins) / 3
        return [
            policy.format_share(c[part], c[total]) if c[total] >= threshold else TOO_FEW
            for c in self.bins
        ]


def detect_changes(
    group: Group, keys: Sequence[Key], policy: SuppressionPolicy, total: Key = ALL
) -> dict[Key, str] | None:
    """Return `up` or `down` for each key whose share differs between the halves of the period.

    ALPHA is Bonferroni-corrected for the number of keys. Return None if there is too little data.
    """
    days = [counts for _, counts in sorted(_get_dated_counts(group).items())]
    if len(days) < 2:
        return None
    cumulative = list(accumulate(counts[total] for counts in days))
    middle = min(range(1, len(days)), key=lambda day: abs(2 * cumulative[day - 1] - cumulative[-1]))
    halves = [sum(half, Counts()) for half in (days[:middle], days[middle:])]
    if min(half[total] for half in halves) < policy.min_compared:
        return None
    tests = {key: compare_shares(*((half[key], half[total]) for half in halves)) for key in keys}
    valid_tests = {key: test for key, test in tests.items() if test}
    if not valid_tests:
        return None
    return {
        key: "up" if test.effect > 0 else "down"
        for key, test in valid_tests.items()
        if test.p < ALPHA / len(valid_tests)
        and _is_material(*(half[key] / half[total] for half in halves))
    }


def _is_material(earlier: float, later: float) -> bool:
    """Require a minimum effect, as a large sample makes any change significant."""
    return abs(later - earlier) >= min(0.05, 0.2 * max(earlier, later))


def _get_dated_counts(group: Group) -> dict[date, Counts]:
    return {day: counts for day, counts in group.days.items() if day and counts[ALL]}


def _drop_outliers(days: dict[date, Counts]) -> dict[date, Counts]:
    """Drop isolated dates, such as a mistyped year, which would compress the rest into one bin."""
    runs: list[list[date]] = []
    for day in sorted(days):
        if not runs or day - runs[-1][-1] > _OUTLIER_GAP:
            runs.append([])
        runs[-1].append(day)
    sizes = [sum(days[day][ALL] for day in run) for run in runs]
    threshold = min(max(2, _OUTLIER_SHARE * sum(sizes)), max(sizes, default=0))
    kept = (run for run, size in zip(runs, sizes, strict=True) if size >= threshold)
    return {day: days[day] for run in kept for day in run}
