"""Splits one person's thread into the sessions that the live service would create."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from wakeful_models.core.records import Role
from wakeful_models.transcripts.source import SourceRecord, validate_record

TurnFields = dict[str, Any]
"""The fields of a Turn, with a datetime in `at`, and optionally its `channel`."""


def build_session_records(
    location: str, thread_id: Any, turns: Iterable[TurnFields], idle_seconds: float, progress: float
) -> Iterator[SourceRecord]:
    """Yield a record per session. If there are several, their ids are `thread_id#1` and so on."""
    sessions = _split_sessions(turns, timedelta(seconds=idle_seconds))
    is_returning = thread_id and len(sessions) > 1
    for number, session in enumerate(sessions, 1):
        labels = {
            "channel": next(filter(None, (turn.get("channel") for turn in session)), None),
            "person": str(thread_id) if is_returning else None,
        }
        fields = {
            "id": f"{thread_id}#{number}" if is_returning else thread_id,
            "turns": session,
            "labels": {name: value for name, value in labels.items() if value} or None,
        }
        yield validate_record(location, fields, progress)


def _split_sessions(turns: Iterable[TurnFields], timeout: timedelta) -> list[list[TurnFields]]:
    sessions: list[list[TurnFields]] = []
    for turn in turns:
        is_after_timeout = sessions and turn["at"] - sessions[-1][-1]["at"] > timeout
        if not sessions or (is_after_timeout and turn["role"] == Role.SEEKER):
            sessions.append([])
        sessions[-1].append(turn)
    # A widget greets every visitor of the page, including those who never write.
    return [session for session in sessions if any(turn["role"] != Role.BOT for turn in session)]
