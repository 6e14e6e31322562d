"""SVG with text elements, so that the reader's fonts render Chinese and Japanese."""

import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

FULL_WIDTH, HALF_WIDTH, THIRD_WIDTH = 720, 348, 224
"""Widths in pixels of the page and its columns."""
FONT_SIZE = 11


class Svg:
    def __init__(self, width: float, height: float, description: str) -> None:
        frame = {"viewBox": f"0 0 {width:.0f} {height:.0f}", "aria-label": description}
        self._root = Element("svg", frame, role="img")

    def add_shape(
        self, name: str, color: str = "", tooltip: str = "", **values: float | str
    ) -> Element:
        attributes = {
            key.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for key, value in values.items()
        }
        element = SubElement(self._root, name, attributes | ({"class": color} if color else {}))
        if tooltip:
            SubElement(element, "title").text = tooltip
        return element

    def add_text(
        self, x: float, y: float, text: str, anchor: str = "middle", color: str = ""
    ) -> None:
        """Add `text`, vertically centered on `y`."""
        self.add_shape("text", color, x=x, y=y + FONT_SIZE / 3, text_anchor=anchor).text = text

    def add_line(self, x1: float, y1: float, x2: float, y2: float, color: str = "rule") -> None:
        self.add_shape("line", color, x1=x1, y1=y1, x2=x2, y2=y2)

    def render(self) -> Markup:
        # ElementTree has escaped every text and attribute.
        return Markup(tostring(self._root, "unicode"))


def estimate_width(text: str) -> float:
    """Estimate the width of `text` in pixels; the exact font is unknown."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return FONT_SIZE * (wide + 0.62 * (len(text) - wide))
