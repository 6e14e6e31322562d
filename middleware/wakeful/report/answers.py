"""Parses labels: the seeker's survey answers, and the tags and risk level set by staff."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from wakeful.report.omissions import Omissions
from wakeful.schemas.display_names import get_display_name
from wakeful.schemas.result import Result
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import RiskLevel
from wakeful_models.training.outcome.labels import parse_outcome_label
from wakeful_models.transcripts.labels import normalize_tag
from wakeful_models.transcripts.names import normalize_name
from wakeful_models.transcripts.source import SourceRecord

_MAX_ANSWER = 1e9
_MAX_NAME_LENGTH = 80
_MAX_LISTED_COLUMNS = 1_000
_RISK_LEVELS = (RiskLevel.NO_SIGNAL, RiskLevel.ELEVATED, RiskLevel.IMMINENT)


@dataclass
class Answers:
    numbers: dict[str, float] = field(default_factory=dict)
    choices: dict[str, bool] = field(default_factory=dict)
    surveyed: bool = False
    tags: frozenset[str] | None = None
    """Staff's tags that the models also have. None if they cannot be compared."""
    staff_tags: dict[str, str] | None = None
    """All of staff's tags, each with its display name."""
    breakdowns: dict[str, str] = field(default_factory=dict)
    at_risk: bool | None = None
    names: dict[str, str] = field(default_factory=dict)
    """The `channel`, `language` and `person` labels that are present."""


class AnswerReader:
    def __init__(self, breakdown_columns: Sequence[str], omissions: Omissions) -> None:
        self._breakdown_columns, self._omissions = breakdown_columns, omissions
        self._seen_columns: dict[str, str] = {}
        self._tags: dict[str, str] = {}

    def read(self, record: SourceRecord, result: Result) -> Answers:
        """Parse the labels of `record`. An invalid label is skipped and recorded as an omission."""
        raw_labels = (record.conversation and record.conversation.labels) or {}
        labels = {key: value for key, value in raw_labels.items() if value not in (None, "")}
        self._tags = {normalize_tag(score.tag): score.tag for score in result.tags}
        columns = {"language": result.language.code, **labels}
        columns |= record.conversation.columns if record.conversation else {}
        answers = Answers(breakdowns=self._select_breakdowns(columns))
        for key in labels.keys() & {"channel", "language", "person"}:
            name = " ".join(str(labels[key]).split())
            answers.names[key] = name if key == "person" else name.lower()[:_MAX_NAME_LENGTH]
        for key, value in labels.items():
            try:
                self._parse_label(answers, record, key, value)
            except WakefulError as error:
                self._omissions.skip_label(error)
        return answers

    def record_missing_columns(self) -> None:
        """Add a problem to the omissions for each breakdown column that no record had."""
        self._omissions.problems += [
            f"--by {column}: no conversation has that column. "
            f"Use one of: {', '.join(sorted(self._seen_columns.values()))}."
            for column in self._breakdown_columns
            if normalize_name(column) not in self._seen_columns
        ]

    def _select_breakdowns(self, columns: dict[str, Any]) -> dict[str, str]:
        if not self._breakdown_columns:
            return {}
        values = {normalize_name(name): value for name, value in columns.items()}
        selected = {name: values.get(normalize_name(name)) for name in self._breakdown_columns}
        for name in columns:
            if len(self._seen_columns) < _MAX_LISTED_COLUMNS:
                self._seen_columns[normalize_name(name)] = name
        return {name: _format_value(value) for name, value in selected.items() if value is not None}

    def _parse_label(self, answers: Answers, record: SourceRecord, key: str, value: Any) -> None:
        if key in {"feeling", "helpfulness"}:
            if type(value) not in (int, float) or not abs(value) < _MAX_ANSWER:
                raise record.build_error(f"labels.{key} must be a number, without quotes.")
            answers.numbers[key], answers.surveyed = value, True
        elif key == "recommend":
            word = ("no", "yes")[value] if isinstance(value, bool) else value
            choice, answers.surveyed = (
                _parse_choice(record, key, word, ("yes", "no", "not_sure")),
                True,
            )
            # The paper compares only yes with no.
            if choice != "not_sure":
                answers.choices[key] = choice == "yes"
        elif key in {"improved", "survey"}:
            outcome = parse_outcome_label(record, {key: value})
            if isinstance(outcome, tuple):
                answers.numbers["relief"] = relief = round(fmean(outcome[0]) - fmean(outcome[1]), 6)
                answers.choices.setdefault("improved", relief > 0)
            elif outcome is not None:
                answers.choices["improved"] = outcome
            answers.surveyed |= outcome is not None or bool(value and value.get("after"))
        elif key == "risk":
            answers.at_risk = RiskLevel(_parse_choice(record, key, value, _RISK_LEVELS)).at_risk
        elif key == "tags":
            if not isinstance(value, list) or not all(isinstance(tag, str) for tag in value):
                raise record.build_error('labels.tags must be a list of names, such as ["grief"].')
            names = {normalize_tag(tag): _format_value(tag) for tag in value if tag.strip()}
            known = frozenset(self._tags[key] for key in names if key in self._tags)
            answers.tags = known if known or not names else None
            answers.staff_tags = {k: name for k, name in names.items() if k not in self._tags}
            answers.staff_tags |= {tag: get_display_name(tag) for tag in known}


def _format_value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(sorted(map(str, value))) if isinstance(value, list) else str(value)
    return " ".join(text.split())[:_MAX_NAME_LENGTH]


def _parse_choice(record: SourceRecord, key: str, value: Any, choices: Sequence[str]) -> str:
    if (choice := "_".join(str(value).lower().split())) not in choices:
        raise record.build_error(f"labels.{key} must be one of: {', '.join(choices)}.")
    return choice
