"""Aggregates a session's turns into one risk level, in constant time per turn.

The levels follow the priorities of the issue-tagging paper (FAIIR): own suicidal thoughts or
self-harm, and above that a plan with means or a time. We add attempts under way, and read every
turn where the paper reads only the first.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from wakeful_models.core.records import Priority, RiskLevel
from wakeful_models.risk.context import Context
from wakeful_models.risk.signals import DANGERS, FACETS, Finding, Findings, Signal

_QUOTE_CHARS = 400
_FACET_THRESHOLD = 0.35
_REPEATED_ATTEMPT_THRESHOLD = 0.85
_DANGER_THRESHOLD = 0.3
# Each part of a risk assessment: the facet that discloses it, and the question that asks for it.
_ASSESSMENT_ITEMS = {
    "thoughts": (Signal.RISK, Signal.ASK_RISK),
    "plan": (Signal.PLAN, Signal.ASK_PLAN),
    "means": (Signal.MEANS, Signal.ASK_MEANS),
    "timeframe": (Signal.TIME, Signal.ASK_TIME),
}

AssessmentStatus = Literal["disclosed", "denied", "asked", "not_asked"]


@dataclass(frozen=True)
class RiskRule:
    threshold: float = 0.6
    """The score at which a turn is `elevated`. Raising it does not affect `imminent`."""


@dataclass(frozen=True, slots=True)
class IndexedTurn:
    """A turn and its index in the session."""

    index: int
    id: str | None
    text: str


class Evidence(BaseModel):
    signal: Annotated[Signal | str, Field(union_mode="left_to_right")]
    """In `safeguarding`, this may be a kind of concern from a helpline's phrase pack."""
    turn: int
    turn_id: str | None
    source: Literal["model", "phrase", "answer"]
    score: float
    tense: Literal["present", "past"]
    start: int
    end: int
    text: str
    question: str | None = None

    @classmethod
    def from_finding(cls, signal: Signal | str, finding: Finding, turn: IndexedTurn) -> Self:
        return cls(
            signal=signal,
            turn=turn.index,
            turn_id=turn.id,
            source="answer" if finding.question else finding.source,
            score=round(finding.score, 3),
            tense="past" if finding.past else "present",
            start=finding.start,
            end=finding.end,
            text=turn.text[finding.start : finding.end][:_QUOTE_CHARS],
            question=finding.question and finding.question[-_QUOTE_CHARS:],
        )


class SessionRisk(BaseModel):
    level: RiskLevel = RiskLevel.NO_SIGNAL
    """Computed from assessed turns only, so never `not_assessed`."""
    score: float = 0
    evidence: list[Evidence] = []
    safeguarding: list[Evidence] = []
    peak: Evidence | None = None
    """The words with the highest risk score, even if that is below the threshold."""
    triaged: bool = False
    turn_score: float = 0
    """The score of the latest seeker turn alone."""
    attempt_count: int = 0
    context: Context = Context()

    @property
    def priority(self) -> Priority:
        index = self.level.at_risk + (self.level == RiskLevel.IMMINENT) + self.triaged
        return (Priority.LOW, Priority.MEDIUM, Priority.HIGH, Priority.HIGH)[index]

    @property
    def assessment_status(self) -> dict[str, AssessmentStatus]:
        """The status of `thoughts`, `plan`, `means` and `timeframe`."""
        context = self.context
        disclosed = {Signal.RISK, *context.facets} if self.level.at_risk else set()

        def get_status(facet: Signal, question: Signal) -> AssessmentStatus:
            if facet in disclosed:
                return "disclosed"
            if question in context.denied:
                return "denied"
            return "asked" if question in context.asked else "not_asked"

        return {name: get_status(*signals) for name, signals in _ASSESSMENT_ITEMS.items()}

    def add_seeker_turn(self, findings: Findings, turn: IndexedTurn, rule: RiskRule) -> None:
        """Update the level, evidence and context with the `findings` of a seeker's `turn`."""
        risk = findings[Signal.RISK]
        if risk.score > self.score:
            self.peak = Evidence.from_finding(Signal.RISK, risk, turn)
        self.score, self.turn_score = max(self.score, risk.score), risk.score
        facets = [f for f in FACETS if f in findings and findings[f].score >= _FACET_THRESHOLD]
        # A false negative costs most when the turn has a plan's details: halve the threshold.
        threshold = min(rule.threshold, RiskRule.threshold)
        discloses = risk.score >= (threshold / 2 if _is_imminent(facets) else threshold)
        # A first disclosure that needs the halved threshold is too uncertain to call imminent.
        is_uncertain = risk.score < threshold and not self.context.disclosed
        self.context.disclosed |= discloses
        if not self.context.disclosed:
            facets = []
        self.context.facets = sorted({*self.context.facets, *facets})
        is_imminent = bool(facets) and _is_imminent(self.context.facets)
        if is_imminent or risk.score >= rule.threshold:
            if discloses or not self.level.at_risk:
                _add_evidence(self.evidence, Signal.RISK, risk, turn)
            self.level = self.level.at_least(
                RiskLevel.IMMINENT if is_imminent and not is_uncertain else RiskLevel.ELEVATED
            )
        if Signal.ATTEMPT in facets and (
            not self.attempt_count or findings[Signal.ATTEMPT].score >= _REPEATED_ATTEMPT_THRESHOLD
        ):
            # Each high-confidence report of an attempt raises a new alert with new evidence.
            self.attempt_count += 1
            self.evidence = [item for item in self.evidence if item.signal != Signal.ATTEMPT]
        for facet in facets:
            _add_evidence(self.evidence, facet, replace(findings[facet], past=False), turn)
        for danger in DANGERS:
            if danger in findings and findings[danger].score >= _DANGER_THRESHOLD:
                self.add_concern(danger, findings[danger], turn)

    def add_concern(self, concern: Signal | str, finding: Finding, turn: IndexedTurn) -> None:
        _add_evidence(self.safeguarding, concern, replace(finding, past=False), turn)

    def inherit_context(self, previous: SessionRisk) -> None:
        """Copy the open question, disclosure and plan from the seeker's `previous` session.

        A seeker may answer after the timeout. Means and time are dropped as possibly outdated.
        """
        disclosed = previous.level.at_risk
        plan: list[Signal] = [f for f in previous.context.facets if disclosed and f == Signal.PLAN]
        question = previous.context.question
        # After an override to no risk, the earlier words must not colour the new session's turns.
        turns = previous.context.turns if disclosed or question else []
        self.context = Context(question=question, disclosed=disclosed, facets=plan, turns=turns)

    def apply_override(self, level: RiskLevel) -> None:
        """Set a counselor's `level`. Only later turns can raise it again."""
        if level.rank < self.level.rank:
            kept = [item for item in self.evidence if item.signal == Signal.RISK]
            self.evidence, self.context.facets = kept if level.at_risk else [], []
            self.context.turns = []
        self.level, self.context.disclosed, self.attempt_count = level, level.at_risk, 0

    def retain_highest_level(self, earlier: SessionRisk) -> None:
        """After a recompute, restore any higher level and safeguarding evidence from `earlier`."""
        self.score = max(self.score, earlier.score)
        if earlier.level.rank > self.level.rank:
            self.level, self.evidence = earlier.level, earlier.evidence
            self.context.disclosed = True
        signals = {item.signal for item in self.safeguarding}
        self.safeguarding += [item for item in earlier.safeguarding if item.signal not in signals]


def _is_imminent(facets: list[Signal]) -> bool:
    # Means and a time imply a plan, even if none was stated.
    return Signal.ATTEMPT in facets or len(facets) >= 2


def _add_evidence(
    evidence: list[Evidence], signal: Signal | str, finding: Finding, turn: IndexedTurn
) -> None:
    """Append evidence unless its signal and tense are present, which bounds the list's length."""
    candidate = Evidence.from_finding(signal, finding, turn)
    if all((item.signal, item.tense) != (candidate.signal, candidate.tense) for item in evidence):
        evidence.append(candidate)
