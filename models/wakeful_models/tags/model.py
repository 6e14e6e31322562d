"""Scores a session's issue tags from running totals of its seeker's turns.

Follows the issue-tagging paper (FAIIR): multi-label, an ensemble of three with rare tags
oversampled in two, the priority as an input. The paper reads the whole conversation three times
with Longformer. We read each turn once, and pool, so that a turn's cost does not grow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from pydantic import BaseModel

from wakeful_models.core.arrays import Floats, sigmoid
from wakeful_models.core.records import Priority
from wakeful_models.heads.component import HeadComponent, HeadMetadata
from wakeful_models.heads.linear import compute_span_lengths

RISK_TAGS = ("suicide", "self_harm")
ABUSE_TAGS = ("abuse_emotional", "abuse_physical", "abuse_sexual")
DEFAULT_THRESHOLD = 0.35
# The turn count is clipped to the longest training session, so that long sessions keep their tags.
_MAX_TURN_COUNT = 30


class TagTotals(BaseModel):
    """Running totals of the head's two logits per tag: window mention and whole-session gist."""

    peak: list[float] = []
    weighted_sum: list[float] = []
    chars: int = 0
    turns: int = 0

    def add(self, logits: Floats, spans: list[tuple[int, int]]) -> None:
        lengths = compute_span_lengths(spans)
        peak, weighted_sum = logits.max(axis=0)[: logits.shape[1] // 2], lengths @ logits
        if self.turns:
            peak, weighted_sum = np.maximum(peak, self.peak), weighted_sum + self.weighted_sum
        self.peak, self.weighted_sum = peak.tolist(), weighted_sum.tolist()
        self.chars += int(lengths.sum())
        self.turns += 1

    def compute_features(self, priority: Priority) -> Floats:
        """Return one row per tag. `peak` and `gist` also interact with the log turn count."""
        peak = np.array(self.peak)
        mean, gist = np.divide(self.weighted_sum, self.chars).reshape(2, -1)
        length = np.log(min(self.turns, _MAX_TURN_COUNT))
        shared = (length, priority != Priority.LOW, priority == Priority.HIGH, 1)
        per_tag = np.stack([peak, mean, gist, peak * length, gist * length], axis=1)
        return np.hstack([per_tag, np.broadcast_to(shared, (len(peak), len(shared)))])


class TagMetadata(HeadMetadata):
    thresholds: dict[str, float]
    """Every tag, in the head's order, with the threshold tuned on validation data."""
    pooling: list[list[float]]
    """Each tag's weights for `TagTotals.compute_features`."""
    fallback_threshold: float | None = None
    """If no tag reaches its threshold, the best one is suggested from this score."""

    @property
    def column_count(self) -> int:
        return 2 * len(self.thresholds)


@dataclass(frozen=True)
class TagModel(HeadComponent[TagMetadata]):
    metadata_type = TagMetadata
    names: Mapping[str, str] = field(default_factory=dict)
    """The helpline's name for some of the model's tags. Several tags may share one."""

    @property
    def head_tags(self) -> list[str]:
        """The tags that the head scores, in column order."""
        return list(self.metadata.thresholds)

    @property
    def thresholds(self) -> dict[str, float]:
        """Includes `RISK_TAGS`, which an alert implies, even if an older bundle lacks them."""
        tuned = self.metadata.thresholds
        return tuned | {tag: DEFAULT_THRESHOLD for tag in RISK_TAGS if tag not in tuned}

    @property
    def tags(self) -> list[str]:
        """The tags in a result, after `names` is applied."""
        return list(dict.fromkeys(self.names.get(tag, tag) for tag in self.thresholds))

    def get_columns(self, name: str) -> list[int]:
        """Return the head columns of the tags that results show as `name`."""
        return [i for i, tag in enumerate(self.head_tags) if self.names.get(tag, tag) == name]

    def compute_scores(self, totals: TagTotals, priority: Priority) -> dict[str, float]:
        """Return a score for each key of `thresholds`."""
        scores = dict.fromkeys(self.thresholds, 0.0)
        if totals.turns:
            logits = (totals.compute_features(priority) * self.metadata.pooling).sum(axis=1)
            scores.update(zip(self.head_tags, sigmoid(logits).tolist(), strict=True))
        return scores
