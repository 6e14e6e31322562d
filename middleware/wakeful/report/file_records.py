"""Builds records from a transcript file, or from the results that `analyze` wrote for one."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.analysis.source_summary import FileResult, build_file_result
from wakeful.report.answers import AnswerReader
from wakeful.report.omissions import Omissions
from wakeful.report.records import Record
from wakeful.store.reports import RaisedAlert
from wakeful_models.core.errors import WakefulError, format_field_errors
from wakeful_models.core.records import Conversation
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.transcripts.columns import TableSchema
from wakeful_models.transcripts.json_files import read_json_values
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.reader import attach_labels
from wakeful_models.transcripts.source import Source, SourceRecord
from wakeful_models.transcripts.tables import TABLE_SUFFIXES, read_tables

RecordProgress = tuple[Record, float | None]


def is_results_file(path: Path | None) -> bool:
    """Return True if the first JSON value in `path` is a result rather than a transcript."""
    if path and path.is_file() and path.suffix.lower() not in TABLE_SUFFIXES:
        with suppress(WakefulError):
            for _, content, _, _ in read_json_values(path):
                return isinstance(content, dict) and {"analyzed_count", "bundle"} <= content.keys()
    return False


def reject_result_table(path: Path | None) -> None:
    """Raise if `path` is the CSV or xlsx output of `analyze`, which lacks the turns' times."""
    if not (path and path.is_file() and path.suffix.lower() in TABLE_SUFFIXES):
        return
    fields = ("conversation_id",)
    schema = TableSchema(fields, fields, {fields[0]: ["departure_rule"]}, "")
    try:
        next(read_tables(path, schema, "utf-8", None))
    except WakefulError, StopIteration:
        return
    raise WakefulError(
        f"{path}: a table of results has too little for a report. Pass the transcripts, "
        "or the results of `wakeful analyze --out results.jsonl`."
    )


@dataclass(frozen=True)
class FileRecords:
    timestamp_range: tuple[float, float] | None
    reader: AnswerReader
    omissions: Omissions

    def read_transcripts(self, analyzer: Analyzer, source: Source) -> Iterator[RecordProgress]:
        pending = deque[SourceRecord]()

        def select_conversations() -> Iterator[Conversation]:
            for item in source.read_records():
                if (conversation := item.conversation) is None:
                    self.omissions.skip_record(item.build_error(item.error_message))
                    continue
                times = (turn.at.timestamp() for turn in conversation.turns if turn.at)
                if self._is_selected(min(times, default=None)):
                    pending.append(item)
                    yield conversation

        for analyzed in analyze_conversations(analyzer, select_conversations()):
            item, result = pending.popleft(), build_file_result(analyzer, analyzed)
            yield self._build_record(item, result, analyzed.turns.copy), item.progress

    def read_results(
        self, path: Path, labels: Path | None, layout: Layout
    ) -> Iterator[RecordProgress]:
        pending = deque[FileResult]()

        def read_records() -> Iterator[SourceRecord]:
            for location, content, error_message, progress in read_json_values(path):
                try:
                    result = FileResult.model_validate(content)
                    fields = result.source.model_dump(include={"labels", "columns"})
                    conversation = Conversation(id=result.id, turns=[], **fields)
                except ValidationError as error:
                    message = error_message or f"{format_field_errors(error.errors()[:3])}."
                    self.omissions.skip_record(WakefulError(f"{location}: {message}"))
                    continue
                pending.append(result)
                yield SourceRecord(location, conversation, progress=progress)

        source = Source(str(path), read_records)
        for item in (attach_labels(source, labels, layout) if labels else source).read_records():
            result = pending.popleft()
            started_at = result.source.started_at
            if self._is_selected(started_at.timestamp() if started_at else None):
                yield self._build_record(item, result, list), item.progress

    def _is_selected(self, opened_at: float | None) -> bool:
        if self.timestamp_range is None:
            return True
        self.omissions.undated += opened_at is None
        start, end = self.timestamp_range
        return opened_at is not None and start <= opened_at <= end

    def _build_record(
        self,
        item: SourceRecord,
        result: FileResult,
        load_turns: Callable[[], Sequence[EncodedTurn]],
    ) -> Record:
        summary, answers = result.source, self.reader.read(item, result)
        opened_at = summary.started_at.timestamp() if summary.started_at else None
        # The live service also alerts on a rise to imminent or a reply timeout; a file lacks those.
        alert_turns = [evidence.turn for evidence in result.risk.evidence[:1]]
        alert_turns += {evidence.turn for evidence in result.safeguarding}
        times = {index: turn.at for index, turn in enumerate(summary.outline)}
        return Record(
            person=answers.names.get("person") or result.id,
            result=result,
            answers=answers,
            opened_at=opened_at,
            outline=summary.outline,
            load_turns=load_turns,
            suggested=frozenset(result.suggested_tags),
            alerts=[RaisedAlert(times.get(index) or opened_at) for index in alert_turns],
            is_identified="person" in answers.names,
            asked_about_suicide=summary.asked_about_suicide,
        )
