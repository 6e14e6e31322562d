"""Writes results as CSV or xlsx, one conversation a row, with formulas escaped."""

import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

_COLUMNS = {
    "id": "id",
    "date": "source.started_at",
    "risk_level": "risk.level",
    "risk_score": "risk.score",
    "priority": "priority",
    "follow_up": "follow_up",
    "risk_evidence": "risk.evidence",
    "safeguarding_kind": "safeguarding_kind",
    "safeguarding": "safeguarding",
    "suggested_tags": "tags",
    "departure_ending": "departure.ending",
    "departure_rule": "departure.rule",
    "last_speaker": "departure.last_speaker",
    "early_warning_score": "early_warning.score",
    "early_warning_raised": "early_warning.raised",
    "improved_probability": "outcome.improved_probability",
    "helpfulness_score": "helpfulness.score",
    "unavailable": "unavailable",
    "language_code": "language.code",
    "language_status": "language.status",
    "channel": "channel",
    "turn_count": "turn_count",
    "unassessed_count": "unassessed_count",
    "bundle": "bundle",
}
# A spreadsheet that expects semicolons or tabs starts a new cell after each, even inside quotes.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")
_MAX_SOURCE_COLUMNS = 500
_MAX_SHEET_ROWS = 1_000_000

ResultReader = Callable[[], Iterable[str]]
"""Each call reads the JSON lines from the start."""


def write_csv(read_results: ResultReader, path: Path) -> None:
    # Without the byte-order mark, Excel garbles whatever is not ASCII.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
            for row in _build_rows(read_results)
        )


def write_xlsx(read_results: ResultReader, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    from wakeful.analysis.workbooks import build_cell

    workbook, rows = Workbook(write_only=True), _build_rows(read_results)
    header = next(rows)
    for number, first_row in zip(count(1), rows):
        sheet = workbook.create_sheet("Results" if number == 1 else f"Results {number}")
        sheet.freeze_panes = "B2"
        for index, name in enumerate(header, 1):
            width = 20 if name == "date" else min(max(14, len(name) + 4), 60)
            sheet.column_dimensions[get_column_letter(index)].width = width
        for row in chain([header, first_row], islice(rows, _MAX_SHEET_ROWS - 1)):
            sheet.append([build_cell(sheet, value) for value in row])
    workbook.save(path)


def _build_rows(read_results: ResultReader) -> Iterator[list[Any]]:
    """Yield the header row, then one row per result. A first pass finds the source's columns."""
    fields = _find_source_fields(read_results())
    for number, result in enumerate(map(json.loads, read_results())):
        scores = {f"score_{tag['tag']}": tag["score"] for tag in result["tags"]}
        if not number:
            tag_columns = sorted(scores)
            yield [*_COLUMNS, *_name_source_fields(fields, tag_columns), *tag_columns]
        source = result["source"]
        if source["started_at"]:
            # Local time, as a workbook has no time zones.
            local_time = datetime.fromisoformat(source["started_at"])
            source["started_at"] = local_time.replace(tzinfo=None, microsecond=0)
        result["tags"] = [tag["tag"] for tag in result["tags"] if tag["suggested"]]
        result["safeguarding_kind"] = [item["signal"] for item in result["safeguarding"]]
        yield [
            *(_get_cell_value(result, path) for path in _COLUMNS.values()),
            *(_format_source_value(source[group].get(name)) for group, name in fields),
            *(scores.get(name) for name in tag_columns),
        ]


def _find_source_fields(results: Iterable[str]) -> list[tuple[str, str]]:
    """Return the (`labels` or `columns`, name) pairs in `results`, labels first."""
    fields: dict[tuple[str, str], None] = {}
    for source in (json.loads(line)["source"] for line in results):
        fields |= {(group, name): None for group in ("labels", "columns") for name in source[group]}
        if len(fields) > _MAX_SOURCE_COLUMNS:
            logger.warning("Only the file's first %d other columns are kept.", _MAX_SOURCE_COLUMNS)
            break
    fields.pop(("labels", "channel"), None)
    return sorted(islice(fields, _MAX_SOURCE_COLUMNS), key=lambda field: field[0] != "labels")


def _name_source_fields(fields: list[tuple[str, str]], tag_columns: list[str]) -> Iterator[str]:
    """Yield unique headings: `label_` precedes a label, and `file_` a heading that is in use."""
    used = {name.casefold() for name in (*_COLUMNS, *tag_columns)}
    for group, name in fields:
        heading = f"label_{name}" if group == "labels" else name
        while heading.casefold() in used:
            heading = f"file_{heading}"
        used.add(heading.casefold())
        yield heading


def _format_source_value(value: Any) -> Any:
    if isinstance(value, dict):
        return " | ".join(f"{key}: {_format_source_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "; ".join(str(_format_source_value(item)) for item in value) or "none"
    return value


def _get_cell_value(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = (value or {}).get(key)
    if isinstance(value, dict):
        value = [f"{name}: {reason}" for name, reason in value.items()]
    if isinstance(value, list):
        texts = (item["text"] if isinstance(item, dict) else item for item in value)
        return "; ".join(dict.fromkeys(texts)) or None
    return value
