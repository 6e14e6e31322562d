"""One closed conversation, from a file or from the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wakeful.report.answers import Answers
from wakeful.schemas.result import Result
from wakeful.schemas.turn_outline import TurnOutline
from wakeful.store.reports import RaisedAlert
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_policies.agreement import ReviewedSession


@dataclass(frozen=True)
class Record:
    person: str
    """Identifies the seeker across conversations, where the source allows it."""
    result: Result
    answers: Answers
    opened_at: float | None
    outline: Sequence[TurnOutline]
    """Empty once the text has been deleted."""
    load_turns: Callable[[], Sequence[EncodedTurn]]
    suggested: frozenset[str]
    """The suggested tags at the time of the counselor's review."""
    alerts: Sequence[RaisedAlert] = ()
    overrides: frozenset[str] = frozenset()
    """The directions of staff overrides: `raised`, `lowered`."""
    blind_review: ReviewedSession | None = None
    is_identified: bool = False
    """False if `person` is only the id of this conversation."""
    asked_about_suicide: bool | None = None
    """None if the conversation is not at risk, or its text is unavailable."""

    @property
    def tags(self) -> frozenset[str]:
        """The tags in the models' vocabulary: staff's if there are any, else the suggested."""
        return self.suggested if self.answers.tags is None else self.answers.tags

    @property
    def first_reply_seconds(self) -> float | None:
        """Seconds from the first seeker turn to the next counselor turn, or infinity."""
        first = None
        for turn in self.outline:
            if turn.role == Role.SEEKER:
                first = first or turn
            elif turn.role == Role.COUNSELOR and first:
                return None if first.at is None or turn.at is None else turn.at - first.at
        return float("inf") if first and first.at is not None else None
