"""The subprocess that builds the console's report: a request on stdin, the response on stdout."""

import json
import logging
import os
import sys
import threading
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wakeful.report.scope import Scope
from wakeful_models.core.errors import WakefulError, format_redacted_exception

logger = logging.getLogger(__name__)


def main() -> None:
    # Read by the numerical libraries as they load.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    request = json.loads(sys.stdin.buffer.readline())
    try:
        with redirect_stdout(sys.stderr):
            response = {"html": _build_report(request)}
    except WakefulError as error:
        response = {"problem": str(error)}
    except Exception as error:
        # A traceback may quote a seeker.
        logger.error("The report failed: %s", format_redacted_exception(error))
        response = {"problem": "The report failed. See the service's log."}
    print(json.dumps(response), flush=True)


def _build_report(request: dict[str, Any]) -> str:
    from wakeful.settings.root import Settings
    from wakeful.store.database import Database

    settings = Settings.model_validate(request["settings"])
    # Opened at normal priority: it takes the write lock, which would block intake.
    database = Database(settings.database_url.get_secret_value(), must_exist=True)
    _lower_priority()

    from wakeful.report.build import Report, StoreSource

    scope = TypeAdapter(Scope).validate_python(request["scope"])
    report = Report(settings, StoreSource(database), scope)
    report.collect()
    return report.build_page().render_html()


def _lower_priority() -> None:
    """Lower this process's CPU and memory priority, and exit when the parent closes stdin."""
    os.nice(19)
    with suppress(OSError):  # Only Linux has it.
        Path("/proc/self/oom_score_adj").write_text("1000")

    def exit_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


if __name__ == "__main__":
    main()
