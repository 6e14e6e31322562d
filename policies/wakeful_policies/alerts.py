"""Decides which alerts a session needs, given those already raised."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from wakeful_models.core.records import RiskLevel
from wakeful_models.pipeline.assessment import Assessment
from wakeful_policies.departure import UNANSWERED_AFTER_CLOSING, Departure, Ending


class EventType(StrEnum):
    RISK_RAISED = "risk.raised"
    SAFEGUARDING_RAISED = "safeguarding.raised"
    FOLLOW_UP_NEEDED = "follow_up.needed"
    ALERT_ESCALATED = "alert.escalated"
    EARLY_WARNING_RAISED = "early_warning.raised"
    TAGS_CONFIRMED = "tags.confirmed"
    RECORD_UPDATED = "record.updated"
    SESSION_CLOSED = "session.closed"
    SESSION_UPDATED = "session.updated"

    @property
    def is_alert(self) -> bool:
        return self in _ALERTS


_ALERTS = {
    EventType.RISK_RAISED,
    EventType.SAFEGUARDING_RAISED,
    EventType.FOLLOW_UP_NEEDED,
    EventType.ALERT_ESCALATED,
}


@dataclass(frozen=True)
class Alert:
    type: EventType
    reasons: tuple[str, ...]
    attempt_count: int = 0

    @property
    def keys(self) -> set[str]:
        attempt_keys = [f"attempt-{self.attempt_count}"] if self.attempt_count else []
        return {f"{self.type}:{reason}" for reason in (*self.reasons, *attempt_keys)}


def find_due_alerts(
    assessment: Assessment,
    departure: Departure | None,
    has_early_warning: bool,
    raised_keys: Collection[str],
    follow_up_reasons: Collection[str] = (),
    overridden_turn_count: int = 0,
) -> list[Alert]:
    """Return the alerts with a key that is not in `raised_keys`: one per reason, not per turn."""
    risk = assessment.risk
    # An early warning is redundant after a disclosure or after the session has closed.
    warning = (
        ("may_disclose",) if has_early_warning and not risk.level.at_risk and not departure else ()
    )
    concerns = [item.signal for item in risk.safeguarding if item.turn >= overridden_turn_count]
    alerts = [
        Alert(EventType.EARLY_WARNING_RAISED, warning),
        build_risk_alert(risk.level, risk.attempt_count),
        Alert(EventType.SAFEGUARDING_RAISED, tuple(concerns)),
        Alert(
            EventType.FOLLOW_UP_NEEDED,
            tuple(follow_up_reasons or get_follow_up_reasons(assessment, departure)),
        ),
    ]
    return [alert for alert in alerts if alert.keys.difference(raised_keys)]


def build_risk_alert(level: RiskLevel, attempt_count: int = 0) -> Alert:
    if not level.at_risk:
        return Alert(EventType.RISK_RAISED, ())
    reasons = (level, "attempt") if attempt_count else (level,)
    return Alert(EventType.RISK_RAISED, reasons, attempt_count)


def get_raised_keys_after_override(
    raised_keys: Collection[str], previous_level: RiskLevel, level: RiskLevel
) -> set[str]:
    """Return `raised_keys` after an override from `previous_level` to `level`.

    Risk and safeguarding keys are cleared so that new evidence alerts again. Unless the override
    raises the level, the keys of `level` are added, so that the override itself does not alert.
    """
    cleared_types = (EventType.RISK_RAISED, EventType.SAFEGUARDING_RAISED)
    other_keys = {key for key in raised_keys if not key.startswith(cleared_types)}
    return (
        other_keys
        if level.rank > previous_level.rank
        else other_keys | build_risk_alert(level).keys
    )


def get_follow_up_reasons(assessment: Assessment, departure: Departure | None) -> list[str]:
    """Return why a closed session needs follow-up. Risk counts regardless of how it ended."""
    if departure is None:
        return []
    level = assessment.risk.level
    unanswered = departure.rule == UNANSWERED_AFTER_CLOSING or (
        departure.ending == Ending.UNANSWERED and assessment.seeker_turn_count > 0
    )
    concerns = dict.fromkeys(item.signal for item in assessment.risk.safeguarding)
    return [
        *([level] if level.at_risk else []),
        *concerns,
        *([Ending.UNANSWERED] if unanswered else []),
    ]
