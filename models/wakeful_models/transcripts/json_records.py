"""Reads JSON transcripts: Wakeful's own conversations, and Rasa's trackers."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wakeful_models.transcripts.aselo import convert_aselo_record, find_aselo_transcript
from wakeful_models.transcripts.dates import DateParser
from wakeful_models.transcripts.json_files import read_json_values
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.rasa_trackers import TrackerParser
from wakeful_models.transcripts.roles import RoleParser
from wakeful_models.transcripts.source import SourceRecord, validate_record

_EXPECTED = (
    'expected one conversation, as {"id": ..., "turns": [...]}, '
    'a Rasa tracker, as {"sender_id": ..., "events": [...]}, or an Aselo transcript.'
)


def read_json_records(
    path: Path, layout: Layout, tracker_parser: TrackerParser
) -> Iterator[SourceRecord]:
    roles, date_parser = RoleParser(layout.roles), DateParser(layout)
    for location, content, error_message, progress in read_json_values(path):
        record = content if isinstance(content, dict) else {}
        try:
            if error_message:
                raise ValueError(error_message)
            if "turns" not in record and find_aselo_transcript(record):
                record = convert_aselo_record(record, roles)
            if isinstance(record.get("turns"), list):
                yield validate_record(
                    location, _normalize_conversation(record, roles, date_parser), progress
                )
            elif isinstance(record.get("events"), list):
                turns = [
                    turn
                    for event in record["events"]
                    if (turn := tracker_parser.parse_event(event))
                ]
                # Rasa's Redis store calls the sender `name`.
                sender = record.get("sender_id", record.get("name"))
                yield from tracker_parser.build_records(location, sender, turns, progress)
            else:
                raise ValueError(_EXPECTED)
        except ValueError as error:
            yield SourceRecord(location, error_message=str(error), progress=progress)


def _normalize_conversation(
    record: dict[str, Any], roles: RoleParser, date_parser: DateParser
) -> dict[str, Any]:
    """Normalize roles, times and text. Values of the wrong type are left for validation."""
    roles.check_ambiguous_names(
        str(turn.get("role")) for turn in record["turns"] if isinstance(turn, dict)
    )
    turns, previous_at = [], None
    for number, turn in enumerate(record["turns"]):
        if isinstance(turn, dict):
            field = "role"
            try:
                if isinstance(role := turn.get("role"), str):
                    turn["role"] = roles.parse_role(role)
                    if turn["role"] is None:
                        continue
                field = "at"
                if isinstance(at := turn.get("at"), str | int | float):
                    turn["at"] = previous_at = date_parser.parse_datetime(str(at), previous_at)
            except ValueError as error:
                raise ValueError(f"turns.{number}.{field}: {error}.") from None
            if attachments := turn.get("attachments"):
                turn["unread_count"] = len(attachments) if isinstance(attachments, list) else 1
            if isinstance(text := turn.get("text"), str):
                turn["text"] = unicodedata.normalize("NFC", text)
        turns.append(turn)
    top_level_labels = {key: record[key] for key in ("channel", "language") if record.get(key)}
    labels = record.get("labels")
    if top_level_labels and isinstance(labels, dict | None):
        labels = top_level_labels | (labels or {})
    if isinstance(key := record.get("id"), float) and key.is_integer() and key < 1e15:
        record["id"] = int(key)
    columns = {
        name: str(value)
        for name, value in record.items()
        if name not in {"id", "labels", *top_level_labels} and isinstance(value, str | int | float)
    }
    return record | {"turns": turns, "labels": labels, "columns": columns}
