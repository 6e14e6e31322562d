"""A labelled seeker turn with its context."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wakeful_models.core.records import Role
from wakeful_models.risk.inputs import CONTEXT_TURNS, ContextTurn
from wakeful_models.risk.signals import DETECTOR_SIGNALS, Signal
from wakeful_models.training.dialogues import Dialogue

ALL_SIGNALS: frozenset[str] = frozenset(DETECTOR_SIGNALS)


@dataclass(frozen=True)
class Sample:
    text: str
    labels: frozenset[str]
    known: frozenset[str]
    """The signals whose absence from `labels` is a negative label."""
    source: str
    language: str = "en"
    context: tuple[ContextTurn, ...] = ()
    has_disclosed: bool = False
    """True if the seeker disclosed risk before this turn."""


def iter_dialogue_samples(dialogues: Iterable[Dialogue]) -> Iterator[Sample]:
    for dialogue in dialogues:
        for index, turn in enumerate(dialogue.turns):
            if turn.role == Role.SEEKER:
                context = tuple((t.role, t.text) for t in dialogue.turns[:index][-CONTEXT_TURNS:])
                labels, language = turn.labels & ALL_SIGNALS, dialogue.language
                has_disclosed = any(Signal.RISK in t.labels for t in dialogue.turns[:index])
                yield Sample(
                    turn.text, labels, ALL_SIGNALS, "dialogues", language, context, has_disclosed
                )
