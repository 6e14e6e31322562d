"""Plays the sample conversations concurrently, at typing speed, for a console user."""

import itertools
import time
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console

from wakeful.access.accounts import Accounts, build_invitation_url
from wakeful.analysis.analyzer import Analyzer
from wakeful.demo.environment import post_turn, run_demo_service
from wakeful.schemas.roles import StaffRole
from wakeful_models.core.records import Conversation

_IDLE_SECONDS = 90
_TURN_SECONDS = 2


def play_live(analyzer: Analyzer, samples: Sequence[Conversation], console: Console) -> None:
    with run_demo_service(analyzer, _IDLE_SECONDS, lambda _: None) as (service, client):
        with service.database.write() as connection:
            accounts = Accounts(connection, "demo", service.clock())
            token = accounts.add_user("Demo supervisor", StaffRole.SUPERVISOR)
        base_url = str(client.base_url).rstrip("/")
        console.print(f"\nThe console is at {base_url}/console/. Sign in once with:", style="bold")
        console.print(build_invitation_url(base_url, token), soft_wrap=True)
        console.print("The conversations are playing there now. Ctrl+C stops the demo.")
        with suppress(KeyboardInterrupt):
            for round_number in itertools.count():
                for turn_index in range(max(len(sample.turns) for sample in samples)):
                    for seeker_number, sample in enumerate(
                        samples, round_number * len(samples) + 1
                    ):
                        if turn_index < len(sample.turns):
                            post_turn(
                                client,
                                f"Visitor {seeker_number}",
                                turn_index,
                                sample.turns[turn_index],
                            )
                            time.sleep(_TURN_SECONDS)
                time.sleep(_IDLE_SECONDS / 2)
