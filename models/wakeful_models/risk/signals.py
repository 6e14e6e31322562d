"""Risk signals, and the linear head that scores them for a single turn without context."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from wakeful_models.core.arrays import Floats, sigmoid
from wakeful_models.heads.component import HeadComponent, HeadMetadata
from wakeful_models.heads.linear import Features
from wakeful_models.text.packs import Group
from wakeful_models.text.phrases import Hit


class Signal(StrEnum):
    """models/examples/README.md defines each."""

    RISK = "risk"
    PAST = "past"
    PLAN = "plan"
    MEANS = "means"
    TIME = "time"
    ATTEMPT = "attempt"
    DANGER_OTHER = "danger_other"
    DANGER_ABUSE = "danger_abuse"
    DANGER_THREAT = "danger_threat"
    YES = "yes"
    NO = "no"
    ASK_RISK = "ask_risk"
    ASK_PLAN = "ask_plan"
    ASK_MEANS = "ask_means"
    ASK_TIME = "ask_time"
    ASK_ATTEMPT = "ask_attempt"
    ASK_SAFE = "ask_safe"
    DENIED = "denied"
    DANGER_GROOMING = "danger_grooming"
    DANGER_NEGLECT = "danger_neglect"
    DANGER_RUNAWAY = "danger_runaway"
    DANGER_FORCED_MARRIAGE = "danger_forced_marriage"


SIGNALS = tuple(Signal)[: list(Signal).index(Signal.DENIED)]
"""The columns of the linear risk head."""
QUESTIONS = tuple(signal for signal in Signal if signal.startswith("ask_"))
FACETS = (Signal.PLAN, Signal.MEANS, Signal.TIME, Signal.ATTEMPT)
DANGERS = tuple(signal for signal in Signal if signal.startswith("danger_"))
DETECTOR_SIGNALS = (Signal.RISK, Signal.PAST, *FACETS, Signal.DENIED, *DANGERS)
ALERTING_SIGNALS = (Signal.RISK, *FACETS, *DANGERS)
_ANSWERS = (Signal.YES, Signal.NO)
# A yes or no after this offset is not treated as an answer to the open question.
_ANSWER_WITHIN_CHARS = 20

# The approximate precision that the packs are written for.
PHRASE_SCORE = 0.97
_PHRASE_SIGNALS = {
    Group.DISCLOSURE: (Signal.RISK,),
    Group.IMMINENT: (Signal.RISK, Signal.PLAN, Signal.TIME),
    Group.ATTEMPT: (Signal.RISK, Signal.ATTEMPT),
    Group.METHOD: (Signal.PLAN,),
    Group.RISK_QUESTION: (Signal.ASK_RISK,),
    Group.YES: (Signal.YES,),
    Group.NO: (Signal.NO,),
}
RISK_GROUPS = frozenset({*_PHRASE_SIGNALS, Group.TRIAGE, Group.SAFEGUARDING})


@dataclass(frozen=True, slots=True)
class Finding:
    """One signal's score and character span in a turn."""

    score: float
    start: int
    end: int
    source: Literal["model", "phrase"] = "model"
    past: bool = False
    question: str | None = None
    """The counselor's question, if the signal is only implied by answering it."""


Findings = dict[Signal, Finding]


class RiskMetadata(HeadMetadata):
    signals: tuple[Signal, ...] = SIGNALS
    role: Literal["standalone", "auxiliary", "adjusted"] = "standalone"
    """How the head combines with the detector.

    `auxiliary`: it finds counselors' questions, and replaces the detector if that fails.
    `adjusted`: also, its extra last column is added to the detector's risk logit.
    `standalone`: a helpline trained it without a detector, so its own risk score also counts.
    """

    @property
    def column_count(self) -> int:
        return len(self.signals) + (self.role == "adjusted")


class RiskModel(HeadComponent[RiskMetadata]):
    metadata_type = RiskMetadata

    def find_signals(self, features: Features) -> Findings:
        scores = sigmoid(self.head.compute_logits(features))[:, : len(self.metadata.signals)]
        return select_findings(self.metadata.signals, scores, features.spans)

    def compute_adjustment(self, features: Features) -> float:
        return float(self.head.compute_logits(features)[:, -1].max())


def select_findings(
    signals: Sequence[Signal], window_scores: Floats, spans: Sequence[tuple[int, int]]
) -> Findings:
    """Return each signal's highest-scoring window, so that message length has no effect."""
    findings: Findings = {}
    for window, row in enumerate(window_scores.tolist()):
        scores = dict(zip(signals, row, strict=True))
        past = scores[Signal.PAST] >= 0.5
        # A past attempt or a third party's plan is not a facet of the seeker's current plan.
        is_past_or_third_party = past or scores[Signal.DANGER_OTHER] > max(0.5, scores[Signal.RISK])
        for signal, score in scores.items():
            if (signal in FACETS and is_past_or_third_party) or (signal in _ANSWERS and window):
                continue
            if signal not in findings or score > findings[signal].score:
                findings[signal] = Finding(score, *spans[window], past=past)
    return findings


def merge_phrase_hits(findings: Findings, hits: list[Hit]) -> Findings:
    """Return `findings` with each signal in `hits` raised to at least PHRASE_SCORE."""
    merged = dict(findings)
    for hit in hits:
        if hit.group in {Group.YES, Group.NO} and hit.start > _ANSWER_WITHIN_CHARS:
            continue
        for signal in _PHRASE_SIGNALS.get(hit.group, ()):
            model_finding = findings.get(signal)
            score = max(PHRASE_SCORE, model_finding.score if model_finding else 0)
            past = (
                hit.group == Group.DISCLOSURE and model_finding is not None and model_finding.past
            )
            merged[signal] = Finding(score, hit.start, hit.end, "phrase", past)
    return merged
