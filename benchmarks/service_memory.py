"""Serving memory with 1,000 open sessions, over SOAK_MINUTES; and a start with no torch.

Sessions close after 20 turns and new ones open, at 25 turns a second.
"""

import asyncio
import os
import subprocess
import sys
import time
from itertools import count
from statistics import median

from figures import Figure, report_figures
from service_process import ServiceProcess, run_service
from workload import generate_messages

SESSIONS = 1_000
TURNS_PER_SESSION = 20
TURNS_PER_SECOND = 25
SOAK_MINUTES = float(os.environ.get("SOAK_MINUTES", 1))


async def sample_memory(service: ServiceProcess) -> list[tuple[float, float]]:
    """The total and the anonymous memory at each second, once all the sessions are open."""
    texts, numbers, samples = generate_messages(), count(), []

    async def post_next_turn(number: int) -> None:
        cycle, slot = divmod(number, SESSIONS)
        # Staggered, so that sessions close all the time.
        generation, turn = divmod(cycle + slot, TURNS_PER_SESSION)
        if turn == 0 and cycle:
            await service.call("POST", f"conversations/{slot}-{generation - 1}/close")
        await service.post(f"{slot}-{generation}", turn, next(texts))

    for _ in range(SESSIONS):
        await post_next_turn(next(numbers))
    for _ in range(round(60 * SOAK_MINUTES)):
        await asyncio.gather(
            asyncio.sleep(1), *(post_next_turn(next(numbers)) for _ in range(TURNS_PER_SECOND))
        )
        samples.append((service.megabytes, service.anonymous_megabytes))
    return samples


def build_growth_figure(name: str, samples: tuple[float, ...]) -> Figure:
    quarter = len(samples) // 4
    early, late = median(samples[quarter : 2 * quarter]), median(samples[-quarter:])
    label = f"{name}: its last quarter against its second, over {SOAK_MINUTES:g} min"
    return Figure(label, late / early, f"{late:.0f} and {early:.0f} MB", maximum=1.02)


async def measure() -> list[Figure]:
    # A first start may have to prepare the encoder.
    async with run_service():
        pass
    started, command = time.perf_counter(), [sys.executable, "-X", "importtime", "-m", "wakeful"]
    imports = subprocess.run(
        [*command, "--help"], capture_output=True, text=True, check=True
    ).stderr
    help_seconds = time.perf_counter() - started
    async with run_service() as service:
        samples = await sample_memory(service)
        with_torch = service.has_torch + (" torch\n" in imports)
    total, anonymous = zip(*samples, strict=True)
    return [
        Figure(
            "Serving memory, 1,000 open sessions",
            max(total),
            "the peak",
            maximum=700,
            unit="MB",
        ),
        build_growth_figure("Resident memory", total),
        build_growth_figure("Without the mapped files", anonymous),
        Figure(
            "Imports of torch in a warm start and `--help`",
            with_torch,
            f"they take {service.start_seconds:.1f} and {help_seconds:.1f} s",
            maximum=0,
            unit="",
        ),
    ]


if __name__ == "__main__":
    report_figures(*asyncio.run(measure()))
