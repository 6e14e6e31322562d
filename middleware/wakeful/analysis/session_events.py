"""Decides which events a session update publishes, and records them in the session state."""

import hashlib

from wakeful.analysis.session_state import SessionAnalysisState
from wakeful.schemas.result import Result
from wakeful.store.records import SessionRecord
from wakeful_policies.alerts import Alert, EventType, find_due_alerts


def collect_due_events(
    state: SessionAnalysisState, result: Result, session: SessionRecord, is_final: bool
) -> list[Alert]:
    has_warning = bool(result.early_warning and result.early_warning.raised)
    events = find_due_alerts(
        state.assessment,
        state.departure,
        has_warning,
        state.raised,
        result.follow_up,
        state.overridden_turn_count,
    )
    state.raised = state.raised.union(*(alert.keys for alert in events))
    if not is_final:
        return events
    record = result.model_dump_json(exclude={"confirmed_tags", "primary_tags"})
    if (digest := hashlib.sha256(record.encode()).hexdigest()) != state.reported:
        event_type = EventType.SESSION_UPDATED if state.reported else EventType.SESSION_CLOSED
        events.append(Alert(event_type, ()))
        state.reported = digest
    if session.confirmation != state.confirmation_sent:
        events.append(Alert(EventType.TAGS_CONFIRMED, ()))
        state.confirmation_sent = session.confirmation
    return events


def forget_raised_alerts(state: SessionAnalysisState, event_type: EventType) -> None:
    """Allow the alerts of `event_type` to be raised again for the same reasons."""
    state.raised = {key for key in state.raised if not key.startswith(event_type)}
