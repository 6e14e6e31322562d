"""What the tracker hook adds to stock Rasa's time for a turn.

python benchmarks/rasa_hook.py [ROUNDS]

Two servers run the sample bot on SQLite, one with the hook. They take turns at the same 30-message
conversation, sent with no pause, so the forwarder's work falls inside the timing. The sample has no
neural model, which makes Rasa's turn as short, and the hook's share as large, as it gets.
"""

import statistics
import sys

from figures import Figure, report_figures
from rasa_servers import HOOKED_STORE, STOCK_STORE, Rasa, RasaTestbed, time_rest_turn

MESSAGES = 30


def time_conversation(rasa: Rasa, sender: str) -> float:
    return statistics.mean(time_rest_turn(rasa, sender, n) for n in range(MESSAGES))


def main(rounds: int = 16) -> None:
    times: dict[Rasa, list[float]] = {}
    with RasaTestbed() as testbed:
        stock, hooked = testbed.start((STOCK_STORE, {"rest": None}), (HOOKED_STORE, {"rest": None}))
        for number in range(rounds + 1):
            for rasa in (stock, hooked) if number % 2 else (hooked, stock):
                times.setdefault(rasa, []).append(time_conversation(rasa, f"seeker-{number}"))
            testbed.wait_for("/v1/turns", 2 * MESSAGES * (number + 1))
    # The first round warms both up.
    reference, actual = times[stock][1:], times[hooked][1:]
    ratio = statistics.median(
        hooked_seconds / stock_seconds
        for hooked_seconds, stock_seconds in zip(actual, reference, strict=True)
    )
    details = (
        f"{statistics.median(actual) * 1e3:.1f} and {statistics.median(reference) * 1e3:.1f} ms"
    )
    report_figures(
        Figure("Rasa's turn with the hook, against without", ratio, details, maximum=1.1)
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
