"""`wakeful serve`."""

import logging
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from wakeful.cli.options import Config, Models
from wakeful.runtime.garbage_collection import freeze_allocated_objects
from wakeful.runtime.log_config import enable_json_logging
from wakeful_models.core.errors import WakefulError

# How long to wait for the previous process to release the database file.
_LOCK_TIMEOUT_SECONDS = 10

# The GIL switch interval: the maximum wait after each query or encoder call.
_SWITCH_INTERVAL_SECONDS = 0.001

logger = logging.getLogger(__name__)


def run_server(
    port: Annotated[int, typer.Option(min=0, max=65_535)] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    config: Config = None,
    models: Models = None,
    json_logs: Annotated[
        bool, typer.Option("--json-logs", envvar="WAKEFUL_JSON_LOGS", help="One object a line.")
    ] = False,
) -> None:
    """Run the service."""
    with freeze_allocated_objects():
        from wakeful.api.app import create_app
        from wakeful.api.server import create_listening_socket, create_server
        from wakeful.service import Service
        from wakeful.settings.root import load_settings
        from wakeful.store.locks import lock_database_file

        if json_logs:
            enable_json_logging()
        settings = load_settings(config, models)
        if settings.api_token is None:
            raise WakefulError(
                f"{config or 'Settings'}: api_token is not set, and there is no default. "
                "Set WAKEFUL_API_TOKEN; `wakeful secrets` makes one."
            )
        service = Service(settings)
    file, remedy = service.database.file, "Stop that one, or use PostgreSQL for several."
    file_lock = lock_database_file(file, _LOCK_TIMEOUT_SECONDS, remedy) if file else nullcontext()
    with file_lock, create_listening_socket(host, port) as listener:
        server = create_server(create_app(service, settings.api_token.get_secret_value()))
        logger.info("Wakeful is listening on %s, port %d.", host, listener.getsockname()[1])
        logger.info("The console is at /console/. `wakeful users add` makes an account.")
        logger.info("%s", settings.privacy.statement)
        sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
        server.run([listener])
