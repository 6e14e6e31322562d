"""Reads CSV and xlsx transcripts: one message a row, in any order."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.columns import build_message_schema
from wakeful_models.transcripts.dates import DateParser
from wakeful_models.transcripts.groups import MAX_ROWS, group_rows
from wakeful_models.transcripts.label_cells import LabelParser, read_mark
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.names import normalize_name
from wakeful_models.transcripts.roles import RoleParser
from wakeful_models.transcripts.source import SourceRecord, validate_record
from wakeful_models.transcripts.tables import Row, merge_other_cells, read_tables

_TIME_OF_DAY = re.compile(r"\d\d?:\d\d[^/]*")
_MIDNIGHT = re.compile(r"[T ]0?0:00(:00)?$")
# What a spreadsheet stores for a message that it evaluated as a formula.
_FORMULA_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "#NUM!", "#NULL!"}


class MessageTable:
    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._layout = path, layout
        self._roles, self._dates = RoleParser(layout.roles), DateParser(layout)
        self._labels = LabelParser(layout)
        self._generic_id_row_count = 0

    def read_records(self) -> Iterator[SourceRecord]:
        """Yield a record per conversation. An invalid row rejects only its own conversation."""
        with group_rows(self._read_rows()) as groups:
            self._dates.infer_date_order()
            if self._generic_id_row_count == groups.count > 1:
                raise WakefulError(
                    f"{self._path}: no two rows share an id, so that column may number messages. "
                    "Name the conversations' column in transcripts.columns.conversation_id in "
                    "the settings."
                )
            for key, rows, progress in groups:
                yield self._build_record(key, [Row(*row) for row in rows], progress)

    def _read_rows(self) -> Iterator[tuple[str, Row]]:
        layout = self._layout
        for table in read_tables(
            self._path, build_message_schema(layout), layout.encoding, layout.sheet
        ):
            heading = normalize_name(table.header[table.columns["conversation_id"][0]])
            is_generic_id = heading == "id" and "conversation_id" not in layout.columns
            for row in table.rows:
                self._generic_id_row_count += is_generic_id
                location = row.format_location(self._path)
                self._dates.observe_sample(_get_time_text(row), location)
                yield row.conversation_id or location, row

    def _build_record(self, key: str, rows: list[Row], progress: float) -> SourceRecord:
        location = rows[0].format_location(self._path)
        if len(rows) > MAX_ROWS:
            error_message = (
                f"over {MAX_ROWS:,} rows share this id. Check the conversation id's column."
            )
            return SourceRecord(location, error_message=error_message, progress=progress)
        if all(
            row.get_value("order").isdecimal() and len(row.get_value("order")) < 20 for row in rows
        ):
            rows = sorted(rows, key=lambda row: int(row.get_value("order")))
        turns: list[dict[str, Any]] = []
        sheets: dict[tuple[Any, ...], str] = {}
        row = rows[0]
        try:
            self._roles.check_ambiguous_names(other.get_value("role") for other in rows)
            for row in rows:
                turn = self._parse_turn(row, turns[-1]["at"] if turns else None)
                if turn is None:
                    continue
                # A sheet that is a copy or an extract of another must not duplicate its turns.
                first_sheet = sheets.setdefault(tuple(turn.values()), row.sheet)
                if first_sheet == row.sheet or not turn["at"]:
                    turns.append(turn)
        except ValueError as error:
            return SourceRecord(
                row.format_location(self._path), error_message=str(error), progress=progress
            )
        labels = self._labels.parse_labels([row.cells for row in rows])
        fields = {"id": key, "turns": _sort_by_time(turns), "labels": labels or None}
        return validate_record(location, fields | {"columns": merge_other_cells(rows)}, progress)

    def _parse_turn(self, row: Row, previous_at: datetime | None) -> dict[str, Any] | None:
        if row.error_message:
            raise ValueError(row.error_message)
        field = "role"
        try:
            if (role := self._roles.parse_role(row.get_value("role"))) is None:
                return None
            field = "at"
            at = self._dates.parse_datetime(_get_time_text(row), previous_at)
        except ValueError as error:
            raise ValueError(f"{field}: {error}.") from None
        if isinstance(disclosure := read_mark(row.get_value("disclosure")), str):
            raise ValueError("disclosure: Write yes or no, or leave it empty.")
        return {
            "role": role,
            "text": "" if row.get_value("text") in _FORMULA_ERRORS else row.get_value("text"),
            "at": at,
            "disclosure": disclosure,
            "unread_count": int(read_mark(row.get_value("attachment")) not in {None, False, "[]"}),
            "phase": row.get_value("phase") or None,
        }


def _get_time_text(row: Row) -> str:
    day, time = row.get_value("date"), row.get_value("at")
    if "at" not in row.cells:
        return day
    return f"{_MIDNIGHT.sub('', day)} {time}" if _TIME_OF_DAY.fullmatch(time) else time


def _sort_by_time(turns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    times = [turn["at"] for turn in turns]
    if not times or None in times:
        return turns
    # In a newest-first export, turns with equal timestamps are also reversed.
    is_descending = times[0] > times[-1] and all(
        current >= following for current, following in pairwise(times)
    )
    return sorted(turns[::-1] if is_descending else turns, key=lambda turn: turn["at"])
