"""The transactional outbox: undelivered events, one row per event and destination."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    bindparam,
    case,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from wakeful.store.desks import delete_threads
from wakeful.store.tables.outbox import crm_records, outbox
from wakeful_policies.alerts import EventType
from wakeful_policies.retries import Failure, RetryState, is_rejected

_IDS_PER_STATEMENT = 1_000
IS_DEAD_LETTER = outbox.c.due_at.is_(None) | outbox.c.is_rejected


def _is_pending(table: FromClause) -> ColumnElement[bool]:
    # With a plain predicate on due_at, SQLite may scan ix_outbox_due instead of the session index.
    return func.coalesce(table.c.due_at, -1) >= 0


class DueEvent(NamedTuple):
    id: str
    session_id: str
    destination: str
    sequence: int
    type: str
    body: str
    queued_at: float
    attempts: int
    refusals: int
    last_failure: str | None
    record_id: str | None
    record_sequence: int
    priority: int


def _is_alert(table: FromClause) -> ColumnElement[bool]:
    return or_(*(table.c.type == kind.value for kind in EventType if kind.is_alert))


class EventPriority(IntEnum):
    NEW_ALERT = 0
    RETRIED_ALERT = 1
    RECORD = 2


_PRIORITY = case(
    (~outbox.c.urgent, EventPriority.RECORD.value),
    (outbox.c.attempts > 0, EventPriority.RETRIED_ALERT.value),
    else_=EventPriority.NEW_ALERT.value,
)
_earlier = outbox.alias("earlier")
_SELECT_DUE = (
    select(*outbox.c[DueEvent._fields[:-3]], *crm_records.c["record_id", "sequence"], _PRIORITY)
    .outerjoin(
        crm_records,
        (crm_records.c.session_id == outbox.c.session_id)
        & (crm_records.c.destination == outbox.c.destination),
    )
    .where(
        outbox.c.destination.in_(bindparam("destinations", expanding=True)),
        outbox.c.due_at <= bindparam("now"),
        outbox.c.held_until <= bindparam("now"),
        outbox.c.session_id.not_in(bindparam("busy", expanding=True)),
        ~exists().where(
            _earlier.c.session_id == outbox.c.session_id,
            _earlier.c.destination == outbox.c.destination,
            _earlier.c.sequence < outbox.c.sequence,
            _is_pending(_earlier),
            # Two exceptions to the order: a rejected alert blocks nothing, and
            # an alert does not wait out the backoff of an event that is not an alert.
            ~_earlier.c.is_rejected,
            ~_is_alert(outbox) | _is_alert(_earlier) | (_earlier.c.due_at <= bindparam("now")),
        ),
    )
    .order_by(_PRIORITY, outbox.c.due_at)
    .limit(bindparam("limit"))
)
_SELECT_ATTEMPTS = select(outbox.c.attempts).where(outbox.c.id == bindparam("event"))
_INSERT = insert(outbox)
_DELETE = delete(outbox).where(outbox.c.id == bindparam("event"))
_EXPEDITE = (
    update(outbox)
    .where(
        outbox.c.session_id == bindparam("session"),
        outbox.c.destination == bindparam("to"),
        _is_pending(outbox),
    )
    .values(urgent=True, due_at=bindparam("now"))
)


@dataclass(frozen=True)
class OutboxMessage:
    """An event, redacted for one destination."""

    session_id: str
    destination: str
    sequence: int
    type: EventType
    body: str


class UndeliveredAlert(NamedTuple):
    id: str
    session_id: str
    destination: str
    type: str
    queued_at: float
    attempts: int
    last_failure: str | None
    is_dead: bool


class DeadLetter(BaseModel):
    id: str
    type: str
    session_id: str
    destination: str
    queued_at: datetime
    attempts: int
    last_failure: str


def enqueue_event(connection: Connection, message: OutboxMessage, now: float) -> None:
    if message.type.is_alert:
        # Events are delivered in order, so earlier events inherit the alert's retry schedule.
        parameters = {"session": message.session_id, "to": message.destination, "now": now}
        connection.execute(_EXPEDITE, parameters)
    row = {
        **vars(message),
        "id": f"evt_{uuid.uuid4().hex}",
        "type": message.type.value,
        "urgent": message.type.is_alert,
        "queued_at": now,
        "attempts": 0,
        "refusals": 0,
        "due_at": now,
        "held_until": 0,
    }
    connection.execute(_INSERT, row)


def list_due_events(
    connection: Connection,
    destinations: Collection[str],
    now: float,
    busy_session_ids: Collection[str],
    limit: int,
) -> list[DueEvent]:
    """Return the oldest due event of each session and destination, urgent events first."""
    values = {"destinations": list(destinations), "busy": list(busy_session_ids)}
    return [
        *map(
            DueEvent._make, connection.execute(_SELECT_DUE, {**values, "now": now, "limit": limit})
        )
    ]


def is_attempt_count_unchanged(connection: Connection, event: DueEvent) -> bool:
    return bool(connection.scalar(_SELECT_ATTEMPTS, {"event": event.id}) == event.attempts)


def is_urgent(connection: Connection, event_id: str) -> bool:
    return bool(connection.scalar(select(outbox.c.urgent).where(outbox.c.id == event_id)))


def record_delivery(connection: Connection, event: DueEvent, record_id: str | None) -> None:
    """Delete `event`, and store the `record_id` that the destination returned, if any."""
    # The row is gone if the session was erased while its event was in flight.
    if connection.execute(_DELETE, {"event": event.id}).rowcount and record_id:
        key = {"session_id": event.session_id, "destination": event.destination}
        values = {"record_id": record_id, "sequence": event.sequence}
        if not connection.execute(update(crm_records).filter_by(**key).values(values)).rowcount:
            connection.execute(insert(crm_records).values(**key, **values))


def record_failure(
    connection: Connection,
    event_id: str,
    failure: Failure,
    retry_state: RetryState,
    now: float,
    wait_seconds: float | None,
) -> None:
    values = {
        "attempts": retry_state.attempt_count,
        "refusals": retry_state.rejection_count,
        "is_rejected": outbox.c.is_rejected | is_rejected(failure, retry_state),
        "last_failure": failure.cause[:200],
        "due_at": None if wait_seconds is None else now + wait_seconds,
        "held_until": now + failure.hold_seconds,
    }
    connection.execute(update(outbox).where(outbox.c.id == event_id).values(values))


def count_pending_events(connection: Connection) -> dict[str, int]:
    """Count pending events by destination. Dead letters and zero counts are omitted."""
    counts = select(outbox.c.destination, func.count()).where(~IS_DEAD_LETTER)
    return dict(connection.execute(counts.group_by(outbox.c.destination)).all())


def get_pending_failures(connection: Connection) -> dict[str, str]:
    """Return, by destination, the failure cause of one pending event."""
    causes = select(outbox.c.destination, func.max(outbox.c.last_failure)).where(
        ~IS_DEAD_LETTER, outbox.c.last_failure.is_not(None)
    )
    return dict(connection.execute(causes.group_by(outbox.c.destination)).all())


def list_undelivered_alerts(connection: Connection, limit: int) -> list[UndeliveredAlert]:
    """Return the alerts that have failed, or are queued behind a failed event, oldest first."""
    has_failure = exists().where(
        _earlier.c.session_id == outbox.c.session_id,
        _earlier.c.destination == outbox.c.destination,
        _earlier.c.sequence < outbox.c.sequence,
        _earlier.c.attempts > 0,
        _is_pending(_earlier),
    )
    query = select(*outbox.c[UndeliveredAlert._fields[:-1]], outbox.c.due_at.is_(None)).where(
        _is_alert(outbox), outbox.c.last_failure.is_not(None) | has_failure
    )
    rows = connection.execute(query.order_by(outbox.c.queued_at, outbox.c.sequence).limit(limit))
    return [*map(UndeliveredAlert._make, rows)]


def retry_now(connection: Connection, event_id: str | None, now: float) -> int:
    """Make a pending or dead event due, or all if `event_id` is None. Return the row count."""
    statement = update(outbox).where(~IS_DEAD_LETTER)
    if event_id is not None:
        statement = statement.where(outbox.c.id == event_id)
    pending_count = connection.execute(statement.values(due_at=now, held_until=0)).rowcount
    return pending_count + replay_dead_letters(connection, event_id, now)


def list_dead_letters(connection: Connection, limit: int) -> list[DeadLetter]:
    statement = select(outbox).where(IS_DEAD_LETTER)
    rows = connection.execute(
        statement.order_by(outbox.c.queued_at, outbox.c.sequence).limit(limit)
    )
    return [
        DeadLetter(**{**row._mapping, "queued_at": datetime.fromtimestamp(row.queued_at, UTC)})
        for row in rows
    ]


def replay_dead_letters(connection: Connection, event_id: str | None, now: float) -> int:
    """Requeue the dead letter `event_id`, or all if it is None, and return the row count."""
    statement = update(outbox).where(IS_DEAD_LETTER)
    if event_id is not None:
        statement = statement.where(outbox.c.id == event_id)
    reset = statement.values(
        due_at=now, queued_at=now, attempts=0, refusals=0, is_rejected=False, held_until=0
    )
    return connection.execute(reset).rowcount


def discard_events(connection: Connection, destination: str) -> int:
    """Delete the pending events and dead letters of `destination`, and return the row count."""
    return connection.execute(delete(outbox).where(outbox.c.destination == destination)).rowcount


def delete_delivery_state(connection: Connection, session_ids: Collection[str]) -> None:
    """Delete the events, CRM record IDs and desk threads of `session_ids`, before the sessions."""
    ids = list(session_ids)
    for offset in range(0, len(ids), _IDS_PER_STATEMENT):
        chunk = ids[offset : offset + _IDS_PER_STATEMENT]
        for table in (outbox, crm_records):
            connection.execute(delete(table).where(table.c.session_id.in_(chunk)))
        delete_threads(connection, chunk)
