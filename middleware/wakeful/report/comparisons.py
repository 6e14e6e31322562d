"""The tests and effect sizes of the departure paper's Tables 2 to 4.

Its chi-square has no continuity correction. It does not name its t-test; ours is Welch's, as the
two groups differ in size and spread.
"""

import math
from dataclasses import dataclass

from scipy import stats

ALPHA = 0.05

_SIZES = ("negligible", "small", "medium", "large")
# Cohen's conventions.
_PHI_THRESHOLDS, _D_THRESHOLDS = (0.1, 0.3, 0.5), (0.2, 0.5, 0.8)


@dataclass
class Moments:
    """A running mean and sum of squared deviations, by Welford's method."""

    count: int = 0
    mean: float = 0
    squares: float = 0

    def add(self, value: float) -> None:
        self.merge(Moments(1, value))

    def merge(self, other: Moments) -> None:
        delta, share = other.mean - self.mean, other.count / max(1, self.count + other.count)
        self.squares += other.squares + delta * delta * self.count * share
        self.mean += delta * share
        self.count += other.count

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares / (self.count - 1))


@dataclass(frozen=True)
class Difference:
    """The difference of a second group from a first."""

    statistic: float
    p: float
    effect: float
    size: str
    details: str
    """The test's name, statistic, p-value and effect size."""

    @property
    def is_significant(self) -> bool:
        return self.p < ALPHA


def compare_shares(first: tuple[int, int], second: tuple[int, int]) -> Difference | None:
    """Compare two (count, total) pairs. Return None if there is no variance."""
    table = [[part, total - part] for part, total in (first, second)]
    count = first[1] + second[1]
    if not (first[1] and second[1] and 0 < first[0] + second[0] < count):
        return None
    statistic, p, _, expected = stats.chi2_contingency(table, correction=False)
    test, phi = f"chi-square (1, N = {count:,}) = {statistic:.2f}", math.sqrt(statistic / count)
    if expected.min() < 5:
        test, p = f"Fisher's exact test (N = {count:,})", stats.fisher_exact(table).pvalue
    effect = math.copysign(phi, second[0] / second[1] - first[0] / first[1])
    details = f"{test}, {_format_p(p)}, phi = {phi:.2f}"
    return Difference(
        float(statistic), float(p), effect, _classify_effect(phi, _PHI_THRESHOLDS), details
    )


def compare_means(first: Moments, second: Moments) -> Difference | None:
    """Run Welch's t-test. Return None if a group has under two values or there is no variance."""
    if min(first.count, second.count) < 2 or not first.squares + second.squares > 0:
        return None
    summaries = (x for group in (second, first) for x in (group.mean, group.deviation, group.count))
    statistic, p = map(float, stats.ttest_ind_from_stats(*summaries, equal_var=False))
    pooled = math.sqrt((first.squares + second.squares) / (first.count + second.count - 2))
    d = (second.mean - first.mean) / pooled
    details = f"t-test: t = {statistic:.2f}, {_format_p(p)}, Cohen's d = {d:.2f}"
    return Difference(statistic, p, d, _classify_effect(d, _D_THRESHOLDS), details)


def _classify_effect(effect: float, thresholds: tuple[float, ...]) -> str:
    return _SIZES[sum(abs(effect) >= step for step in thresholds)]


def _format_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
