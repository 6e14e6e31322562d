"""`wakeful check`."""

from collections import Counter
from typing import Annotated

import typer

from wakeful.cli.options import Config, Models
from wakeful_models.core.errors import WakefulError


def check_deployment(
    config: Config = None,
    models: Models = None,
    test_alert: Annotated[
        bool, typer.Option(help="Send each destination an alert, marked as a test.")
    ] = True,
) -> None:
    """Test a deployment from end to end, and print a remedy for each failure."""
    from wakeful.checks.findings import Deployment, Status
    from wakeful.checks.run import run_checks
    from wakeful.settings.root import load_settings

    counts = Counter[Status]()
    for finding in run_checks(Deployment(load_settings(config, models), test_alert)):
        counts[finding.status] += 1
        print(f"{finding.status:8} {finding.subject}: {finding.text}", flush=True)
    summary = f"Failures: {counts[Status.FAILED]}. Warnings: {counts[Status.WARNING]}."
    if counts[Status.FAILED]:
        raise WakefulError(f"{summary} Fix each FAILED line, and check again.")
    print(summary)
