"""Reads a CSV file or a workbook as rows of named fields."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.columns import Columns, TableSchema
from wakeful_models.transcripts.csv_files import HEADER_ROWS, read_csv_rows
from wakeful_models.transcripts.names import normalize_name, normalize_names

logger = logging.getLogger(__name__)

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", *WORKBOOK_SUFFIXES}

_MAX_MERGED_VALUES = 10
_TOTALS = normalize_names("total totals grand_total totaal 合计 合計 总计 總計")
_SCIENTIFIC_NOTATION = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
# What a spreadsheet adds to an id: the mark that keeps +44... as text, and the .0 of a number.
_FORMATTED_ID = re.compile(r"'([=+@-].*)|(\d+)\.0+")

Cells = dict[str, list[str]]


class Row(NamedTuple):
    sheet: str
    number: int
    cells: Cells
    error_message: str
    other_cells: dict[str, str]
    """The non-empty cells that belong to no field, by heading."""

    def format_location(self, path: Path) -> str:
        return f"{_format_sheet_location(path, self.sheet)}, row {self.number}"

    def get_value(self, field: str) -> str:
        return self.cells[field][0] if field in self.cells else ""

    @property
    def conversation_id(self) -> str:
        raw_id = self.get_value("conversation_id")
        match = _FORMATTED_ID.fullmatch(raw_id)
        return match[1] or match[2] if match else raw_id


class Table(NamedTuple):
    sheet: str
    header: list[str]
    columns: Columns
    rows: Iterator[Row]


def read_tables(
    path: Path, schema: TableSchema, encoding: str, sheet: str | None
) -> Iterator[Table]:
    """Yield the CSV file's table, or each worksheet that has the required columns."""
    sheets: Iterator[tuple[str, Iterator[list[str]]]]
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from wakeful_models.transcripts.workbooks import read_worksheets

        sheets = read_worksheets(path, sheet)
    else:
        sheets = iter(
            [("", read_csv_rows(path, encoding, lambda row: len(schema.find_missing_fields(row))))]
        )
    skipped_sheets: dict[str, list[str]] = {}
    has_table = False
    for name, rows in sheets:
        numbered = enumerate(([_normalize_cell(cell) for cell in row] for row in rows), 1)
        for number, header in islice(numbered, HEADER_ROWS):
            if missing := schema.find_missing_fields(header):
                if any(header):
                    skipped_sheets[name] = min(skipped_sheets.get(name, missing), missing, key=len)
                continue
            try:
                columns = schema.find_columns(header)
            except ValueError as error:
                raise WakefulError(
                    f"{_format_sheet_location(path, name)}, row {number}: {error}."
                ) from None
            has_table = True
            skipped_sheets.pop(name, None)
            yield Table(name, header, columns, _parse_rows(name, header, columns, numbered))
            break
    if skipped_sheets and not has_table:
        name, missing = min(skipped_sheets.items(), key=lambda item: len(item[1]))
        raise WakefulError(
            f"{_format_sheet_location(path, name)}: {schema.describe_field(missing[0])} was not "
            f"found in the first {HEADER_ROWS} rows. Give the table the headings "
            f"{', '.join(schema.required)}, or name yours in {schema.setting} in the settings, "
            f"such as {{{missing[0]}: My heading}}."
        )
    for name, missing in skipped_sheets.items():
        logger.warning(
            "%s was skipped: no %s column.", _format_sheet_location(path, name), missing[0]
        )


def _parse_rows(
    sheet: str, header: list[str], columns: Columns, rows: Iterator[tuple[int, list[str]]]
) -> Iterator[Row]:
    other_columns = _find_other_columns(header, columns)
    for number, values in rows:
        if values == header or _is_decoration(values):
            continue
        values += [""] * (len(header) - len(values))
        cells = {field: [values[index] for index in indices] for field, indices in columns.items()}
        error_message, conversation_id = "", cells["conversation_id"][0]
        if not sheet and any(values[len(header) :]):
            error_message = (
                "more cells than headings. Put a cell that holds the separator in quotes."
            )
        elif not conversation_id:
            error_message = "no conversation id. Give every row one, and unmerge merged cells."
        elif _SCIENTIFIC_NOTATION.fullmatch(conversation_id):
            error_message = (
                "a spreadsheet has shortened the conversation id to a number like 1.23E+11, so "
                "different people may now share it. Export again, with that column as text."
            )
        other_cells = {name: values[i] for name, i in other_columns.items() if values[i]}
        yield Row(sheet, number, cells, error_message, other_cells)


def _find_other_columns(header: list[str], columns: Columns) -> dict[str, int]:
    """Map each unused heading to its index. A repeated heading gets its column number."""
    used = {index for indices in columns.values() for index in indices}
    return {
        name if header.index(name) == index else f"{name} ({index + 1})": index
        for index, name in enumerate(header)
        if name and index not in used
    }


def merge_other_cells(rows: list[Row]) -> dict[str, str]:
    """Join each column's distinct values in `rows`, up to _MAX_MERGED_VALUES of them."""
    merged: dict[str, dict[str, None]] = {}
    for row in rows:
        for name, value in row.other_cells.items():
            values = merged.setdefault(name, {})
            values[value if value in values or len(values) < _MAX_MERGED_VALUES else "…"] = None
    return {name: "; ".join(values) for name, values in merged.items()}


def _is_decoration(values: list[str]) -> bool:
    """Return True for an empty row, a horizontal rule, a code fence or a totals row."""
    first, *others = [value for value in values if value.strip("-=_`")] or [""]
    is_sum = normalize_name(first[:20]) in _TOTALS and not any(map(str.isalpha, "".join(others)))
    return not first or is_sum


def _normalize_cell(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip("\0").strip()


def _format_sheet_location(path: Path, sheet: str) -> str:
    return f"{path}, sheet {sheet!r}" if sheet else str(path)
