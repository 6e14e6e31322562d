"""Charts of counts and shares. They take `Figure`s, so suppressed values cannot be drawn."""

import math
from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from wakeful.report.suppression import Figure
from wakeful.report.svg import FULL_WIDTH, THIRD_WIDTH, Svg, estimate_width

_SHARE_STEPS = (0.01, 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)


def draw_columns(
    labels: Sequence[str], counts: Sequence[Figure], width: int = FULL_WIDTH
) -> Markup:
    top, base = 18, 130
    svg = Svg(width, base + 22, _describe(labels, counts))
    step = width / max(len(counts), 4)
    centers = [(index + 0.5) * step for index in range(len(counts))]
    max_value = max(count.value or 0 for count in counts) or 1
    for x, label, count in zip(centers, labels, counts, strict=True):
        height, tooltip = (count.value or 0) / max_value * (base - top), f"{label}: {count.text}"
        if height:
            box = {"x": x - 0.38 * step, "y": base - height, "width": 0.76 * step, "height": height}
            svg.add_shape("rect", "blue", tooltip, **box)
        svg.add_text(x, base - height - 8, _abbreviate(count, step))
    svg.add_line(0, base, width, base)
    _add_axis_labels(svg, centers, labels, base + 13, width)
    return svg.render()


def draw_trend(labels: Sequence[str], shares: Sequence[Figure], width: int = FULL_WIDTH) -> Markup:
    """Draw a line chart whose y axis starts at zero. A suppressed share leaves a gap."""
    left, top, base = 34, 8, 78 if width == THIRD_WIDTH else 120
    svg = Svg(width, base + 22, _describe(labels, shares))
    max_value = next(step for step in _SHARE_STEPS if all((s.value or 0) <= step for s in shares))
    for tick in (0, max_value / 2, max_value):
        y = base - tick / max_value * (base - top)
        svg.add_line(left, y, width, y)
        svg.add_text(left - 4, y, f"{round(100 * tick, 1):g}%", "end", "quiet")
    step = (width - left) / len(shares)
    centers = [left + (index + 0.5) * step for index in range(len(shares))]
    points = [
        None if share.value is None else (x, base - share.value / max_value * (base - top))
        for x, share in zip(centers, shares, strict=True)
    ]
    for start, end in pairwise(points):
        if start and end:
            svg.add_line(*start, *end, "stroke blue")
    for point, label, share in zip(points, labels, shares, strict=True):
        if point:
            svg.add_shape(
                "circle", "blue", f"{label}: {share.text}", cx=point[0], cy=point[1], r=2.6
            )
    _add_axis_labels(svg, centers, labels, base + 13, width)
    return svg.render()


def _abbreviate(count: Figure, spacing: float) -> str:
    if count.value is None:
        return count.text.replace("under ", "<")
    text = count.text.replace("about ", "~")
    if estimate_width(text) > spacing and count.value >= 1_000:
        return f"{count.value / 1_000:.{int(count.value < 9_950)}f}k"
    return text if estimate_width(text) <= spacing else text.lstrip("~")


def _add_axis_labels(
    svg: Svg, centers: Sequence[float], labels: Sequence[str], y: float, width: float
) -> None:
    half = max(map(estimate_width, labels)) / 2
    spacing = centers[1] - centers[0] if len(centers) > 1 else width
    stride = math.ceil((2 * half + 8) / spacing)
    for x, label in list(zip(centers, labels, strict=True))[::stride]:
        if x + 0.8 * half <= width:
            svg.add_text(max(x, 0.9 * half), y, label, color="quiet")


def _describe(labels: Sequence[str], figures: Sequence[Figure]) -> str:
    return "; ".join(
        f"{label}: {figure.text}" for label, figure in zip(labels, figures, strict=True)
    )
