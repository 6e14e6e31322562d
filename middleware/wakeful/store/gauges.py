"""Row counts for the metrics route."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from wakeful.store.outbox import IS_DEAD_LETTER
from wakeful.store.tables.sessions import sessions
from wakeful.store.tables.staff import alerts


class StoreGauges(NamedTuple):
    open_sessions: int
    unacknowledged_alerts: int
    dead_letters: int


def read_store_gauges(connection: Connection) -> StoreGauges:
    conditions = (sessions.c.urgency >= 0, alerts.c.gravity >= 0, IS_DEAD_LETTER)
    queries = (select(func.count()).where(condition) for condition in conditions)
    return StoreGauges._make(connection.execute(query).scalar_one() for query in queries)
