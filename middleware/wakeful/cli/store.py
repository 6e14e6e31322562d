"""Opens the service's store for a command."""

import getpass
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wakeful.settings.root import Settings
    from wakeful.store.database import Connection, Database


def open_store(settings: Settings, must_exist: bool = True) -> Database:
    from wakeful.store.database import Database

    return Database(settings.database_url.get_secret_value(), must_exist)


def get_cli_actor() -> str:
    return f"command line: {getpass.getuser()}"


@contextmanager
def begin_audited_write(
    settings: Settings, must_exist: bool = True
) -> Iterator[tuple[Connection, str, float]]:
    """Yield a write connection, and the actor and time for the audit log."""
    with open_store(settings, must_exist).write() as connection:
        yield connection, get_cli_actor(), time.time()
