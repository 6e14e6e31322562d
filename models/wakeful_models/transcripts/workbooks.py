"""Reads the cells of an xlsx workbook, as text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from wakeful_models.core.errors import WakefulError

_MAX_UNPACKED_BYTES = 2_000_000_000


def read_worksheets(
    path: Path, sheet_name: str | None
) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Yield the name and rows of `sheet_name`, or of every visible sheet if it is None."""
    with path.open("rb") as file:
        with _translate_errors(path), warnings.catch_warnings():
            # The warnings concern styles and other parts that do not affect cell values.
            warnings.simplefilter("ignore")
            if (
                sum(part.file_size for part in zipfile.ZipFile(file).infolist())
                > _MAX_UNPACKED_BYTES
            ):
                raise WakefulError(f"{path}: over 2 GB when unpacked. Save it as CSV.")
            workbook = openpyxl.load_workbook(
                file, read_only=True, data_only=True, keep_links=False
            )
        with closing(workbook):
            if sheet_name and sheet_name not in workbook.sheetnames:
                raise WakefulError(
                    f"{path}: there is no sheet {sheet_name!r} (transcripts.sheet). "
                    f"Use one of: {', '.join(workbook.sheetnames)}."
                )
            for sheet in workbook.worksheets:
                if sheet.title == sheet_name or (not sheet_name and sheet.sheet_state == "visible"):
                    yield sheet.title, _read_rows(path, sheet)


def _read_rows(path: Path, sheet: Any) -> Iterator[list[str]]:
    # Some exporters declare dimensions that are too small, which would truncate the table.
    sheet.reset_dimensions()
    with _translate_errors(path):
        for row in sheet.iter_rows(values_only=True):
            yield [_format_cell(value) for value in row]


def _format_cell(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str) and "_x" in value:
        # An emoji is escaped as a surrogate pair.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "" if value is None else str(value)


@contextmanager
def _translate_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except WakefulError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise WakefulError(
            f"{path}: not a readable xlsx workbook. It may be damaged, or have a password. "
            "Open it in a spreadsheet and save it again as xlsx, without a password."
        ) from None
