"""Decides which tags to suggest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.risk.signals import Signal
from wakeful_models.tags.model import ABUSE_TAGS

_PAPER_THRESHOLDS = {
    "anxiety_stress": 0.4,
    "depressed": 0.4,
    "relationship": 0.4,
    "suicide": 0.3,
    "isolated": 0.3,
}
_PAPER_DEFAULT_THRESHOLD = 0.2
_DISMISSIVE = ("did_not_engage", "testing", "prank")
_GREETING_CHARS = 30
_MIN_IMPLIED_ABUSE_SCORE = 0.05


class TagScore(BaseModel):
    tag: str
    score: float
    suggested: bool


@dataclass(frozen=True)
class TagRule:
    preset: Literal["tuned", "paper"] = "tuned"
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By the model's tag, or by its name in `names`."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The helpline's name for some of the model's tags. Several tags may share one."""
    fallback_threshold: float | None = None
    """If no tag reaches its threshold, the best one is suggested from this score."""

    def get_name(self, tag: str) -> str:
        return self.names.get(tag, tag)

    def get_threshold(self, tag: str, tuned: float) -> float:
        preset = (
            tuned
            if self.preset == "tuned"
            else _PAPER_THRESHOLDS.get(tag, _PAPER_DEFAULT_THRESHOLD)
        )
        return self.thresholds.get(tag, self.thresholds.get(self.get_name(tag), preset))

    def is_fallback(self, tag: str, score: float) -> bool:
        """A threshold that the helpline chose, or the paper's, is never undercut."""
        is_tuned = self.preset == "tuned" and not {tag, self.get_name(tag)} & set(self.thresholds)
        return is_tuned and self.fallback_threshold is not None and score >= self.fallback_threshold


def suggest_tags(
    scores: Mapping[str, float],
    tuned: Mapping[str, float],
    assessment: Assessment,
    is_closed: bool,
    rule: TagRule,
) -> list[TagScore]:
    """Return every tag, highest score first. Tags depend on risk; risk never depends on tags."""
    risk = assessment.risk
    implied = {"third_party" for item in risk.safeguarding if item.signal == Signal.DANGER_OTHER}
    if risk.level.at_risk:
        # A bare "yes" shows neither, and then the question was most likely about suicide.
        self_harm = scores.get("self_harm", 0) > max(
            scores.get("suicide", 0), _PAPER_DEFAULT_THRESHOLD
        )
        implied.add("self_harm" if self_harm else "suicide")
    elif is_closed and _has_never_engaged(assessment):
        implied.add("did_not_engage")
    if any(item.signal == Signal.DANGER_ABUSE for item in risk.safeguarding):
        score, tag = max((scores.get(tag, 0), tag) for tag in ABUSE_TAGS)
        implied |= {tag} if score >= _MIN_IMPLIED_ABUSE_SCORE else set()

    # Calling a session a prank beside an alert would invite a counselor to dismiss the alert.
    suppressed = _DISMISSIVE if risk.level.at_risk or risk.safeguarding else ()
    tags = []
    for tag, model_score in scores.items():
        threshold = rule.get_threshold(tag, tuned[tag])
        score = max(round(model_score, 4), threshold if tag in implied else 0)
        tags.append(
            TagScore(tag=tag, score=score, suggested=score >= threshold and tag not in suppressed)
        )
    tags.sort(key=lambda item: -item.score)
    best = tags[0]
    if not any(item.suggested for item in tags) and best.tag not in suppressed:
        best.suggested = rule.is_fallback(best.tag, best.score)
    return _merge_by_name(tags, rule)


def _merge_by_name(tags: list[TagScore], rule: TagRule) -> list[TagScore]:
    """Rename `tags`, sorted by score. A shared name has the top score, and any one's suggestion."""
    merged: dict[str, TagScore] = {}
    for item in tags:
        item.tag = rule.get_name(item.tag)
        merged.setdefault(item.tag, item).suggested |= item.suggested
    return list(merged.values())


def _has_never_engaged(assessment: Assessment) -> bool:
    """Return True if the seeker sent at most a greeting, all of it assessed, and never replied."""
    return not assessment.seeker_turn_count or (
        assessment.awaiting_seeker
        and not assessment.seeker_replied
        and not assessment.unassessed_count
        and assessment.tags.chars <= _GREETING_CHARS
    )
