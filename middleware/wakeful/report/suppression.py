"""Small-cell suppression. Every count and share in the report is formatted here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    text: str
    value: float | None = None
    """None if suppressed, so that no chart can disclose it."""


TOO_FEW = Figure("too few")


@dataclass(frozen=True)
class SuppressionPolicy:
    min_size: int

    @property
    def min_compared(self) -> int:
        """The minimum denominator of a share: the count and its complement must be showable."""
        return 2 * self.min_size

    def is_suppressed(self, count: float) -> bool:
        return 0 < count < self.min_size

    def format_count(self, count: int) -> Figure:
        if self.is_suppressed(count):
            return Figure(f"under {self.min_size}")
        return Figure(f"{count:,}", count)

    def format_share(self, part: int, total: int) -> Figure:
        """Format `part` of `total`. Never 100%, which would disclose the value of every member."""
        if total < self.min_compared:
            return TOO_FEW
        bound = math.ceil(100 * self.min_size / total)
        if self.is_suppressed(part):
            return Figure(f"under {bound}%")
        if total - part < self.min_size:
            return Figure(f"over {100 - bound}%")
        percent = 100 * part / total
        digits = 1 if 0 < percent < 0.95 or percent > 99 else 0
        return Figure(f"{min(max(percent, 0.1), 99.9) if part else 0:.{digits}f}%", part / total)

    def format_partition(self, counts: Sequence[int]) -> list[Figure]:
        """Format counts with a known sum. If one is suppressed, round the rest to prevent
        subtraction.
        """
        if not any(map(self.is_suppressed, counts)):
            return [self.format_count(count) for count in counts]
        return [self.format_rounded(count) for count in counts]

    def format_partition_shares(self, counts: Sequence[int]) -> list[Figure]:
        """Format the share of each count, consistently with `format_partition`."""
        pairs = zip(counts, self.format_partition(counts), strict=True)
        return [
            self.format_share(int(figure.value or count), sum(counts)) for count, figure in pairs
        ]

    def format_rounded_share(self, part: int, total: int) -> Figure:
        """Format the share of `part` after rounding it to a multiple of `min_size`."""
        rounded = min(int(self.format_rounded(part).value or part), total)
        share = self.format_share(rounded, total)
        return Figure(f"about {share.text}", share.value) if share.value else share

    def format_rounded(self, count: int) -> Figure:
        """Round `count` to a multiple of `min_size`."""
        if count < self.min_size:
            return self.format_count(count)
        rounded = self.min_size * round(count / self.min_size)
        return Figure(f"about {rounded:,}", rounded)
