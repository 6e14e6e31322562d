"""Turns a second from two replicas on PostgreSQL against one, with the same number of clients.

Two replicas can only be faster where one leaves processor cores idle.
"""

import asyncio
import os
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median

from figures import Figure, report_figures
from service_process import CLIENTS, ServiceProcess, run_service
from workload import generate_messages

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.postgresql import run_postgresql

TURNS_PER_SESSION = int(os.environ.get("TURNS_PER_SESSION", 14))
ROUND_COUNT = int(os.environ.get("ROUNDS", 3))


async def measure_rate(services: list[ServiceProcess], texts: list[str]) -> float:
    """Send half of `texts` to the first service and half to the last."""
    started = time.perf_counter()
    await asyncio.gather(
        services[0].measure_rate(texts[::2]), services[-1].measure_rate(texts[1::2])
    )
    return len(texts) / (time.perf_counter() - started)


async def measure(single_url: str, shared_url: str) -> Figure:
    texts, rounds = generate_messages(), []
    async with (
        run_service(single_url) as single,
        run_service(shared_url) as first,
        run_service(shared_url) as second,
    ):
        for turn_count in (1, *[TURNS_PER_SESSION] * ROUND_COUNT):
            batch = list(islice(texts, 2 * CLIENTS * turn_count))
            rounds.append(
                (await measure_rate([first, second], batch), await measure_rate([single], batch))
            )
    two_rate, one_rate = map(median, zip(*rounds[1:], strict=True))
    details = f"{two_rate:.0f} and {one_rate:.0f} a second, on {os.cpu_count()} cores"
    return Figure("Two replicas on PostgreSQL against one", two_rate / one_rate, details)


if __name__ == "__main__":
    with run_postgresql() as server:
        figure = asyncio.run(measure(server.create_database(), server.create_database()))
    report_figures(figure)
