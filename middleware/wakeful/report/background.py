"""Builds the console's report in a subprocess, one at a time across all replicas.

A report loads large libraries and runs for minutes; it must not delay alerts or stay in the
service's memory. The service imports this module, so it imports only `scope` from the package.
"""

import json
import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from wakeful.analysis.analyzer import ANALYSIS_SETTINGS
from wakeful.report.scope import Scope
from wakeful.settings.root import Settings
from wakeful.store.database import Connection, Database, StoreError
from wakeful.store.reports import get_report_job, replace_report_job, update_report_job
from wakeful_models.core.errors import format_redacted_exception

_TIMEOUT_SECONDS = 3_600
_HEARTBEAT_SECONDS = 10
_HEARTBEAT_TIMEOUT_SECONDS = 60
# The settings that affect a report. Tokens and CRM secrets are not passed to the subprocess.
_WORKER_SETTINGS = {*ANALYSIS_SETTINGS, "transcripts", "report"}
_STOPPED = (
    "The report was stopped: by a restart, for lack of memory, or after an hour. "
    "Ask again, choose fewer days, or run `wakeful report store` on another machine."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReportJob:
    scope: Scope
    asked_by: str
    asked_at: float
    ready: bool
    problem: str | None

    @property
    def running(self) -> bool:
        return not self.ready and self.problem is None


def get_latest_report_job(
    connection: Connection, now: float, ready_only: bool = False
) -> ReportJob | None:
    if not (row := get_report_job(connection, ready_only)):
        return None
    is_abandoned = not row.ready and now - row.alive_at > _HEARTBEAT_TIMEOUT_SECONDS
    problem = row.problem or (_STOPPED if is_abandoned else None)
    return ReportJob(Scope(row.first, row.last), row.asked_by, row.asked_at, row.ready, problem)


def start_report(
    database: Database, settings: Settings, clock: Callable[[], float], scope: Scope, asked_by: str
) -> bool:
    """Start a report job. Return False without starting one if another is running."""
    with database.write() as connection:
        asked_at = clock()
        if (job := get_latest_report_job(connection, asked_at)) and job.running:
            return False
        replace_report_job(connection, scope.first, scope.last, asked_by, asked_at)
    finished = threading.Event()

    def update_job(**values: str) -> None:
        try:
            with database.write() as connection:
                update_report_job(connection, asked_at, clock(), **values)
        except StoreError as error:
            logger.error("Updating the report job failed: %s", format_redacted_exception(error))

    def send_heartbeats() -> None:
        while not finished.wait(_HEARTBEAT_SECONDS):
            update_job()

    def run_job() -> None:
        try:
            update_job(**json.loads(_run_worker(settings, scope)))
        except OSError, ValueError:
            logger.error("The report subprocess exited without a response.")
            update_job(problem=_STOPPED)
        finally:
            finished.set()

    threading.Thread(target=send_heartbeats, name="Report heartbeat", daemon=True).start()
    threading.Thread(target=run_job, name="Report", daemon=True).start()
    return True


def _run_worker(settings: Settings, scope: Scope) -> bytes:
    values = settings.model_dump(mode="json", include=_WORKER_SETTINGS)
    values["database_url"] = settings.database_url.get_secret_value()
    request = {"settings": values, "scope": vars(scope)}
    # The request goes through stdin because other users can read argv. -P keeps the working
    # directory out of sys.path.
    command = [sys.executable, "-P", "-m", "wakeful.report.worker"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        assert process.stdin
        assert process.stdout
        timer = threading.Timer(_TIMEOUT_SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        with suppress(BrokenPipeError):
            process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
        response = process.stdout.read()
        timer.cancel()
    return response
