"""What a result keeps from its transcript, so that it can be joined back and reported on."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import AnalyzedConversation
from wakeful.schemas.result import Result
from wakeful.schemas.turn_outline import TurnOutline
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.pipeline.assessment import Assessment

# Exports use the years 1 and 9999 for a missing date.
MAX_TIMESTAMP = 1e11
_MAX_LABEL_DEPTH = 8


class SourceSummary(BaseModel):
    started_at: datetime | None = None
    labels: dict[str, Any] = {}
    columns: dict[str, str] = {}
    outline: list[TurnOutline] = []
    asked_about_suicide: bool | None = None
    """None unless the conversation is at risk."""


class FileResult(Result):
    """One line of the output of `wakeful analyze`."""

    source: SourceSummary = SourceSummary()


def build_file_result(analyzer: Analyzer, analyzed: AnalyzedConversation) -> FileResult:
    turns, zone = analyzed.turns, analyzer.settings.transcripts.time_zone or UTC
    start = min((t.at for t in turns if t.at and 0 < t.at < MAX_TIMESTAMP), default=None)
    summary = SourceSummary(
        started_at=datetime.fromtimestamp(start, zone) if start else None,
        labels=_make_serializable(analyzed.conversation.labels or {}),
        columns=_make_serializable(analyzed.conversation.columns),
        outline=[TurnOutline(turn.role, turn.at, len(turn.text)) for turn in turns],
    )
    if analyzed.result.risk.level.at_risk:
        summary.asked_about_suicide = has_suicide_question(analyzer, analyzed.result, turns)
    return FileResult(**dict(analyzed.result), source=summary)


def has_suicide_question(analyzer: Analyzer, result: Result, turns: Sequence[EncodedTurn]) -> bool:
    """Return True if a counselor asked about suicide or, after a disclosure, about its details."""
    disclosure_index = min((item.turn for item in result.risk.evidence), default=len(turns))
    for index, turn in enumerate(turns):
        if turn.role == Role.COUNSELOR:
            assessment = Assessment()
            assessment.risk.context.disclosed = index > disclosure_index
            analyzer.turn_pipeline.process_turn(assessment, turn)
            if assessment.risk.context.question:
                return True
    return False


def _make_serializable(value: Any, depth: int = 0) -> Any:
    """Replace lone surrogates, and values nested deeper than _MAX_LABEL_DEPTH."""
    match value:
        case _ if depth > _MAX_LABEL_DEPTH:
            return None
        case str():
            return value.encode(errors="replace").decode()
        case list():
            return [_make_serializable(item, depth + 1) for item in value]
        case dict():
            return {
                _make_serializable(key): _make_serializable(item, depth + 1)
                for key, item in value.items()
            }
    return value
