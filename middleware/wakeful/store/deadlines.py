"""Finds expired deadlines, and repairs them after the wall clock has stepped backwards."""

from sqlalchemy import Connection, select, update

from wakeful.store.heartbeats import get_last_heartbeat
from wakeful.store.tables.outbox import outbox
from wakeful.store.tables.sessions import sessions
from wakeful.store.tables.staff import alerts

# Smaller steps, and clock differences between replicas, only delay deadlines by as much.
_MIN_STEP_SECONDS = 10
# Each conversation takes one of PostgreSQL's lock slots.
_MAX_ROWS_PER_DEADLINE = 500


def list_overdue_conversation_ids(connection: Connection, now: float) -> set[str]:
    """Return conversations with an expired inactivity, reply, follow-up or escalation deadline."""
    conversation_ids: set[str] = set()
    for column in (
        *sessions.c["deadline_at", "watch_at", "follow_up_escalate_at"],
        alerts.c.escalate_at,
    ):
        query = select(sessions.c.conversation_id).where(column <= now).order_by(column)
        query = query if column.table is sessions else query.join(alerts)
        conversation_ids.update(connection.scalars(query.limit(_MAX_ROWS_PER_DEADLINE)))
    return conversation_ids


def shift_deadlines_after_clock_step(
    connection: Connection, now: float, idle_seconds: float
) -> float:
    """If the last sweep is dated after `now`, move the deadlines back and return the step."""
    step_seconds = (get_last_heartbeat(connection, "sweep") or now) - now
    if step_seconds < _MIN_STEP_SECONDS:
        return 0
    last_sweep_at = now + step_seconds
    for column in (sessions.c.due_at, outbox.c.due_at, outbox.c.held_until):
        connection.execute(update(column.table).where(column > now).values({column: now}))
    # Inactivity deadlines are only capped: closing a session early would not be safe.
    max_deadline = now + idle_seconds
    statement = update(sessions).where(sessions.c.deadline_at > max_deadline)
    connection.execute(statement.values(deadline_at=max_deadline))
    for column in (sessions.c.watch_at, alerts.c.escalate_at):
        statement = update(column.table).where(column > last_sweep_at)
        connection.execute(statement.values({column: column - step_seconds}))
    return step_seconds
