"""Runs the checks in order. To add one, register a function in `CHECKS`."""

from collections.abc import Iterator

from wakeful.checks.console import check_console
from wakeful.checks.destinations import check_destinations, check_escalation, check_outbox
from wakeful.checks.findings import Check, Deployment, Finding, report_failure
from wakeful.checks.installation import check_models, check_service, check_settings, check_store
from wakeful.checks.listeners import check_chatwoot, check_twilio
from wakeful.checks.sign_in import check_provider, check_second_factor
from wakeful.checks.synthetic_alert import check_synthetic_alert
from wakeful_models.core.errors import WakefulError, format_redacted_exception

CHECKS: dict[str, Check] = {
    "settings": check_settings,
    "store": check_store,
    "models": check_models,
    "service": check_service,
    "listener chatwoot": check_chatwoot,
    "listener twilio": check_twilio,
    "destinations": check_destinations,
    "escalation": check_escalation,
    "console": check_console,
    "sign-in provider": check_provider,
    "sign-in": check_second_factor,
    "outbox": check_outbox,
    "test alert": check_synthetic_alert,
}


def run_checks(deployment: Deployment) -> Iterator[Finding]:
    """Yield the findings of every check. An exception becomes a failed finding."""
    for subject, check in CHECKS.items():
        try:
            yield from check(deployment)
        except WakefulError as error:
            yield report_failure(subject, str(error))
        except Exception as error:
            yield report_failure(
                subject, f"The check raised an exception: {format_redacted_exception(error)}."
            )
    if deployment.database:
        deployment.database.close()
