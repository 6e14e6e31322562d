"""Delivers due outbox events to their destinations, and schedules retries."""

import json
import logging
import random
from collections.abc import Callable, Collection
from functools import partial

from wakeful.delivery.registry import open_destination
from wakeful.integrations.destination import OutgoingEvent
from wakeful.integrations.http_client import RemoteError
from wakeful.runtime.dispatcher import Dispatcher, Job
from wakeful.runtime.metrics import Metrics
from wakeful.schemas.events import Json, build_event, redact_event
from wakeful.schemas.result import Result
from wakeful.settings.crm import MAIN_DESTINATION
from wakeful.settings.root import Settings
from wakeful.store import outbox
from wakeful.store.database import Connection, Database
from wakeful.store.locks import AdvisoryLocks
from wakeful.store.risk_records import load_risk_record
from wakeful.store.sessions import allocate_event_sequence
from wakeful_models.core.errors import format_redacted_exception
from wakeful_policies.alerts import Alert
from wakeful_policies.retries import (
    ALERT_SCHEDULE,
    RECORD_SCHEDULE,
    Failure,
    RetryState,
    compute_retry_delay_seconds,
)

# A destination's `thread_count` limits records. These further threads are reserved for alerts.
_RETRIED_ALERT_THREAD_COUNT = 8
_NEW_ALERT_THREAD_COUNT = 64

logger = logging.getLogger(__name__)


class DeliveryWorker:
    def __init__(
        self, database: Database, settings: Settings, metrics: Metrics, clock: Callable[[], float]
    ) -> None:
        self._database, self._crm, self._clock = database, settings.crm, clock
        self._public_url, self._delivery_counter = settings.base_url, metrics.deliveries
        self.is_test = False
        """Marks every event as a test. Set only by `wakeful check`, on a temporary database."""
        self._destinations = {
            name: open_destination(destination_settings)
            for name, destination_settings in settings.crm.all_destinations.items()
        }
        # One thread pool per destination, so that a hanging destination blocks no other.
        self._dispatchers = [
            Dispatcher(
                f"Delivery to {name}",
                partial(self._find_destination_jobs, [name], destination.thread_count),
                destination.thread_count + _NEW_ALERT_THREAD_COUNT,
                AdvisoryLocks(database, f"Delivery to {name}"),
            )
            for name, destination in self._destinations.items()
        ]

    def publish_event(
        self, connection: Connection, alert: Alert, result: Result, now: float
    ) -> None:
        """Enqueue an event in the caller's transaction. Call `wake` after the commit."""
        sequence = allocate_event_sequence(connection, result.session_id)
        record = load_risk_record(connection, result.session_id)
        event = build_event(alert, result, sequence, now, self._public_url, self.is_test, record)
        for name, included in self._get_subscribed_destinations(event).items():
            body = json.dumps(redact_event(event, included))
            message = outbox.OutboxMessage(result.session_id, name, sequence, alert.type, body)
            outbox.enqueue_event(connection, message, now)

    def start(self) -> None:
        if not self._destinations:
            logger.warning("No CRM is set. Events wait for WAKEFUL_CRM_URL.")
        for dispatcher in self._dispatchers:
            dispatcher.start()

    def wake(self) -> None:
        for dispatcher in self._dispatchers:
            dispatcher.wake()

    def stop(self) -> None:
        for dispatcher in self._dispatchers:
            dispatcher.stop()
        for destination in self._destinations.values():
            destination.close()

    def find_due_jobs(self, busy_session_ids: Collection[str], max_job_count: int) -> list[Job]:
        """Return the due jobs of all destinations."""
        return self._find_destination_jobs(
            self._destinations.keys(), max_job_count, busy_session_ids, max_job_count
        )

    def _get_subscribed_destinations(self, event: Json) -> dict[str, list[str]]:
        """Map each destination subscribed to `event` to its enabled `include_` settings."""
        if not self._destinations:
            return {MAIN_DESTINATION: self._crm.enabled_includes}
        return {
            name: destination.settings.enabled_includes
            for name, destination in self._destinations.items()
            if destination.accepts_event(event)
        }

    def _find_destination_jobs(
        self,
        names: Collection[str],
        thread_count: int,
        busy_session_ids: Collection[str],
        max_job_count: int,
    ) -> list[Job]:
        with self._database.read() as connection:
            events = outbox.list_due_events(
                connection, names, self._clock(), busy_session_ids, max_job_count
            )
        max_running = {
            outbox.EventPriority.NEW_ALERT.value: thread_count + _NEW_ALERT_THREAD_COUNT,
            outbox.EventPriority.RETRIED_ALERT.value: thread_count + _RETRIED_ALERT_THREAD_COUNT,
            outbox.EventPriority.RECORD.value: thread_count,
        }
        # A session can have two due events, but runs one job at a time.
        jobs: dict[str, Job] = {}
        for event in events:
            if len(busy_session_ids) + len(jobs) < max_running[event.priority]:
                job = Job([event.session_id], partial(self._deliver_event, event))
                jobs.setdefault(event.session_id, job)
        return list(jobs.values())

    def _deliver_event(self, event: outbox.DueEvent) -> None:
        with self._database.read() as connection:
            # Another replica may have attempted it between the query and the lock.
            if not outbox.is_attempt_count_unchanged(connection, event):
                return
        try:
            record_id = self._send_event(event)
        except RemoteError as error:
            self._record_failure_and_reschedule(event, error.failure)
        except Exception as error:
            # An exception while parsing a response must back off like any other failure.
            self._record_failure_and_reschedule(event, Failure(format_redacted_exception(error)))
        else:
            with self._database.write(()) as connection:
                outbox.record_delivery(connection, event, record_id)
            self._delivery_counter.labels(event.destination, "delivered").inc()

    def _send_event(self, event: outbox.DueEvent) -> str | None:
        if event.record_id and event.record_sequence > event.sequence:
            # A replayed dead letter would overwrite a newer risk level with an older one.
            return None
        destination = self._destinations[event.destination]
        # Redact again: the settings may have become stricter since the event was queued.
        body = redact_event(json.loads(event.body), destination.settings.enabled_includes)
        is_retry = event.last_failure is not None
        return destination.send_event(OutgoingEvent(event.id, body, is_retry, event.record_id))

    def _record_failure_and_reschedule(self, event: outbox.DueEvent, failure: Failure) -> None:
        with self._database.write(()) as connection:
            # Reload `urgent`: an alert may have been queued behind this event since.
            schedule = ALERT_SCHEDULE if outbox.is_urgent(connection, event.id) else RECORD_SCHEDULE
            now, is_rejection = self._clock(), failure.max_rejections is not None
            retry_state = RetryState(
                event.attempts + 1, event.refusals + is_rejection, now - event.queued_at
            )
            wait_seconds = compute_retry_delay_seconds(
                failure, retry_state, schedule, random.random()
            )
            outbox.record_failure(connection, event.id, failure, retry_state, now, wait_seconds)
        self._delivery_counter.labels(
            event.destination, "dead" if wait_seconds is None else "failed"
        ).inc()
        summary = f"{event.destination} did not take {event.type} {event.id} ({failure.cause})."
        extra = {
            "event_id": event.id,
            "session_id": event.session_id,
            "destination": event.destination,
        }
        if wait_seconds is None:
            logger.error(
                "%s It is now a dead letter: see `wakeful dead-letters list`.", summary, extra=extra
            )
        elif not self.is_test:
            logger.warning("%s Trying again in %.0f s.", summary, wait_seconds, extra=extra)
