"""Plots the sweep's rates against the threshold, with their intervals."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from wakeful.report.svg import HALF_WIDTH, Svg
from wakeful.workflows.evaluation.sweep.report import SystemSweep

COLORS = ("blue", "amber")
_HEIGHT = 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 34, HALF_WIDTH - 8, 8, _HEIGHT - 36
_MAX_TICK_COUNT = 5


def plot_rate(systems: Sequence[SystemSweep], field: str, title: str) -> Markup:
    """Plot the `field` of each `SweepPoint`. A dot marks each system's configured threshold."""
    svg = Svg(HALF_WIDTH, _HEIGHT, f"{title}, by threshold")
    highest = max(getattr(point, field).high for system in systems for point in system.points)
    steps = (factor * 10**power for power in range(-2, 3) for factor in (1, 2, 5))
    step = next(step for step in steps if step * _MAX_TICK_COUNT >= highest)
    tick_count = max(1, math.ceil(highest / step))

    def project(threshold: float, rate: float) -> tuple[float, float]:
        y = _BOTTOM - (_BOTTOM - _TOP) * rate / (step * tick_count)
        return round(_LEFT + (_RIGHT - _LEFT) * threshold, 1), round(y, 1)

    def format_points(system: SystemSweep, bound: str) -> list[str]:
        rates = ((p.threshold, getattr(getattr(p, field), bound)) for p in system.points)
        return ["{},{}".format(*project(*rate)) for rate in rates]

    for tick in range(tick_count + 1):
        _, y = project(0, tick * step)
        svg.add_line(_LEFT, y, _RIGHT, y)
        svg.add_text(_LEFT - 6, y, f"{tick * step:g}", "end", "quiet")
    for tick in range(6):
        svg.add_text(project(tick / 5, 0)[0], _BOTTOM + 12, f"{tick / 5:g}", color="quiet")
    svg.add_text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, "Threshold", color="quiet")
    for system, color in zip(systems, COLORS, strict=False):
        outline = format_points(system, "high") + format_points(system, "low")[::-1]
        svg.add_shape("polygon", color, points=" ".join(outline))
        svg.add_shape(
            "polyline", f"stroke {color}", points=" ".join(format_points(system, "value"))
        )
        current_rate = getattr(system.current_point, field).value
        x, y = project(system.threshold, current_rate)
        svg.add_shape("circle", color, f"{system.name}: {current_rate:g}", cx=x, cy=y, r=4)
    return svg.render()
