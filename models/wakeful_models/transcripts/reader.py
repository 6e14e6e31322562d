"""Selects the reader for a command's FILE argument."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.json_records import read_json_records
from wakeful_models.transcripts.label_table import join_labels
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.message_table import MessageTable
from wakeful_models.transcripts.rasa_trackers import TrackerParser
from wakeful_models.transcripts.source import Source, SourceRecord
from wakeful_models.transcripts.tables import TABLE_SUFFIXES
from wakeful_models.transcripts.whatsapp import is_whatsapp_export, read_whatsapp_records

UNSUPPORTED_SPREADSHEET_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}


def open_transcript_source(
    location: TranscriptLocation, layout: Layout, idle_seconds: float
) -> Source:
    """Return the source at `location`. A gap over `idle_seconds` splits a sender's sessions."""
    if location.path and location.path.is_dir():
        paths = _list_exports(location.path)
        return Source(str(location), lambda: _read_exports(paths, layout, idle_seconds))
    if location.path:
        _check_file(location.path)
    return Source(str(location), lambda: _read_records(location, layout, idle_seconds))


def _read_records(
    location: TranscriptLocation, layout: Layout, idle_seconds: float
) -> Iterator[SourceRecord]:
    path, tracker_parser = location.path, TrackerParser(idle_seconds, layout)
    if path is None or is_sqlite(path):
        from wakeful_models.transcripts.rasa_database import read_database_records

        return read_database_records(location, tracker_parser)
    if path.suffix.lower() == ".txt" and path.is_file() and is_whatsapp_export(path):
        return read_whatsapp_records(path, layout, idle_seconds)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return MessageTable(path, layout).read_records()
    return read_json_records(path, layout, tracker_parser)


def _list_exports(directory: Path) -> list[Path]:
    """Aselo and WhatsApp write one file per conversation."""
    paths = sorted(
        path
        for path in directory.rglob("[!.]*")
        if path.suffix.lower() in {".json", ".txt"} and path.is_file()
    )
    if not paths:
        raise WakefulError(f"{directory}: this directory has no .json or .txt file. Pass a file.")
    return paths


def _read_exports(paths: list[Path], layout: Layout, idle_seconds: float) -> Iterator[SourceRecord]:
    for number, path in enumerate(paths, 1):
        progress = number / len(paths)
        try:
            for record in _read_records(TranscriptLocation.parse(path), layout, idle_seconds):
                yield replace(record, progress=progress)
        except WakefulError as error:
            # An invalid file affects no other.
            message = str(error).removeprefix(str(path)).lstrip(",: ")
            yield SourceRecord(str(path), error_message=message, progress=progress)


def attach_labels(source: Source, labels: Path, layout: Layout) -> Source:
    _check_file(labels)
    if labels.suffix.lower() not in TABLE_SUFFIXES:
        raise WakefulError(f"{labels}: --labels takes a table. Use a .csv or .xlsx file.")
    return Source(source.name, lambda: join_labels(source.read_records(), labels, layout))


def is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _check_file(path: Path) -> None:
    if not path.exists() or path.is_dir():
        raise WakefulError(f"{path}: there is no such file. Check the path.")
    if path.suffix.lower() == ".zip":
        raise WakefulError(f"{path}: Wakeful cannot read .zip. Unpack it, and pass its contents.")
    if path.suffix.lower() in UNSUPPORTED_SPREADSHEET_SUFFIXES:
        raise WakefulError(f"{path}: Wakeful cannot read {path.suffix}. Save it as xlsx or CSV.")
