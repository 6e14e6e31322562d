"""Reads the cells of a CSV file."""

import csv
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from wakeful_models.core.errors import WakefulError

HEADER_ROWS = 50
_MAX_CELL_CHARS = 1_000_000


def read_csv_rows(
    path: Path, encoding: str, count_missing: Callable[[Sequence[str]], int]
) -> Iterator[list[str]]:
    """Yield the rows, using the separator under which a leading row best matches the header."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARS))
    row_count = 0
    try:
        with path.open(encoding=encoding, newline="") as file:
            lines = (line.removeprefix("\ufeff") for line in file)
            first_lines = list(islice(lines, HEADER_ROWS))

            def score_separator(separator: str) -> tuple[int, int]:
                rows = csv.reader(first_lines, delimiter=separator, skipinitialspace=True)
                return min(
                    ((count_missing(row), index) for index, row in enumerate(rows)), default=(0, 0)
                )

            # Without strict, an unmatched quotation mark would merge the following rows.
            for row in csv.reader(
                chain(first_lines, lines),
                delimiter=min(",;\t|", key=score_separator),
                skipinitialspace=True,
                strict=True,
            ):
                row_count += 1
                yield row
    except UnicodeError:
        raise WakefulError(
            f'{path}: not {encoding} text. Save it as "CSV UTF-8" or xlsx, or name its encoding in '
            "transcripts.encoding in the settings, such as cp1252, gb18030, big5 or utf-16."
        ) from None
    except csv.Error:
        raise WakefulError(
            f"{path}, row {row_count + 1}: a quotation mark is misplaced, or a cell has over a "
            'million characters. Put the whole cell in quotes, and write each " inside it as "".'
        ) from None
