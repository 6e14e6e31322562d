"""Checks the settings, the store, the models and the running service."""

import os
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.checks.findings import Deployment, Finding, report_failure, report_ok, report_warning
from wakeful.checks.remedies import append_remedy
from wakeful.integrations.http_client import HttpClient, RemoteError, join_url
from wakeful.store.database import Database, StoreError
from wakeful.store.heartbeats import record_heartbeat
from wakeful_models.core.errors import format_redacted_exception

TIMEOUT_SECONDS = 15


def check_settings(deployment: Deployment) -> Iterator[Finding]:
    if deployment.settings.api_token is None:
        remedy = "Set WAKEFUL_API_TOKEN; `wakeful secrets` makes one."
        yield report_failure(
            "settings", f"api_token is not set, so the service will not start. {remedy}"
        )
    else:
        yield report_ok("settings", "They are valid.")


def check_store(deployment: Deployment) -> Iterator[Finding]:
    url = deployment.settings.database_url.get_secret_value()
    path = Path(url.removeprefix("sqlite:///").partition("?")[0]).absolute()
    if url.startswith("sqlite:///") and path.name != ":memory:" and not path.exists():
        # Do not create it here: its owner might differ from the service's user.
        directory = next(parent for parent in path.parents if parent.exists())
        if directory.is_dir() and os.access(directory, os.W_OK):
            yield report_warning(
                "store",
                f"{path} does not exist yet; `wakeful serve` creates it. If the service has run, "
                "use its working directory and its environment.",
            )
        else:
            yield report_failure("store", f"{path} cannot be created. Choose another database_url.")
        return
    database = Database(url, must_exist=True)
    try:
        with database.write() as connection:
            record_heartbeat(connection, "check", time.time())
    except StoreError as error:
        remedy = "Check its disk space and permissions."
        yield report_failure(
            "store", f"It cannot be written to: {format_redacted_exception(error)}. {remedy}"
        )
        return
    deployment.database = database
    yield report_ok("store", "It is up to date, and can be written to.")


def check_models(deployment: Deployment) -> Iterator[Finding]:
    analyzer = Analyzer(deployment.settings)
    if analyzer.run_health_probe():
        deployment.analyzer = analyzer
        yield report_ok(
            "models", f"The bundle {analyzer.bundle.version} loads, and reads a sentence."
        )
        detector = analyzer.turn_pipeline.risk_scorer.detector
        if not (detector and detector.has_base_stage):
            yield report_failure(
                "detector",
                "Part of it could not be loaded, so risk is scored less accurately. Connect to "
                "huggingface.co once, or run `wakeful prepare` on a connected machine.",
            )
    else:
        yield report_failure(
            "models", "They load, but fail on a sentence. Install or train them again."
        )


def check_service(deployment: Deployment) -> Iterator[Finding]:
    url = deployment.settings.public_url
    if url is None:
        yield report_warning(
            "service",
            "public_url is not set, so the running service was not tried, and alerts link to "
            "127.0.0.1. Set it to the address that staff use.",
        )
        return
    try:
        with closing(HttpClient(TIMEOUT_SECONDS)) as client:
            client.send_request("GET", join_url(url, "/healthz"))
    except RemoteError as error:
        unhealthy_text = "It is not healthy. Open /healthz, and read its log."
        text = (
            unhealthy_text
            if error.failure.status == 503
            else f"public_url: {append_remedy(str(error))}"
        )
        yield report_failure("service", text)
    else:
        yield report_ok("service", "It answers at public_url, and is healthy.")
