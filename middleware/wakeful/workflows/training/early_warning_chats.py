"""Reads a source as chats whose disclosures are known, from marks or from the risk model."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import tee

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError
from rich.console import Console
from rich.progress import track

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations, sort_turns_by_time
from wakeful_models.core.records import Conversation, Role
from wakeful_models.early_warning.blocks import Chat, build_chat
from wakeful_models.risk.signals import Signal
from wakeful_models.transcripts.source import Source, SourceRecord


class _Feedback(BaseModel):
    turn: NonNegativeInt
    useful: bool


_FEEDBACK = TypeAdapter(list[_Feedback])


@dataclass(frozen=True)
class Chats:
    chats: list[Chat]
    marked: bool

    @property
    def disclosure_origin(self) -> str:
        return "come from its marks" if self.marked else "were found by the risk model"


def read_chats(analyzer: Analyzer, source: Source) -> Chats:
    """Keeps only the seekers' texts. The first pass finds a bad line before any costly work."""
    chats = [_build_chat(line, conversation) for line, conversation in _iter_conversations(source)]
    if any(chat.disclosure is not None for chat in chats):
        return Chats(chats, marked=True)
    lines, lookahead = tee(_iter_conversations(source))
    analyzed = analyze_conversations(analyzer, (conversation for _, conversation in lookahead))
    chat_count, chats = len(chats), []
    for (line, conversation), analysis in zip(
        lines, track(analyzed, "Analysing", chat_count, console=Console(stderr=True)), strict=True
    ):
        turns = [item.turn for item in analysis.result.risk.evidence if item.signal == Signal.RISK]
        chats.append(_build_chat(line, conversation, min(turns, default=None)))
    return Chats(chats, marked=False)


def _iter_conversations(source: Source) -> Iterator[tuple[SourceRecord, Conversation]]:
    for line in source.read_records():
        if line.conversation is None:
            raise line.build_error(line.error_message)
        yield line, line.conversation


def _build_chat(
    line: SourceRecord, conversation: Conversation, disclosure_turn: int | None = None
) -> Chat:
    turns, labels = sort_turns_by_time(conversation.turns), conversation.labels or {}
    if any(turn.disclosure and turn.role != Role.SEEKER for turn in turns):
        raise line.build_error("only a seeker's turn can be a disclosure. Move the mark to theirs.")
    try:
        items = _FEEDBACK.validate_python(labels.get("early_warning_feedback") or [])
    except ValidationError:
        raise line.build_error(
            'labels.early_warning_feedback must be a list such as [{"turn": 18, "useful": true}].'
        ) from None
    feedback = {item.turn: item.useful for item in items}
    if feedback and max(feedback) >= len(turns):
        raise line.build_error(
            f"labels.early_warning_feedback names turn {max(feedback)}, but there are "
            f"{len(turns)}. Count turns from 0."
        )
    return build_chat(
        str(labels.get("person") or conversation.id), turns, disclosure_turn, feedback
    )
