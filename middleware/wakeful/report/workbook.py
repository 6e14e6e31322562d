"""Writes a report's tables as xlsx, from the displayed text, so that suppression carries over."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell as SheetCell
from openpyxl.styles import Font

from wakeful.analysis.workbooks import build_cell
from wakeful.report.page import Annotated, Bar, Block, Cell, Chart, Grid, Page, Table
from wakeful.report.suppression import Figure

_NUMBER = re.compile(r"([\d,]+(\.\d+)?)(%?)")
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\']")


def render_workbook(page: Page) -> bytes:
    """Return a summary sheet, then one sheet for each section that has a table."""
    workbook = Workbook(write_only=True)
    sheet = _create_sheet(workbook, "Summary")
    suppression = f"Groups of fewer than {page.min_group_size} are hidden; others may be rounded."
    _append_row(sheet, [page.title], is_bold=True)
    for text in (page.period, page.origin, suppression, *page.cautions, ""):
        _append_row(sheet, [text])
    for row in page.headlines.items():
        _append_row(sheet, row)
    for section in page.sections:
        if tables := list(_iter_tables(section.blocks)):
            sheet = _create_sheet(workbook, section.title)
            for table in tables:
                _append_table(sheet, table)
    workbook.save(buffer := BytesIO())
    return buffer.getvalue()


def _iter_tables(blocks: Iterable[Block]) -> Iterator[Table]:
    for block in blocks:
        match block:
            case Table():
                yield block
            case Chart(rows=rows) if rows:
                yield Table(block.title, block.headers, rows, block.note)
            case Grid():
                yield from _iter_tables(block.blocks)


def _create_sheet(workbook: Workbook, title: str) -> Any:
    name = _NOT_IN_SHEET_NAME.sub("", title)
    sheet = workbook.create_sheet(name if len(name) <= 31 else name[:31].rpartition(" ")[0])
    for letter in "ABCDEFGHIJKL":
        sheet.column_dimensions[letter].width = 44 if letter == "A" else 22
    return sheet


def _append_table(sheet: Any, table: Table) -> None:
    if table.title:
        _append_row(sheet, [table.title], is_bold=True)
    _append_row(sheet, table.headers, is_bold=True)
    for row in (*table.rows, *[[table.note]] * bool(table.note), []):
        _append_row(sheet, row)


def _append_row(sheet: Any, values: Sequence[Cell], is_bold: bool = False) -> None:
    cells = [_convert_cell(sheet, value) for value in values if not isinstance(value, Bar)]
    for cell in cells if is_bold else ():
        cell.font = Font(bold=True)
    sheet.append(cells)


def _convert_cell(sheet: Any, value: str | Figure | Annotated) -> SheetCell:
    if isinstance(value, str):
        return build_cell(sheet, value or None)
    if isinstance(value, Annotated):
        return build_cell(sheet, f"{value.text} ({value.note})")
    # `value.value` is not used: an unrounded share would disclose its numerator.
    if not (match := _NUMBER.fullmatch(value.text)):
        return build_cell(sheet, value.text)
    digits, decimals, percent = match.groups()
    cell = build_cell(sheet, round(float(digits.replace(",", "")) / (100 if percent else 1), 6))
    cell.number_format = f"#,##0{'.0' if decimals else ''}{percent}"
    return cell
