"""Decides how a follow-up ranks and when it is due."""

from dataclasses import dataclass

from wakeful_models.core.records import RiskLevel

FOLLOW_UP_OVERDUE = "follow_up_overdue"


def get_follow_up_level(level: RiskLevel, has_safeguarding_concern: bool) -> RiskLevel:
    """Return the level that ranks a follow-up. A safeguarding concern ranks as `elevated`."""
    return level.at_least(RiskLevel.ELEVATED) if has_safeguarding_concern else level


@dataclass(frozen=True)
class FollowUpRule:
    due_seconds: float
    imminent_due_seconds: float

    def get_due_time(self, level: RiskLevel, requested_at: float) -> float:
        if level == RiskLevel.IMMINENT:
            return requested_at + min(self.imminent_due_seconds, self.due_seconds)
        return requested_at + self.due_seconds
