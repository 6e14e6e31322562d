"""View models: a session, filtered to what one user may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from wakeful.console.authentication import AuthenticatedUser
from wakeful.schemas.display_names import get_display_name
from wakeful.schemas.result import Result
from wakeful.store.alert_queries import get_open_alerts_by_session
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.staff_records import AlertRecord, TranscriptTurn, find_review
from wakeful_models.core.records import RiskLevel
from wakeful_models.risk.session import Evidence

_LEVELS = {RiskLevel.ELEVATED, RiskLevel.IMMINENT}


@dataclass(frozen=True)
class SessionSummary:
    session: SessionRecord
    result: Result | None
    """None until its first turn is analysed."""
    level: RiskLevel | None
    """None if shadow mode hides the level, and with it every model output."""
    alerts: Sequence[AlertRecord] = ()
    """The unacknowledged alerts, most urgent first."""

    @classmethod
    def from_record(
        cls, session: SessionRecord, user: AuthenticatedUser, alerts: Sequence[AlertRecord] = ()
    ) -> Self:
        result = Result.model_validate_json(session.result) if session.result else None
        level = RiskLevel(session.risk_level or RiskLevel.NOT_ASSESSED)
        if result and session.urgent and result.analyzed_count < session.turn_count:
            level = level.at_least(RiskLevel.NOT_ASSESSED)
        return cls(session, result, user.get_visible_level(level), alerts)

    @property
    def name(self) -> str:
        if self.session.expired:
            return f"Session {self.session.id[:8]}"
        return self.session.external_ref or self.session.conversation_id

    @property
    def channel_name(self) -> str:
        """The channel, without the prefix of the Rasa plugin's channel names."""
        return (self.session.channel or "").removeprefix("wakeful_")

    @property
    def language(self) -> str | None:
        return self.result.language.code if self.result else None

    @property
    def alert_reasons(self) -> str:
        """The reasons of the unacknowledged alerts, other than a rise in level."""
        reasons = dict.fromkeys(alert.reason for alert in self.alerts)
        return "; ".join(get_display_name(reason) for reason in reasons if reason not in _LEVELS)

    @property
    def alert_title(self) -> str:
        """The current risk level, followed by `alert_reasons`."""
        if self.level and self.level.at_risk:
            suffix = f": {self.alert_reasons}" if self.alert_reasons else " risk"
            return get_display_name(self.level) + suffix
        reasons, prior_level = self.alert_reasons, self.result and self.result.prior_risk
        if prior_level and prior_level.at_risk and reasons:
            return f"Returning, was {prior_level}: {reasons}"
        return reasons or "Risk alert"

    @property
    def is_escalated(self) -> bool:
        return any(alert.escalated_at for alert in self.alerts)

    @property
    def evidence(self) -> list[Evidence]:
        if self.result is None or self.level is None:
            return []
        return [*self.result.risk.evidence, *self.result.safeguarding]

    @property
    def quotes(self) -> list[Evidence]:
        """The evidence in transcript order, omitting items contained in a longer quote."""
        quotes: list[Evidence] = []
        for item in sorted(self.evidence, key=lambda item: -len(item.text)):
            if item.text and not any(item.text in other.text for other in quotes):
                quotes.append(item)
        return sorted(quotes, key=lambda item: (item.turn, item.start))

    @property
    def has_early_warning(self) -> bool:
        warning = self.result and self.result.early_warning
        return bool(warning and warning.raised and self.level and not self.level.at_risk)


def load_summaries(
    connection: Connection, sessions: Sequence[SessionRecord], user: AuthenticatedUser
) -> list[SessionSummary]:
    """Return a summary of each of `sessions`, with its unacknowledged alerts."""
    alerts = get_open_alerts_by_session(connection, [session.id for session in sessions])
    return [SessionSummary.from_record(session, user, alerts[session.id]) for session in sessions]


def should_hide_tags(connection: Connection, session_id: str, user: AuthenticatedUser) -> bool:
    """Return True if the session is blind and `user` has not reviewed it yet."""
    blind = user.service.settings.attention.is_blind(session_id)
    return blind and find_review(connection, session_id, user.name) is None


def split_by_evidence(turn: TranscriptTurn, evidence: Iterable[Evidence]) -> list[tuple[str, bool]]:
    """Split `turn.text` into (substring, is_evidence) pairs."""
    spans = [(item.start, item.end) for item in evidence if item.turn_id == turn.message_id]
    if not spans:
        return [(turn.text, False)]
    runs = groupby(enumerate(turn.text), lambda pair: any(a <= pair[0] < b for a, b in spans))
    return [("".join(char for _, char in run), marked) for marked, run in runs]
