"""Horizontal charts of effects around zero, one row per feature."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup

from wakeful.report.svg import FULL_WIDTH, Svg, estimate_width

_ROW_HEIGHT = 24


class _RowChart:
    def __init__(
        self, names: Sequence[str], limit: float, axis_labels: tuple[str, str], description: str
    ) -> None:
        self.svg = svg = Svg(FULL_WIDTH, _ROW_HEIGHT * len(names) + 40, description)
        left, base = (
            min(max(map(estimate_width, names)) + 14, 0.55 * FULL_WIDTH),
            _ROW_HEIGHT * len(names),
        )
        self._half, self._limit = (FULL_WIDTH - left) / 2 - 16, limit or 1
        self._zero = left + self._half + 4
        for row, name in enumerate(names):
            svg.add_text(left - 10, self.get_y(row), name, "end")
            svg.add_line(left, self.get_y(row), FULL_WIDTH - 8, self.get_y(row), "rule faint")
        svg.add_line(self._zero, 0, self._zero, base, "rule strong")
        tick = float(f"{0.7 * self._limit:.1g}")
        for value in (-tick, 0, tick):
            svg.add_text(
                self.get_x(value), base + 9, f"{value:+g}" if value else "0", color="quiet"
            )
        svg.add_text(self._zero - 12, base + 28, f"← {axis_labels[0]}", "end", "quiet")
        svg.add_text(self._zero + 12, base + 28, f"{axis_labels[1]} →", "start", "quiet")

    def get_x(self, value: float) -> float:
        return self._zero + self._half * max(-1, min(1, value / self._limit))

    def get_y(self, row: int) -> float:
        return (row + 0.5) * _ROW_HEIGHT


def draw_intervals(
    estimates: Mapping[str, tuple[float, float]], axis_labels: tuple[str, str]
) -> Markup:
    """Draw (estimate, margin) pairs. An interval that includes zero is grey and hollow."""
    limit = max(abs(value) + margin for value, margin in estimates.values())
    description = "; ".join(
        f"{name}: {x:+.1f} ± {margin:.1f}" for name, (x, margin) in estimates.items()
    )
    rows = _RowChart(list(estimates), limit, axis_labels, description)
    for row, (value, margin) in enumerate(estimates.values()):
        color = "grey hollow" if abs(value) <= margin else "blue" if value > 0 else "amber"
        y = rows.get_y(row)
        rows.svg.add_line(
            rows.get_x(value - margin), y, rows.get_x(value + margin), y, f"stroke {color}"
        )
        rows.svg.add_shape("circle", color, f"{value:+.1f}", cx=rows.get_x(value), cy=y, r=4.5)
    return rows.svg.render()


def draw_diverging_bars(
    sums: Mapping[str, tuple[float, float]], axis_labels: tuple[str, str]
) -> Markup:
    """Draw (negative sum, positive sum) pairs."""
    description = "; ".join(f"{name}: {down:+.2g}, {up:+.2g}" for name, (down, up) in sums.items())
    rows = _RowChart(
        list(sums), max(abs(x) for pair in sums.values() for x in pair), axis_labels, description
    )
    for row, pair in enumerate(sums.values()):
        for value, color in zip(pair, ("amber", "blue"), strict=True):
            start, end = sorted((rows.get_x(0), rows.get_x(value)))
            box = {"x": start, "y": rows.get_y(row) - 7, "width": end - start, "height": 14}
            rows.svg.add_shape("rect", color, f"{value:+.2g}", **box)
    return rows.svg.render()


def draw_swarm(
    dots: Mapping[str, Sequence[tuple[float, str]]], axis_labels: tuple[str, str]
) -> Markup:
    """Draw (value, color) points. Each row is sorted, so that rows cannot be linked by position."""
    values = [abs(value) for points in dots.values() for value, _ in points]
    # Outliers are clipped, as they would compress the axis.
    limit = float(np.quantile(values, 0.995))
    rows = _RowChart(
        list(dots), limit, axis_labels, f"The spread of SHAP values for: {'; '.join(dots)}"
    )
    jitter = random.Random(0)
    for row, points in enumerate(dots.values()):
        for value, color in sorted(points):
            y = rows.get_y(row) + jitter.triangular(-9, 9)
            rows.svg.add_shape("circle", f"dot {color}", cx=rows.get_x(value), cy=y, r=2.2)
    return rows.svg.render()
