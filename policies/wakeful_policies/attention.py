"""Decides what staff see, the queue order, and when an overdue reply raises an alert."""

import zlib
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from wakeful_models.core.records import RiskLevel, Role
from wakeful_policies.alerts import Alert, EventType


class PendingReply(BaseModel):
    """The role that must reply next, and the Unix time since which the reply is pending."""

    by: Literal[Role.COUNSELOR, Role.SEEKER]
    since: float


def update_pending_reply(
    pending: PendingReply | None, role: Role, received_at: float
) -> PendingReply | None:
    """Return the pending reply after a turn from `role` at `received_at`.

    Bot turns, and further turns from the party that is already waiting, leave `since` unchanged.
    """
    if role == Role.BOT or (pending and pending.by != role):
        return pending
    return PendingReply(
        by=Role.SEEKER if role == Role.COUNSELOR else Role.COUNSELOR, since=received_at
    )


def get_attention_level(
    level: RiskLevel, prior_level: RiskLevel | None, is_overridden: bool
) -> RiskLevel:
    """Return the level that ranks and watches a session: a returning seeker keeps `prior_level`."""
    if prior_level and prior_level.at_risk and not is_overridden:
        return level.at_least(prior_level)
    return level


@dataclass(frozen=True)
class AttentionRule:
    shadow: bool
    blind_share: float
    waiting_seconds: float
    silent_seconds: float
    idle_seconds: float

    def get_visible_level(self, level: RiskLevel) -> RiskLevel | None:
        """Return the level that counselors see, or None. Shadow mode shows only `imminent`."""
        return None if self.shadow and level != RiskLevel.IMMINENT else level

    def get_queue_rank(self, level: RiskLevel) -> int:
        """Return the session's sort key in the queue; the lowest is first."""
        return RiskLevel.IMMINENT.rank - (self.get_visible_level(level) or RiskLevel.NO_SIGNAL).rank

    def should_send(self, alert: Alert, level: RiskLevel) -> bool:
        # A follow-up comes after the close, so it cannot bias a shadow-mode trial.
        unconditional_types = {EventType.FOLLOW_UP_NEEDED, EventType.TAGS_CONFIRMED}
        return alert.type in unconditional_types or self.get_visible_level(level) is not None

    def is_blind(self, session_id: str) -> bool:
        return self.shadow or zlib.crc32(session_id.encode()) / 2**32 < self.blind_share

    def get_watch_deadline(self, level: RiskLevel, pending: PendingReply | None) -> float | None:
        """Return when `pending` becomes overdue, at most half of `idle_seconds` after it began."""
        if pending is None or not level.at_risk or self.get_visible_level(level) is None:
            return None
        timeout_seconds = (
            self.waiting_seconds if pending.by == Role.COUNSELOR else self.silent_seconds
        )
        return pending.since + min(timeout_seconds, self.idle_seconds / 2)
