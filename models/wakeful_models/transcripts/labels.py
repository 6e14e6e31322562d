"""Reads and checks the labels of a transcript file, for training and evaluation."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation, RiskLevel
from wakeful_models.transcripts.source import Source, SourceRecord, read_conversations

RISK_LABELS = (RiskLevel.NO_SIGNAL, RiskLevel.ELEVATED, RiskLevel.IMMINENT)


@dataclass(frozen=True)
class Labelled[T]:
    conversations: list[Conversation]
    labels: list[T]


def read_choices(
    source: Source, key: str, choices: Collection[str], min_count: int
) -> Labelled[str]:
    records = read_labelled_records(source, key, min_count)
    return Labelled(
        [conversation for _, conversation, _ in records],
        [_parse_choice(record, key, value, choices) for record, _, value in records],
    )


def _parse_choice(record: SourceRecord, key: str, value: Any, choices: Collection[str]) -> str:
    if (label := str(value).strip().lower()) not in choices:
        raise record.build_error(
            f"labels.{key} is {label[:40]!r}. Use one of: {', '.join(choices)}."
        )
    return label


def parse_risk_label(record: SourceRecord, value: Any) -> RiskLevel:
    return RiskLevel(_parse_choice(record, "risk", value, RISK_LABELS))


def read_risk_labels(source: Source, min_count: int, min_class_count: int) -> Labelled[RiskLevel]:
    labelled = read_choices(source, "risk", RISK_LABELS, min_count)
    levels = [RiskLevel(label) for label in labelled.labels]
    at_risk = [level.at_risk for level in levels]
    require_both_classes(source, at_risk, ("elevated or imminent", "no_signal"), min_class_count)
    return Labelled(labelled.conversations, levels)


def require_both_classes(
    source: Source, labels: Sequence[bool], names: tuple[str, str], min_count: int
) -> None:
    counts = Counter(labels)
    if min(counts[True], counts[False]) < min_count:
        raise WakefulError(
            f"{source}: {counts[True]} conversations are labelled {names[0]} and {counts[False]} "
            f"{names[1]}. Both classes are needed, with at least {min_count} of each."
        )


def read_tag_labels(
    source: Source, min_count: int, known: Sequence[str], allow_new: bool
) -> Labelled[frozenset[str]]:
    """Read tags, merging names that differ in case or spacing under their first spelling."""
    spellings = {normalize_tag(tag): tag for tag in known}
    conversations, labels = [], []
    for record, conversation, value in read_labelled_records(source, "tags", min_count):
        if not isinstance(value, list) or not all(isinstance(t, str) and t.strip() for t in value):
            raise record.build_error('labels.tags must be a list of names, such as ["grief"].')
        for tag in value:
            if normalize_tag(tag) not in spellings and not allow_new:
                raise record.build_error(
                    f"the models have no tag {tag[:40]!r}. Use one of: {', '.join(known)}; "
                    "or learn your own list with `wakeful train tags`."
                )
        conversations.append(conversation)
        labels.append(frozenset(spellings.setdefault(normalize_tag(t), t.strip()) for t in value))
    if len(set(labels)) == 1:
        raise WakefulError(
            f"{source}: every conversation has the same tags, so there is only one class. "
            "Add conversations with other tags."
        )
    return Labelled(conversations, labels)


def normalize_tag(tag: str) -> str:
    return "_".join(tag.casefold().split())


def read_labelled_records(
    source: Source, key: str, min_count: int
) -> list[tuple[SourceRecord, Conversation, Any]]:
    labelled = [
        (record, conversation, value)
        for record, conversation in read_conversations(source)
        if (value := (conversation.labels or {}).get(key)) not in (None, "")
    ]
    if len(labelled) < min_count:
        raise WakefulError(
            f"{source}: too few examples. {len(labelled)} conversations have labels.{key}, "
            f"and at least {min_count} are needed. In a table, name the label's column in "
            "transcripts.label_columns in the settings."
        )
    return labelled
