"""Builds records from the store's sessions, with the results that were shown to staff."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.lookup import load_encoded_turns
from wakeful.analysis.source_summary import has_suicide_question
from wakeful.report.answers import AnswerReader, Answers
from wakeful.report.omissions import Omissions
from wakeful.report.records import Record
from wakeful.schemas.result import Confirmation, Result
from wakeful.store.database import Database
from wakeful.store.reports import ReportSession, list_report_sessions
from wakeful_models.core.records import Conversation, RiskLevel
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.reader import attach_labels
from wakeful_models.transcripts.source import Source, SourceRecord
from wakeful_policies.agreement import ReviewedSession, ReviewerTags

_BATCH_SIZE = 200
_OVERRIDE = re.compile(r"from (\w+) to (\w+)")


class StoredRecords:
    def __init__(self, database: Database, analyzer: Analyzer, omissions: Omissions) -> None:
        self._database, self._analyzer, self._omissions = database, analyzer, omissions

    def read(
        self,
        timestamp_range: tuple[float, float],
        reader: AnswerReader,
        labels: Path | None,
        layout: Layout,
    ) -> Iterator[tuple[Record, None]]:
        """`labels` is a table of additional answers, keyed by session id."""
        pending: list[Record] = []

        def read_records() -> Iterator[SourceRecord]:
            for session in self._iter_sessions(*timestamp_range):
                result = session.result and Result.model_validate_json(session.result)
                if not result or result.departure is None:
                    self._omissions.unfinished += 1
                    continue
                pending.append(self._build_record(session, result))
                yield SourceRecord(f"the store, session {session.id}", _build_labels(session))

        source = Source("the store", read_records)
        for item in (attach_labels(source, labels, layout) if labels else source).read_records():
            record = pending.pop(0)
            yield replace(record, answers=reader.read(item, record.result)), None

    def _iter_sessions(self, start: float, end: float) -> Iterator[ReportSession]:
        """Read in batches, so that no transaction stays open for the whole report."""
        last_id = ""
        while True:
            with self._database.read() as connection:
                batch = list_report_sessions(connection, start, end, last_id, _BATCH_SIZE)
            if not batch:
                return
            yield from batch
            last_id = batch[-1].id

    def _build_record(self, session: ReportSession, result: Result) -> Record:
        reviews = session.reviews
        suggested = frozenset(reviews[-1].suggested if reviews else result.suggested_tags)
        blind = [
            ReviewerTags(frozenset(r.tags), frozenset(r.primary_tags)) for r in reviews if r.blind
        ]
        is_asked = None
        if result.risk.level.at_risk and session.outline:
            is_asked = has_suicide_question(self._analyzer, result, self._load_turns(session.id))
        return Record(
            person=session.conversation_id,
            result=result,
            answers=Answers(),
            opened_at=session.opened_at,
            outline=session.outline,
            load_turns=partial(self._load_turns, session.id),
            suggested=suggested,
            alerts=session.alerts,
            overrides=frozenset(filter(None, map(_parse_direction, session.override_summaries))),
            blind_review=ReviewedSession(suggested, blind) if blind else None,
            is_identified=bool(session.outline),
            asked_about_suicide=is_asked,
        )

    def _load_turns(self, session_id: str) -> list[EncodedTurn]:
        with self._database.read() as connection:
            return load_encoded_turns(connection, self._analyzer, session_id)


def _build_labels(session: ReportSession) -> Conversation:
    """Return a conversation with the session's labels and no turns."""
    confirmed = session.confirmation and Confirmation.model_validate_json(session.confirmation)
    tags = confirmed and confirmed.tags
    labels = {"channel": session.channel, "tags": tags, "survey": dict(session.surveys)}
    return Conversation(id=session.id, turns=[], labels=labels)


def _parse_direction(override_summary: str) -> str | None:
    [levels] = _OVERRIDE.findall(override_summary)
    # An override from not_assessed to no_signal corrects no prediction.
    old, new = (level.rank if level.at_risk else 0 for level in map(RiskLevel, levels))
    return None if old == new else "raised" if new > old else "lowered"
