"""Prints measured figures as rows of the table in docs/speed.md."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    details: str
    """The measurements from which `value` was computed."""
    minimum: float | None = None
    maximum: float | None = None
    unit: str = "times"

    @property
    def missed(self) -> bool:
        too_low = self.minimum is not None and self.value < self.minimum
        return too_low or (self.maximum is not None and self.value > self.maximum)

    def __str__(self) -> str:
        value = (
            f"{self.value:.{0 if self.value >= 20 or not self.value else 2}f} {self.unit}".strip()
        )
        return f"| {self.measure} | {value} | {self.details} |"


def report_figures(*figures: Figure) -> None:
    """Print `figures` and exit, with a non-zero status if any is outside its bounds."""
    print(*figures, sep="\n")
    misses = [f"{f.measure}: outside [{f.minimum}, {f.maximum}]" for f in figures if f.missed]
    sys.exit("\n".join(misses) or None)
