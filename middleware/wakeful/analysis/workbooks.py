"""Cells for write-only xlsx workbooks."""

import re
from typing import Any

from openpyxl.cell import Cell, WriteOnlyCell

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def build_cell(sheet: Any, value: Any) -> Cell:
    """Return a cell for `value`. A string is always stored as text, never as a formula."""
    if not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
    cell.data_type = "s"
    return cell
