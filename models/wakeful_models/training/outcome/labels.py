"""Reads whether each session improved, from questionnaires or from `labels.improved`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.transcripts.labels import require_both_classes
from wakeful_models.transcripts.source import Source, SourceRecord

MIN_CONVERSATIONS = 20
MIN_PER_CLASS = 5

_MAX_ANSWER = 1e9
_SURVEY_HINT = 'Give a number for each question, as in {"before": [4, 5], "after": [2, 3]}.'

Answers = list[float]


@dataclass(frozen=True)
class Outcomes:
    name: str
    conversations: list[Conversation]
    """With triage turns removed."""
    improved: list[bool]
    notes: list[str]


def read_outcomes(source: Source, lowest_answer: float | None = None) -> Outcomes:
    """The paper's rule: improved is a strictly lower sum, and a best possible start is left out.

    Scales start at 1, unless an answer is lower or `lowest_answer` says otherwise.
    """
    labelled = list(_iter_labelled(source))
    surveys = [label for _, label in labelled if isinstance(label, tuple)]
    min_answer = min(
        (answer for before, after in surveys for answer in before + after), default=math.inf
    )
    lowest = min(1, min_answer) if lowest_answer is None else lowest_answer
    if min_answer < lowest:
        raise WakefulError(
            f"{source}: an answer is {min_answer:g}. Lower --lowest-answer to match."
        )
    conversations, improved = [], []
    for conversation, label in labelled:
        if isinstance(label, tuple):
            before, after = label
            if max(before) == lowest:
                continue
            # Rounded, or 0.1 + 0.2 would be more than 0.3.
            label = round(sum(after) - sum(before), 6) < 0
        conversations.append(conversation)
        improved.append(label)
    notes = []
    if excluded_count := len(labelled) - len(improved):
        notes.append(f"Left out, as every answer before the chat was {lowest:g}: {excluded_count}.")
    if len(improved) < MIN_CONVERSATIONS:
        problem = (
            f"{source}: too few examples. {len(improved)} conversations have labels.improved or "
            f"labels.survey, and at least {MIN_CONVERSATIONS} are needed."
        )
        raise WakefulError(" ".join([problem, *notes]))
    require_both_classes(source, improved, ("improved", "not improved"), MIN_PER_CLASS)
    return Outcomes(source.name, conversations, improved, notes)


def _iter_labelled(source: Source) -> Iterator[tuple[Conversation, bool | tuple[Answers, Answers]]]:
    """Stream the labelled conversations, as most of a store's sessions have no survey."""
    for line in source.read_records():
        if (conversation := line.conversation) is None:
            raise line.build_error(line.error_message)
        if (label := parse_outcome_label(line, conversation.labels or {})) is not None:
            turns = [turn for turn in conversation.turns if turn.phase != "triage"]
            yield conversation.model_copy(update={"turns": turns}), label


def parse_outcome_label(
    line: SourceRecord, labels: dict[str, Any]
) -> bool | tuple[Answers, Answers] | None:
    if (improved := labels.get("improved")) not in (None, ""):
        if improved not in (True, False):
            raise line.build_error("labels.improved must be true or false, without quotes.")
        return bool(improved)
    if (survey := labels.get("survey")) in (None, "", {}):
        return None
    if not isinstance(survey, dict) or not survey.keys() & {"before", "after"}:
        raise line.build_error(f"labels.survey needs `before` and `after`. {_SURVEY_HINT}")
    before, after = (_parse_answers(line, survey, phase) for phase in ("before", "after"))
    if not before or not after:
        return None
    if len(before) != len(after):
        raise line.build_error(
            f"labels.survey has {len(before)} answers before and {len(after)} after, so the sums "
            "cannot be compared. Give the same questions in both."
        )
    return before, after


def _parse_answers(line: SourceRecord, survey: dict[str, Any], phase: str) -> Answers:
    """Return [] if a question was skipped, as a partial sum would look like an improvement."""
    value = survey.get(phase)
    answers: list[Any] = value if isinstance(value, list) else [value]
    if None in answers:
        return []
    if not all(type(x) in (int, float) and abs(x) < _MAX_ANSWER for x in answers):
        raise line.build_error(
            f"labels.survey.{phase} holds something that is no number. {_SURVEY_HINT}"
        )
    return answers
