"""`wakeful store`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from wakeful.cli.options import Config
from wakeful.cli.store import begin_audited_write, open_store
from wakeful_models.core.errors import WakefulError

app = typer.Typer(help="Back up, restore or move the database.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE.db")]


@app.callback()
def exit_cleanly_on_signals() -> None:
    # The default action would skip the deletion of a partial, plaintext copy.
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(signal_number) == signal.SIG_DFL:
            signal.signal(signal_number, lambda number, _: sys.exit(128 + number))


@app.command("backup")
def back_up_store(file: File, config: Config = None) -> None:
    """Copy the database to a new file. The service can stay running."""
    from wakeful.settings.root import load_settings
    from wakeful.store.audit import insert_audit_entry
    from wakeful.store.backup import create_backup

    settings = load_settings(config)
    row_counts = create_backup(open_store(settings), file)
    with begin_audited_write(settings) as (connection, actor, now):
        insert_audit_entry(connection, actor, "made a backup", "", now)
    print(f"{file} holds {_format_row_counts(row_counts)}.")


@app.command("restore")
def restore_store(file: File, config: Config = None) -> None:
    """Fill the empty database in the settings from a backup."""
    from wakeful.settings.root import load_settings
    from wakeful.store.backup import restore_backup

    row_counts = restore_backup(file, open_store(load_settings(config), must_exist=False))
    print(f"The database now holds {_format_row_counts(row_counts)}.")


@app.command("move")
def move_store(file: File, config: Config = None) -> None:
    """Copy a stopped service's SQLite file into the empty PostgreSQL database in the settings."""
    from wakeful.settings.root import load_settings
    from wakeful.store.locks import lock_database_file

    if not load_settings(config).database_url.get_secret_value().startswith("postgres"):
        raise WakefulError("database_url: set WAKEFUL_DATABASE_URL to the PostgreSQL database.")
    with lock_database_file(file, 0, "Stop it first, or its newest turns would not be copied."):
        restore_store(file, config)
    print(f"{file} is unchanged, and still holds seekers' text. Delete it after verifying.")


def _format_row_counts(row_counts: dict[str, int]) -> str:
    names = {"sessions": "sessions", "turns": "turns", "outbox": "undelivered events"}
    return ", ".join(f"{name}: {row_counts[table]:,}" for table, name in names.items())
