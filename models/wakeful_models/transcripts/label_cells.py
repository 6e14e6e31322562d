"""Parses a table's cells into a conversation's labels.

An invalid value is passed through unchanged, so that only the task that needs it rejects it.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.names import normalize_name, normalize_names
from wakeful_models.transcripts.tables import Cells

_YES = normalize_names("yes y true t 1 x improved ja waar oui vrai 是")
_NO = normalize_names("no n false f 0 not_improved nee onwaar non faux 否")
_UNSURE = normalize_names("not_sure unsure maybe don't_know")
_ABSENT = {"", "-", "n/a", "#n/a", "na", "nan", "null"}
# 1,234 is excluded: the comma may be a thousands or a decimal separator.
_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d+|,(?!\d{3}$)\d+)?(e[+-]?\d\d?)?", re.IGNORECASE)
_BETWEEN_TAGS = re.compile(r"[,;|\n，；、]")
_BETWEEN_ANSWERS = re.compile(r"\s*[;|]\s*|,?\s+")


def read_mark(text: str) -> bool | str | None:
    if text.casefold() in _ABSENT:
        return None
    number = _parse_number(text)
    key = normalize_name(text) if isinstance(number, str) else str(number)
    return key in _YES if key in _YES | _NO else text


def _parse_number(text: str) -> float | str:
    normalized = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if not _NUMBER.fullmatch(normalized):
        return text
    number = float(normalized.replace(",", "."))
    return int(number) if number.is_integer() else number


def _normalize_keyword(text: str) -> str:
    normalized = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
    return "_".join(normalized.replace("-", " ").split())


def _parse_recommendation(text: str) -> str:
    if isinstance(mark := read_mark(text), bool):
        return "yes" if mark else "no"
    return "not_sure" if normalize_name(text) in _UNSURE else text


_SCALAR_PARSERS: dict[str, Callable[[str], Any]] = {
    "risk": _normalize_keyword,
    "ending": _normalize_keyword,
    "improved": read_mark,
    "helpfulness": _parse_number,
    "feeling": _parse_number,
    "recommend": _parse_recommendation,
    "kind": str,
    "person": str,
    "channel": _normalize_keyword,
    "language": str.lower,
}
# These may change within a conversation, so the first value is used.
_FIRST_VALUE_LABELS = {"channel", "language", "person"}


class LabelParser:
    def __init__(self, layout: Layout) -> None:
        self._value_maps: dict[str, dict[str, str]] = {
            label: {_normalize_keyword(raw): mapped for raw, mapped in values.items()}
            for label, values in layout.values.items()
        }

    def parse_labels(self, rows: Sequence[Cells]) -> dict[str, Any]:
        """Return the labels in a conversation's `rows`. A label may be on any row, or on all."""
        labels: dict[str, Any] = {}
        for label, parse in _SCALAR_PARSERS.items():
            if values := [parse(text) for text in self._collect_values(label, rows)]:
                labels[label] = values[0] if label in _FIRST_VALUE_LABELS else _merge_values(values)
        if cells := self._collect_values("tags", rows):
            parts = (part for cell in cells for part in _BETWEEN_TAGS.split(cell))
            names = (" ".join(part.split()).strip("[]'\" ") for part in parts)
            tags = (self._map_value("tags", name) for name in names)
            labels["tags"] = list(
                dict.fromkeys(t for t in tags if t.casefold() not in {"", "none"})
            )
        survey = {time: self._parse_answers(time, rows) for time in ("before", "after")}
        if all(survey.values()):
            labels["survey"] = survey
        return labels

    def _map_value(self, label: str, text: str) -> str:
        return (
            self._value_maps[label].get(_normalize_keyword(text), text)
            if label in self._value_maps
            else text
        )

    def _collect_values(
        self, label: str, rows: Sequence[Cells], column: int | None = None
    ) -> list[str]:
        cells = (row[label] for row in rows if label in row)
        raw = dict.fromkeys(
            text
            for row_cells in cells
            for index, text in enumerate(row_cells)
            if column in (None, index)
        )
        mapped = (self._map_value(label, text) for text in raw)
        return [text for text in mapped if text.casefold() not in _ABSENT]

    def _parse_answers(self, time: str, rows: Sequence[Cells]) -> list[Any]:
        """Return the survey answers, or [] if one is missing, which would lower the sum."""
        answers: list[Any] = []
        width = max(len(row.get(time, ())) for row in rows)
        for column in range(width):
            if not (texts := self._collect_values(time, rows, column)):
                return []
            if width == 1 and len(texts) == 1:
                return _split_answers(texts[0])
            answers.append(_merge_values([_parse_number(text) for text in texts]))
        return answers


def _split_answers(text: str) -> list[Any]:
    """Split a cell that contains all answers. `3,4` is ambiguous and is returned unchanged."""
    if text.startswith("[") or text.count(",") > 1:
        return [_parse_number(part.strip()) for part in text.strip("[]").split(",") if text != "[]"]
    return [part if "," in part else _parse_number(part) for part in _BETWEEN_ANSWERS.split(text)]


def _merge_values(values: list[Any]) -> Any:
    distinct = list(dict.fromkeys(values))
    return distinct[0] if len(distinct) == 1 else " / ".join(map(str, distinct))
