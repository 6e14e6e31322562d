"""`wakeful dead-letters`."""

import time
from typing import Annotated

import typer

from wakeful.cli.options import Config
from wakeful.cli.store import open_store
from wakeful_models.core.errors import WakefulError

app = typer.Typer(help="Events that a destination never accepted.", no_args_is_help=True)


@app.command("list")
def list_letters(config: Config = None, limit: Annotated[int, typer.Option(min=1)] = 1_000) -> None:
    """List them, oldest first."""
    from wakeful.settings.root import load_settings
    from wakeful.store import outbox

    with open_store(load_settings(config)).read() as connection:
        letters = outbox.list_dead_letters(connection, limit)
    for letter in letters:
        print(
            f"{letter.id}  {letter.queued_at:%Y-%m-%d %H:%M}Z  {letter.type}  "
            f"to {letter.destination}  session {letter.session_id}  "
            f"{letter.attempts} attempts  {letter.last_failure}"
        )
    if not letters:
        print("There are no dead letters.")


@app.command("replay")
def replay_letters(
    event_id: Annotated[str | None, typer.Argument(help="Omit it to replay all.")] = None,
    config: Config = None,
) -> None:
    """Have the running service send them again, under the same ids."""
    from wakeful.settings.root import load_settings
    from wakeful.store import outbox

    with open_store(load_settings(config)).write() as connection:
        count = outbox.replay_dead_letters(connection, event_id, time.time())
    if event_id and not count:
        raise WakefulError(f"{event_id} is not a dead letter. See `wakeful dead-letters list`.")
    print(f"Queued again: {count}.")


@app.command("discard")
def discard_letters(destination: str, config: Config = None) -> None:
    """Delete the events, waiting or dead, of a destination that is no longer in the settings."""
    from wakeful.settings.root import load_settings
    from wakeful.store import outbox

    settings = load_settings(config)
    if destination in settings.crm.all_destinations:
        raise WakefulError(f"{destination} is still in the settings. Remove it there first.")
    with open_store(settings).write() as connection:
        print(f"Deleted: {outbox.discard_events(connection, destination)}.")
