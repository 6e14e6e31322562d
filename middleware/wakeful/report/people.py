"""Counts distinct and returning people, in eight bytes per conversation."""

import hashlib
from array import array

import numpy as np

from wakeful.report.suppression import TOO_FEW, Figure, SuppressionPolicy


class PeopleCounter:
    def __init__(self) -> None:
        self._hashes = array("Q")

    def add(self, person: str) -> None:
        self._hashes.frombytes(hashlib.blake2b(ascii(person).encode(), digest_size=8).digest())

    def count_by_frequency(self) -> list[int]:
        """Return the numbers of people with one, two, three or four, and more conversations."""
        frequencies = np.unique(self._hashes, return_counts=True)[1]
        return [int(count) for count in np.histogram(frequencies, [1, 2, 3, 5, np.inf])[0]]

    def format_figures(self, policy: SuppressionPolicy) -> dict[str, Figure]:
        """Beside a suppressed count the others are rounded, as they would disclose it."""
        once, *others = counts = self.count_by_frequency()
        is_rounded = any(map(policy.is_suppressed, counts))
        format_count = policy.format_rounded if is_rounded else policy.format_count
        total, returning = format_count(once + sum(others)), format_count(sum(others))
        share = TOO_FEW
        if total.value and returning.value is not None:
            format_share = policy.format_rounded_share if is_rounded else policy.format_share
            share = format_share(int(returning.value), int(total.value))
        return {"People served": total, "People who returned": returning, "Share returning": share}
