"""Publishes alerts to the console and the outbox, and escalates unacknowledged alerts."""

from collections.abc import Collection

from wakeful.delivery.worker import DeliveryWorker
from wakeful.schemas.result import Result
from wakeful.settings.root import Settings
from wakeful.store import alerts, follow_ups
from wakeful.store.alerts import NewAlert
from wakeful.store.database import Connection
from wakeful.store.staff_records import resolve_alerts
from wakeful_models.core.records import RiskLevel, Role
from wakeful_policies.alerts import Alert, EventType
from wakeful_policies.follow_ups import FOLLOW_UP_OVERDUE, FollowUpRule, get_follow_up_level

_COALESCE_SECONDS = 300
_CONSOLE_EVENT_TYPES = {EventType.RISK_RAISED, EventType.SAFEGUARDING_RAISED}
_REPLY_TIMEOUT_REASONS = {Role.COUNSELOR: "left_waiting", Role.SEEKER: "gone_silent"}


class AlertPublisher:
    def __init__(self, delivery: DeliveryWorker, settings: Settings) -> None:
        self.delivery, self.rule = delivery, settings.attention
        self._escalate_seconds = settings.console.escalate_seconds
        self._follow_up_rule = FollowUpRule(
            settings.console.follow_up_seconds, settings.console.imminent_follow_up_seconds
        )

    def publish_alert(
        self, connection: Connection, alert: Alert, result: Result, now: float
    ) -> None:
        """Publish `alert`, unless it repeats a recent and unacknowledged report of an attempt."""
        is_recent_repeat = None
        if alert.attempt_count:
            is_recent_repeat = alerts.renew_open_alert(
                connection, result.session_id, alert.reasons[-1], now, _COALESCE_SECONDS
            )
        if not is_recent_repeat:
            self.delivery.publish_event(connection, alert, result, now)
        if alert.type == EventType.FOLLOW_UP_NEEDED:
            level = get_follow_up_level(result.risk.level, bool(result.safeguarding))
            due_at = self._follow_up_rule.get_due_time(level, now)
            follow_ups.request_follow_up(connection, result.session_id, level, due_at)
        elif alert.type in _CONSOLE_EVENT_TYPES and is_recent_repeat is None:
            self.publish_console_alert(connection, alert.reasons[-1], result, now)

    def publish_console_alert(
        self, connection: Connection, reason: str, result: Result, now: float
    ) -> None:
        new_alert = NewAlert(result.session_id, reason, result.risk.level)
        alerts.insert_alert(connection, new_alert, now, now + self._escalate_seconds)

    def resolve_reply_timeout(self, connection: Connection, session_id: str, role: Role) -> None:
        """Close the session's alert about a reply that `role` no longer owes."""
        resolve_alerts(connection, session_id, _REPLY_TIMEOUT_REASONS[role])

    def sweep_deadlines(
        self, connection: Connection, conversation_ids: Collection[str], now: float
    ) -> bool:
        """Alert on overdue replies and follow-ups, and escalate. Return True if any escalated."""
        for timeout in alerts.pop_reply_timeouts(connection, conversation_ids, now):
            reason = _REPLY_TIMEOUT_REASONS[Role(timeout.expected_role)]
            level = RiskLevel(timeout.risk_level)
            new_alert = NewAlert(timeout.session_id, reason, level, timeout.deadline)
            alerts.insert_alert(connection, new_alert, now, now + self._escalate_seconds)
        levels = follow_ups.pop_overdue_follow_ups(connection, conversation_ids, now)
        for session_id, level in levels.items():
            if self.rule.get_visible_level(level):
                resolve_alerts(connection, session_id, FOLLOW_UP_OVERDUE)
                new_alert = NewAlert(session_id, FOLLOW_UP_OVERDUE, level)
                alerts.insert_alert(connection, new_alert, now, escalate_at=now)
        overdue = alerts.escalate_overdue_alerts(connection, conversation_ids, now)
        for session_id, result in {alert.session_id: alert.result for alert in overdue}.items():
            reasons = {alert.reason for alert in overdue if alert.session_id == session_id}
            escalation = Alert(EventType.ALERT_ESCALATED, tuple(sorted(reasons)))
            parsed_result = Result.model_validate_json(result)
            self.delivery.publish_event(connection, escalation, parsed_result, now)
        return bool(overdue)
