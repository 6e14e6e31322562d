"""Checks destinations, escalation routing and the outbox."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from wakeful.checks.findings import Deployment, Finding, report_failure, report_ok, report_warning
from wakeful.checks.remedies import append_remedy
from wakeful.delivery.registry import open_destination
from wakeful.integrations.http_client import RemoteError
from wakeful.settings.crm import MAIN_DESTINATION, DestinationSettings
from wakeful.store import outbox
from wakeful_policies.alerts import EventType

_MAX_DEAD_LETTERS = 10_000


def check_destinations(deployment: Deployment) -> Iterator[Finding]:
    tags = deployment.analyzer.bundle.tags.tags if deployment.analyzer else ()
    for name, settings in deployment.settings.crm.all_destinations.items():
        yield from _inspect_destination(f"destination {name}", settings, tags)


def check_escalation(deployment: Deployment) -> Iterator[Finding]:
    destinations = deployment.settings.crm.all_destinations.items()
    if subscribers := [
        name for name, settings in destinations if EventType.ALERT_ESCALATED in settings.events
    ]:
        yield report_ok(
            "escalation", f"An alert that nobody acknowledges goes to: {', '.join(subscribers)}."
        )
    else:
        yield report_failure(
            "escalation",
            "No destination takes alert.escalated, so nobody away from the console would hear of "
            "a missed alert. Add a chat room to crm.destinations, or set WAKEFUL_CRM_URL.",
        )


def check_outbox(deployment: Deployment) -> Iterator[Finding]:
    if deployment.database is None:
        return
    with deployment.database.read() as connection:
        pending_counts, failures = (
            outbox.count_pending_events(connection),
            outbox.get_pending_failures(connection),
        )
        dead_letter_counts = Counter(
            letter.destination for letter in outbox.list_dead_letters(connection, _MAX_DEAD_LETTERS)
        )
    messages = []
    for name, count in pending_counts.items():
        if name not in deployment.settings.crm.all_destinations:
            remedy = "Set WAKEFUL_CRM_URL" if name == MAIN_DESTINATION else "Put it back"
            messages.append(
                f"Events waiting for {name}, which is not in the settings: {count}. {remedy}, "
                f"or run `wakeful dead-letters discard {name}`."
            )
        elif name in failures:
            messages.append(
                f"Events waiting for {name}: {count}, after {append_remedy(failures[name])}"
            )
    for name, count in dead_letter_counts.items():
        messages.append(f"Dead letters for {name}: {count}. See `wakeful dead-letters list`.")
    yield from (report_warning("outbox", text) for text in messages)
    if not messages:
        yield report_ok("outbox", "No event is stuck.")


def _inspect_destination(
    subject: str, settings: DestinationSettings, tags: Sequence[str]
) -> Iterator[Finding]:
    if tags and (unknown := sorted(settings.tags.keys() - set(tags))):
        yield report_failure(
            subject, f"tags: there is no tag {unknown[0]}. Use: {', '.join(tags)}."
        )
    try:
        with closing(open_destination(settings)) as destination:
            problems = destination.find_configuration_problems(tags)
    except RemoteError as error:
        problems = [append_remedy(str(error))]
    yield from (report_failure(subject, problem) for problem in problems or ())
    if problems == []:
        yield report_ok(subject, "It accepts the credentials, and has all that the mapping names.")
