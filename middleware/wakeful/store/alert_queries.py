"""Unacknowledged alerts, in the order in which staff should attend to them."""

from collections import defaultdict
from collections.abc import Collection
from operator import itemgetter

from sqlalchemy import Connection, case, func, select

from wakeful.store.pagination import Page, load_page
from wakeful.store.staff_records import AlertRecord
from wakeful.store.tables.sessions import sessions
from wakeful.store.tables.staff import alerts
from wakeful_models.core.records import RiskLevel
from wakeful_policies.audience import AlertFilter
from wakeful_policies.follow_ups import FOLLOW_UP_OVERDUE

_IS_OPEN = alerts.c.gravity >= 0
_IS_ESCALATED = alerts.c.escalated_at.is_not(None)
_IS_IMMINENT = alerts.c.gravity == RiskLevel.IMMINENT.rank
# Lowest first. A new imminent disclosure precedes escalations of a lower level, because every
# ignored alert escalates, and such a backlog must not hide it.
_PRIORITY = case(
    (alerts.c.reason == "attempt", 0),
    (alerts.c.reason == FOLLOW_UP_OVERDUE, case((_IS_IMMINENT, 3), else_=6)),
    (_IS_IMMINENT & _IS_ESCALATED, 1),
    (_IS_IMMINENT & alerts.c.due_at.is_(None), 2),
    (_IS_ESCALATED, 3),
    (_IS_IMMINENT, 4),
    else_=5,
)
_OPEN_ALERTS = select(*alerts.c[AlertRecord._fields]).where(_IS_OPEN)
_CURRENT_OWNER = (
    select(
        case((sessions.c.pin_rank.is_(None), sessions.c.owner), else_=sessions.c.follow_up_owner)
    )
    .where(sessions.c.id == alerts.c.session_id)
    .scalar_subquery()
)


def list_open_alerts(connection: Connection, page_number: int = 1) -> Page[AlertRecord]:
    order = (_PRIORITY, alerts.c.id.desc())
    return load_page(connection, _OPEN_ALERTS, order, page_number, AlertRecord._make)


def list_alerted_session_ids(
    connection: Connection, page_number: int, alert_filter: AlertFilter | None = None
) -> Page[str]:
    """Return the sessions with an open alert that passes `alert_filter`, most urgent first."""
    # The CTE makes SQLite read the index of open alerts, not every alert in session order.
    query = select(alerts.c.id, alerts.c.session_id, _PRIORITY.label("priority")).where(_IS_OPEN)
    if alert_filter and alert_filter.muted_owners:
        owner = func.coalesce(_CURRENT_OWNER, "")
        query = query.where(
            owner.not_in(alert_filter.muted_owners)
            | (_IS_ESCALATED & owner.not_in(alert_filter.muted_owners_if_escalated))
        )
    rows = query.cte().prefix_with("MATERIALIZED")
    order = (func.min(rows.c.priority), func.max(rows.c.id).desc())
    grouped = select(rows.c.session_id).group_by(rows.c.session_id)
    return load_page(connection, grouped, order, page_number, itemgetter(0))


def get_open_alerts_by_session(
    connection: Connection, session_ids: Collection[str]
) -> defaultdict[str, list[AlertRecord]]:
    query = _OPEN_ALERTS.where(alerts.c.session_id.in_(session_ids))
    alerts_by_session = defaultdict(list)
    for row in connection.execute(query.order_by(_PRIORITY, alerts.c.id.desc())):
        alerts_by_session[row.session_id].append(AlertRecord._make(row))
    return alerts_by_session


def get_last_alert_id(connection: Connection, session_ids: Collection[str]) -> int:
    query = select(func.max(alerts.c.id)).where(alerts.c.session_id.in_(session_ids))
    return connection.scalar(query) or 0
