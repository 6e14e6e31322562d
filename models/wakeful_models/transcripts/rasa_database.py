"""Reads the database of Rasa's SQL tracker store through a read-only connection."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, NullPool, column, create_engine, inspect, make_url, select, table
from sqlalchemy.exc import ArgumentError, DBAPIError

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.groups import MAX_ROWS, group_rows
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.rasa_trackers import MALFORMED_EVENT, TrackerParser
from wakeful_models.transcripts.source import SourceRecord

_EVENTS = table("events", column("id"), column("sender_id"), column("data"))
_PAGE_ROWS = 2_000


def read_database_records(
    location: TranscriptLocation, tracker_parser: TrackerParser
) -> Iterator[SourceRecord]:
    with group_rows(_read_turns(location, tracker_parser)) as groups:
        for sender, rows, progress in groups:
            record_location = f"{location}, event {rows[0][0]}"
            if damaged := [event_id for event_id, turn in rows if turn is None]:
                yield SourceRecord(
                    f"{location}, event {damaged[0]}",
                    error_message=MALFORMED_EVENT,
                    progress=progress,
                )
            elif len(rows) > MAX_ROWS:
                error_message = f"one sender has over {MAX_ROWS:,} turns, so is not one person."
                yield SourceRecord(record_location, error_message=error_message, progress=progress)
            else:
                turns = (turn for _, turn in rows)
                yield from tracker_parser.build_records(record_location, sender, turns, progress)


def _read_turns(
    location: TranscriptLocation, tracker_parser: TrackerParser
) -> Iterator[tuple[str, Any]]:
    for event_id, sender, data in _read_events(location):
        try:
            if turn := tracker_parser.parse_event(json.loads(data)):
                yield str(sender), (event_id, turn)
        except ValueError, TypeError, RecursionError:
            yield str(sender), (event_id, None)


def _read_events(location: TranscriptLocation) -> Iterator[Any]:
    """Yield events in pages, because a long SQLite read would block a running Rasa's writes."""
    engine = _create_read_only_engine(location)
    page = first_page = select(_EVENTS).order_by(_EVENTS.c.id).limit(_PAGE_ROWS)
    try:
        with engine.connect() as connection:
            if not inspect(connection).has_table(_EVENTS.name):
                raise WakefulError(
                    f"{location}: there is no table `events`, so this is not Rasa's tracker "
                    "database. For Wakeful's own database, give the word `store` as FILE."
                )
            while rows := connection.execute(page).all():
                connection.rollback()
                yield from rows
                page = first_page.where(_EVENTS.c.id > rows[-1].id)
    except DBAPIError as error:
        # SQLite quotes a value that it cannot decode.
        cause = str(error.orig).partition("\n")[0].partition(" with text ")[0]
        raise WakefulError(f"{location}: {cause}. Check the address and access.") from None


def _create_read_only_engine(location: TranscriptLocation) -> Engine:
    path = location.path
    if path is None:
        try:
            url = make_url(location.database_url or "")
        except ArgumentError, ValueError:
            url = make_url("unknown://")
        if url.get_backend_name() in {"postgresql", "postgres"}:
            return create_engine(
                url.set(drivername="postgresql+psycopg"),
                poolclass=NullPool,
                execution_options={"postgresql_readonly": True},
                connect_args={"connect_timeout": 15},
            )
        if url.get_backend_name() != "sqlite" or not url.database:
            raise WakefulError(
                f"{location}: use postgresql://user@host/database or sqlite:///path/to/rasa.db."
            )
        path = Path(url.database)
    uri = f"{path.resolve().as_uri()}?mode=ro"
    return create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=NullPool
    )
