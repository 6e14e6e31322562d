"""Adds a counselor's risk assessment to a session's training labels."""

from typing import Any

from sqlalchemy import Connection, func, select

from wakeful.settings.root import RiskSettings
from wakeful.store.records import SessionRecord
from wakeful.store.risk_records import find_assessment, has_risk_turn_after
from wakeful.store.tables.sessions import turns
from wakeful_models.core.records import RiskLevel
from wakeful_policies.risk_record import ITEMS, ItemStatus, derive_risk_label


def add_assessment_labels(
    connection: Connection,
    session: SessionRecord,
    labels: dict[str, Any],
    has_risk_tag: bool | None,
) -> None:
    """Update `labels` in place. `has_risk_tag` is None unless tags were confirmed."""
    if (stored := find_assessment(connection, session.id)) is None:
        return
    statuses, computed = stored.confirmation.statuses, stored.confirmation.computed
    seen_turns = (turns.c.session_id == session.id, turns.c.id <= stored.last_seen)
    labels["assessment"] = {
        "statuses": {item: statuses[item].value for item in ITEMS},
        "corrected": [item for item in ITEMS if statuses[item] != computed[item]],
        "turn_count": connection.scalar(select(func.count()).where(*seen_turns)),
    }
    # An override is explicit, and an assessment says nothing about turns that came after it.
    threshold = RiskSettings().threshold
    if session.override or has_risk_turn_after(connection, session.id, stored.last_seen, threshold):
        return
    level = RiskLevel(session.risk_level or RiskLevel.NOT_ASSESSED)
    if label := derive_risk_label(statuses, level, has_risk_tag):
        labels["risk"] = label.value
    elif ItemStatus.DISCLOSED in statuses.values() and not level.at_risk:
        labels.pop("risk", None)
