"""The model card template, shared by every trained component."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

CARD_FILE = "README.md"
_LIBRARIES = ("wakeful", "numpy", "scikit-learn", "onnxruntime")
_TEMPLATE = """\
# Model card: {name}

{summary}

## Data and credit

{data}

## Results

{results}

## Limits

It is not clinically validated. {limits}

Built with {versions}.
"""


def write_model_card(
    directory: Path, *, name: str, summary: str, data: str, results: str, limits: str
) -> Path:
    """Write `CARD_FILE` in `directory` from Markdown sections, and return its path."""
    versions = ", ".join(f"{library} {version(library)}" for library in _LIBRARIES)
    text = _TEMPLATE.format(
        name=name, summary=summary, data=data, results=results, limits=limits, versions=versions
    )
    (directory / CARD_FILE).write_text(text, "utf-8")
    return directory / CARD_FILE


def format_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table."""
    columns = list(headings)
    header, *lines = (f"| {' | '.join(map(str, row))} |" for row in (columns, *rows))
    return "\n".join([header, "|---" * len(columns) + "|", *lines])
