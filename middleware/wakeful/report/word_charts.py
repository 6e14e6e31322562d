"""The tagging paper's keyword plots: a co-occurrence graph and an embedding map."""

import math
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from markupsafe import Markup

from wakeful.report.svg import FONT_SIZE, FULL_WIDTH, HALF_WIDTH, Svg, estimate_width
from wakeful_models.core.arrays import Floats

_MAP_HEIGHT = 400


def draw_word_graph(
    uses: Mapping[str, int], links: Mapping[tuple[str, str], int], color: str
) -> Markup:
    """Lay words out on a circle, which prevents overlaps, with linked words adjacent."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_weighted_edges_from((*pair, count) for pair, count in links.items())
    words = list(nx.dfs_preorder_nodes(nx.maximum_spanning_tree(graph)))
    description = "; ".join(f"{a} with {b}: {count}" for (a, b), count in links.items())
    svg, angle = Svg(HALF_WIDTH, 210, description), 2 * math.pi / len(words)
    directions = {
        word: (math.sin((n + 0.5) * angle), -math.cos((n + 0.5) * angle))
        for n, word in enumerate(words)
    }
    positions = {
        word: (HALF_WIDTH / 2 + 82 * x, 105 + 82 * y) for word, (x, y) in directions.items()
    }
    for (first, second), count in links.items():
        (x1, y1), (x2, y2) = positions[first], positions[second]
        tooltip, width = f"{first} with {second}: {count}", 0.5 + 4.5 * count / max(links.values())
        svg.add_shape(
            "line", f"link {color}", tooltip, x1=x1, y1=y1, x2=x2, y2=y2, stroke_width=width
        )
    for word, (x, y) in positions.items():
        radius, (dx, dy) = 2 + 6 * math.sqrt(uses[word] / max(uses.values())), directions[word]
        svg.add_shape("circle", color, f"{word}: {uses[word]}", cx=x, cy=y, r=radius)
        anchor = "middle" if abs(dx) < 0.1 else "start" if dx > 0 else "end"
        svg.add_text(x + (radius + 4) * dx, y + (radius + 8) * dy, word, anchor)
    return svg.render()


def draw_word_map(words: Sequence[str], vectors: Floats, colors: Sequence[str]) -> Markup:
    """Plot the first two principal components, displacing labels that would overlap."""
    centred = vectors - vectors.mean(axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    svg = Svg(FULL_WIDTH, _MAP_HEIGHT, f"A map of these words: {', '.join(words)}")
    svg.add_shape("rect", "frame", x=0.5, y=0.5, width=FULL_WIDTH - 1, height=_MAP_HEIGHT - 1, rx=6)
    occupied: list[tuple[float, float, float]] = []
    for word, (dx, dy), color in zip(words, points.tolist(), colors, strict=True):
        width = estimate_width(word) + 14
        x, y = _find_free_position(
            20 + dx * (FULL_WIDTH - 110), 20 + dy * (_MAP_HEIGHT - 40), width, occupied
        )
        occupied.append((x, y, width))
        svg.add_shape("circle", color, cx=x, cy=y, r=3.5)
        svg.add_text(x + 6, y, word, "start")
    return svg.render()


def _find_free_position(
    x: float, y: float, width: float, occupied: Sequence[tuple[float, float, float]]
) -> tuple[float, float]:
    """Return the first unoccupied position on a spiral from (`x`, `y`)."""
    for step in range(2_000):
        left, top = x + step * math.cos(step) / 4, y + step * math.sin(step) / 6
        inside = 10 <= left <= FULL_WIDTH - width and 10 <= top <= _MAP_HEIGHT - 10
        if inside and not any(
            left < a + span and a < left + width and abs(top - b) < FONT_SIZE + 3
            for a, b, span in occupied
        ):
            return left, top
    return x, y
