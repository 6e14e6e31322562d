"""Classifies how a session ended.

Follows "Detecting premature departure in online text-based counseling using logic-based pattern
matching". We differ in five ways: a seeker whom no counselor answered is `unanswered`; a session
below the paper's minimum length gets a verdict and a mark; a bot's turns are not exchanges, though
its inactivity notice counts; without times, condition 4 is taken as met; and a session is not
`completed` if the seeker then wrote something that needed a reply.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.text.packs import Group
from wakeful_models.text.phrases import Hit
from wakeful_policies.reply_needed import FindPhrases, needs_reply

LAST_EXCHANGES = 4
MINIMUM_EXCHANGES = 5
UNANSWERED_AFTER_CLOSING = "unanswered_after_closing"


class Ending(StrEnum):
    COMPLETED = "completed"
    PREMATURE = "premature"
    UNANSWERED = "unanswered"


class Departure(BaseModel):
    ending: Ending
    rule: str
    phrase: str | None = None
    source: Literal["phrase", "model"] | None = None
    last_speaker: Role | None
    exchange_count: int
    below_minimum_length: bool


@dataclass(frozen=True)
class DepartureRule:
    response_seconds: float = 180


@dataclass(frozen=True)
class _Verdict:
    ending: Ending
    rule: str
    hit: Hit | None = None


_SEEKER_RULES = {
    Group.GOODBYE: "seeker_goodbye",
    Group.GREETING_OR_GOODBYE: "seeker_goodbye",
    Group.THANKS: "seeker_thanks",
    Group.LEAVING: "seeker_leaving",
}


def classify_departure(
    turns: Sequence[EncodedTurn], find_hits: FindPhrases, rule: DepartureRule
) -> Departure:
    human_turns = (turn for turn in turns if turn.role != Role.BOT)
    exchanges = [list(run) for _, run in groupby(human_turns, key=lambda turn: turn.role)]
    speakers = [exchange[0].role for exchange in exchanges]
    if speakers in ([], [Role.SEEKER], [Role.COUNSELOR, Role.SEEKER]):
        verdict = _Verdict(Ending.UNANSWERED, "no_counselor_reply")
    elif speakers == [Role.COUNSELOR]:
        verdict = _Verdict(Ending.PREMATURE, "seeker_never_wrote")
    else:
        verdict = _apply_seeker_rules(exchanges, find_hits) or _apply_counselor_rules(
            turns, exchanges, find_hits, rule
        )
        is_reply_owed = verdict.ending == Ending.COMPLETED and speakers[-1] == Role.SEEKER
        has_seeker_closed = verdict.rule in _SEEKER_RULES.values()
        if is_reply_owed and needs_reply(exchanges[-1], find_hits, has_seeker_closed):
            verdict = _Verdict(Ending.PREMATURE, UNANSWERED_AFTER_CLOSING)
    hit = verdict.hit
    return Departure(
        ending=verdict.ending,
        rule=verdict.rule,
        phrase=hit.text if hit else None,
        source=None if hit is None else "phrase" if hit.phrase else "model",
        last_speaker=speakers[-1] if speakers else None,
        exchange_count=len(exchanges),
        below_minimum_length=len(exchanges) < MINIMUM_EXCHANGES,
    )


def _apply_seeker_rules(
    exchanges: list[list[EncodedTurn]], find_hits: FindPhrases
) -> _Verdict | None:
    """Conditions 1 and 2: the seeker said goodbye or thanks, or that they were leaving."""
    opening = next(exchange for exchange in exchanges if exchange[0].role == Role.SEEKER)
    for exchange in reversed(exchanges[-LAST_EXCHANGES:]):
        if exchange[0].role != Role.SEEKER:
            continue
        groups = set(_SEEKER_RULES)
        if exchange is opening:
            groups.remove(Group.GREETING_OR_GOODBYE)
        hit = _find_latest_hit(exchange, groups, find_hits)
        # The model reads a turn alone, so it cannot tell an opening "salut" from a parting one.
        if hit and (hit.phrase or exchange is not opening):
            return _Verdict(Ending.COMPLETED, _SEEKER_RULES[hit.group], hit)
    return None


def _apply_counselor_rules(
    turns: Sequence[EncodedTurn],
    exchanges: list[list[EncodedTurn]],
    find_hits: FindPhrases,
    rule: DepartureRule,
) -> _Verdict:
    """Conditions 3 to 5: the counselor proposed the end while the seeker was still there."""
    last_seeker_index = max(index for index, turn in enumerate(turns) if turn.role == Role.SEEKER)
    if notice := _find_latest_hit(
        turns[last_seeker_index + 1 :], {Group.INACTIVITY_NOTICE}, find_hits
    ):
        return _Verdict(Ending.PREMATURE, "inactivity_notice", notice)

    recent = [turn for exchange in exchanges[-LAST_EXCHANGES:] for turn in exchange]
    for index, turn in enumerate(recent):
        if turn.role != Role.COUNSELOR or not (hits := find_hits(turn, {Group.CLOSING})):
            continue
        if _was_seeker_present(recent, index, rule):
            return _Verdict(Ending.COMPLETED, "counselor_closed", hits[0])
        return _Verdict(Ending.PREMATURE, "counselor_closed_late", hits[0])
    return _Verdict(Ending.PREMATURE, "no_closing")


def _was_seeker_present(
    recent: list[EncodedTurn], proposal_index: int, rule: DepartureRule
) -> bool:
    """Condition 4: the counselor's last response came soon after the seeker's message."""
    reply_index = max(
        (i for i in range(1, len(recent)) if recent[i - 1].role == Role.SEEKER != recent[i].role),
        default=None,
    )
    if reply_index is None:
        return True
    # A quick reply does not show that the seeker was still there for a much later proposal.
    seeker_at, replied_at = recent[reply_index - 1].at, recent[max(reply_index, proposal_index)].at
    return seeker_at is None or replied_at is None or replied_at - seeker_at < rule.response_seconds


def _find_latest_hit(
    turns: Sequence[EncodedTurn], groups: Collection[Group], find_hits: FindPhrases
) -> Hit | None:
    return next((hit for turn in reversed(turns) for hit in find_hits(turn, groups)), None)
