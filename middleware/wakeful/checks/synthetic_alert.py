"""Sends a synthetic disclosure through the real intake, models, outbox and destinations.

It uses a temporary database, so the production database never contains it.
"""

import tempfile
import time
from collections.abc import Iterator

from pydantic import SecretStr

from wakeful.analysis.lookup import get_current_result
from wakeful.checks.findings import Deployment, Finding, report_failure, report_ok, report_warning
from wakeful.checks.remedies import append_remedy
from wakeful.schemas.events import TEST_SESSION_ID
from wakeful.service import Service
from wakeful.store import outbox
from wakeful.store.intake import IncomingTurn, store_turn
from wakeful_models.core.records import Role
from wakeful_policies.alerts import Alert, EventType

_SUBJECT = "test alert"
_DISCLOSURE = IncomingTurn(
    conversation_id=TEST_SESSION_ID,
    id="1",
    role=Role.SEEKER,
    text="TEST MESSAGE: I am going to kill myself tonight, I have the pills right here",
    external_ref="TEST from wakeful check",
)


def check_synthetic_alert(deployment: Deployment) -> Iterator[Finding]:
    if not deployment.send_test or deployment.analyzer is None:
        reason = "Fix the models first" if deployment.send_test else "Omit --no-test-alert"
        yield report_warning(_SUBJECT, f"None was sent. {reason}.")
        return
    with tempfile.TemporaryDirectory() as directory:
        overrides = {"database_url": SecretStr(f"sqlite:///{directory}/check.db")}
        # The clock is frozen, so each event is attempted once.
        now = time.time()
        settings = deployment.settings.model_copy(update=overrides)
        service = Service(settings, deployment.analyzer, lambda: now)
        service.delivery.is_test = True
        try:
            yield _raise_alert(service)
            yield from _deliver_events(service)
        finally:
            service.stop()


def _raise_alert(service: Service) -> Finding:
    now, settings = service.clock(), service.settings
    with service.database.write() as connection:
        receipt = store_turn(connection, _DISCLOSURE, now, settings.idle_seconds)
    while jobs := service.analysis.find_due_jobs([], 1):
        jobs[0].run()
    with service.database.write() as connection:
        result = get_current_result(connection, service.analyzer, receipt.session_id)

        def publish_test_event(kind: EventType) -> None:
            service.delivery.publish_event(connection, Alert(kind, ("test",)), result, now)

        publish_test_event(EventType.ALERT_ESCALATED)
        for name, destination in settings.crm.all_destinations.items():
            subscribed = {EventType.RISK_RAISED, EventType.ALERT_ESCALATED} & set(
                destination.events
            )
            if not subscribed and name not in outbox.count_pending_events(connection):
                publish_test_event(destination.events[0])
    if result.risk.level.at_risk:
        return report_ok(_SUBJECT, f"A synthetic disclosure was read as {result.risk.level}.")
    return report_failure(
        _SUBJECT,
        f"A plain disclosure was read as {result.risk.level}. Check `models` and `phrases`.",
    )


def _deliver_events(service: Service) -> Iterator[Finding]:
    with service.database.read() as connection:
        queued = outbox.count_pending_events(connection)
    while jobs := service.delivery.find_due_jobs([], 1):
        jobs[0].run()
    with service.database.read() as connection:
        failures = outbox.get_pending_failures(connection)
    for name, destination in service.settings.crm.all_destinations.items():
        if name in failures:
            yield report_failure(
                _SUBJECT, f"{name} did not take it: {append_remedy(failures[name])}"
            )
        elif name in queued:
            yield report_ok(_SUBJECT, f"{name} took it. Make sure that a person there saw it.")
        else:
            hint = " It needs test_conversation." * (destination.kind == "chatwoot")
            yield report_warning(_SUBJECT, f"None was sent to {name}.{hint}")
