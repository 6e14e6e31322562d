"""Combines the model's assessment statuses with a counselor's, and derives training labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from wakeful_models.core.records import RiskLevel

ITEMS = ("thoughts", "plan", "means", "timeframe")


class ItemStatus(StrEnum):
    DISCLOSED = "disclosed"
    DENIED = "denied"
    ASKED = "asked"
    NOT_ASKED = "not_asked"


type Statuses = Mapping[str, ItemStatus]


@dataclass(frozen=True)
class Confirmation:
    statuses: Statuses
    computed: Statuses
    """The model's statuses that the counselor saw."""


def merge_statuses(
    computed: Statuses, confirmation: Confirmation | None, has_new_evidence: bool
) -> dict[str, ItemStatus]:
    """Return the statuses to show. A confirmation applies only to what its author saw.

    A confirmed disclosure is permanent, and only a disclosure replaces a confirmed denial.
    `has_new_evidence` is True if a later seeker turn reached the risk threshold: each disclosure
    that the counselor had corrected then counts again.
    """
    if confirmation is None:
        return dict(computed)
    merged = {}
    for item in ITEMS:
        confirmed, current = confirmation.statuses[item], computed[item]
        has_changed = current != confirmation.computed[item]
        is_new_disclosure = current == ItemStatus.DISCLOSED and (has_changed or has_new_evidence)
        is_more_specific = has_changed and _get_rank(current) > _get_rank(confirmed)
        merged[item] = current if is_new_disclosure or is_more_specific else confirmed
    return merged


def derive_risk_label(
    statuses: Statuses, level: RiskLevel, has_risk_tag: bool | None
) -> RiskLevel | None:
    """Return the risk label that a counselor's `statuses` support, or None if they support none.

    `level` is the model's. `has_risk_tag` is None unless tags were confirmed. Self-harm is
    `elevated` without any of the four items, so their absence alone never lowers `level`.
    """
    disclosed = {item for item in ITEMS if statuses[item] == ItemStatus.DISCLOSED}
    if {"plan", "means"} <= disclosed:
        return RiskLevel.IMMINENT
    if disclosed & {"thoughts", "plan"}:
        # The items do not record an attempt under way, or whether a timeframe is within 48 hours.
        is_ambiguous = level == RiskLevel.IMMINENT or {"plan", "timeframe"} <= disclosed
        if not is_ambiguous:
            return RiskLevel.ELEVATED
        return level if level == RiskLevel.IMMINENT and "plan" in disclosed else None
    if disclosed or has_risk_tag:
        return level if level == RiskLevel.ELEVATED and has_risk_tag else None
    return RiskLevel.NO_SIGNAL if level == RiskLevel.NO_SIGNAL or has_risk_tag is False else None


def _get_rank(status: ItemStatus) -> int:
    return -list(ItemStatus).index(status)
