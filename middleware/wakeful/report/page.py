"""The elements of a report page. Only generated SVG is exempt from HTML escaping."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wakeful.report.suppression import Figure


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: str
    title: str = ""


@dataclass(frozen=True)
class Placeholder:
    """Replaces a block that lacks data, and states the data required."""

    kind: ClassVar = "placeholder"
    title: str
    text: str


@dataclass(frozen=True)
class Bar:
    length: float | None
    """From 0 to 1."""
    color: str = ""


@dataclass(frozen=True)
class Annotated:
    """A cell with a note under its text."""

    text: str
    note: str


Cell = str | Figure | Bar | Annotated


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


@dataclass(frozen=True)
class Chart:
    kind: ClassVar = "chart"
    title: str
    svg: Markup
    note: str = ""
    legend: Sequence[tuple[str, str]] = ()
    """The color and name of each entry."""
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    """The plotted figures, for the workbook."""


@dataclass(frozen=True)
class Grid:
    kind: ClassVar = "grid"
    blocks: Sequence[Chart | Table | Placeholder]
    columns: int = 2
    title: str = ""
    note: str = ""


Block = Text | Placeholder | Table | Chart | Grid


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    """One or two sentences, repeated on the first page."""
    blocks: Sequence[Block] = ()
    has_data: bool = True
    headlines: dict[str, Figure] = field(default_factory=dict)


def build_empty_section(title: str, requirement: str) -> Section:
    return Section(title, requirement, has_data=False)


@dataclass(frozen=True)
class Page:
    period: str
    origin: str
    min_group_size: int
    quotes: bool
    sections: Sequence[Section]
    headlines: dict[str, Figure] = field(default_factory=dict)
    cautions: Sequence[str] = ()
    title: str = "Service report"
    logo_url: str | None = None
    workbook: bytes = b""
    """Every table as xlsx. The page embeds it as a download."""

    def render_html(self) -> str:
        templates = Environment(
            loader=PackageLoader("wakeful.report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        workbook = base64.b64encode(self.workbook).decode()
        return templates.get_template("report.html").render(page=self, workbook=workbook)
