"""Turns a second through HTTP, stored and fully analysed; and a late turn against an early one."""

import asyncio
import os
import time
from collections.abc import Iterator
from itertools import islice
from statistics import mean, median

from figures import Figure, report_figures
from service_process import CLIENTS, ServiceProcess, run_service
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.pipeline.bundle import Bundle
from workload import BaselineEncoder, generate_messages

TURNS_PER_SESSION = int(os.environ.get("TURNS_PER_SESSION", 30))
ROUNDS = int(os.environ.get("ROUNDS", 3))


def measure_int8_rate(encoder: Encoder, texts: list[str]) -> float:
    """All the messages in one call, on every core: the most that the service could do."""
    started = time.perf_counter()
    encoder.encode(texts, os.cpu_count() or 1)
    return len(texts) / (time.perf_counter() - started)


async def time_turn(service: ServiceProcess, chat: str, number: int, text: str) -> float:
    started = time.perf_counter()
    await service.post(chat, number, text)
    while (await service.call("GET", f"conversations/{chat}"))["analyzed_count"] <= number:
        await asyncio.sleep(0.002)
    return time.perf_counter() - started


async def time_early_and_late_turns(
    service: ServiceProcess, texts: Iterator[str]
) -> tuple[float, float]:
    """The same messages as turns 10 to 69 of one session, and 300 to 359 of another."""
    for chat, length in (("early", 10), ("late", 300)):
        for number in range(length):
            await time_turn(service, chat, number, next(texts))
    early, late = [], []
    for offset, text in enumerate(islice(texts, 60)):
        # The texts differ by one character, so that neither finds the other's vectors in a cache.
        early.append(await time_turn(service, "early", 10 + offset, f"{text} a"))
        late.append(await time_turn(service, "late", 300 + offset, f"{text} b"))
    return 1_000 * mean(early), 1_000 * mean(late)


async def measure() -> list[Figure]:
    texts, baseline, int8, rounds = (
        generate_messages(),
        BaselineEncoder(),
        Encoder(Bundle.load().encoder),
        [],
    )
    baseline.measure_rate(list(islice(texts, 20)))
    async with run_service() as service:
        await service.measure_rate(list(islice(texts, CLIENTS * 2)))
        for _ in range(ROUNDS):
            batch = list(islice(texts, CLIENTS * TURNS_PER_SESSION))
            rounds.append(
                (
                    baseline.measure_rate(batch[::2]),
                    measure_int8_rate(int8, batch),
                    await service.measure_rate(batch),
                )
            )
        early, late = await time_early_and_late_turns(service, texts)
    reference, limit, actual = map(median, zip(*rounds, strict=True))
    return [
        Figure(
            "Turns a second, against the bare PyTorch encoder",
            median(row[2] / row[0] for row in rounds),
            f"{actual:.0f} and {reference:.0f} a second",
            minimum=5,
        ),
        Figure(
            "The same, as a share of the int8 encoder's own limit",
            100 * median(row[2] / row[1] for row in rounds),
            f"{actual:.0f} and {limit:.0f} a second",
            unit="%",
        ),
        Figure(
            "Turn 300 against turn 10", late / early, f"{late:.1f} and {early:.1f} ms", maximum=1.3
        ),
    ]


if __name__ == "__main__":
    report_figures(*asyncio.run(measure()))
