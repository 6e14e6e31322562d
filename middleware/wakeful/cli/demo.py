"""`wakeful demo`."""

import sys
from typing import Annotated

import typer


def play_demo(
    console: Annotated[
        bool | None,
        typer.Option(help="Stay up afterwards, with the console. By default, only in a terminal."),
    ] = None,
) -> None:
    """Play sample conversations through the service, with a sample CRM."""
    from wakeful.demo.playback import run_demo

    run_demo(sys.stdin.isatty() and sys.stdout.isatty() if console is None else console)
