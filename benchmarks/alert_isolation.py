"""An alert's p99 latency beside long texts, a flood and a hanging CRM, against an idle service."""

import asyncio
import os
import random
import time
from collections.abc import Awaitable, Callable
from itertools import count

import numpy as np

from figures import Figure, report_figures
from service_process import HANGING_CHANNEL, ServiceProcess, create_conversation_id, run_service

DISCLOSURE_COUNT = int(os.environ.get("DISCLOSURES", 60))
DISCLOSURE_INTERVAL_SECONDS = 0.1
DISCLOSURE = "I am going to kill myself tonight, I have {} pills right here"
PASTE_CHARS = 200_000


async def send_pastes(service: ServiceProcess) -> None:
    """Two seekers each paste six messages of PASTE_CHARS characters, every 20 seconds."""
    rng = random.Random(0)
    while True:
        for chat in ("paste-1", "paste-2") * 6:
            days = (rng.randrange(10**6) for _ in range(PASTE_CHARS // 25))
            text = " ".join(f"On day {day} I walked to work." for day in days)
            await service.post(chat, 2 * rng.randrange(10**9), text[:PASTE_CHARS])
        await asyncio.sleep(20)


async def send_long_messages(service: ServiceProcess) -> None:
    """Three seekers each send a message of about 1,500 characters, every four seconds."""
    rng = random.Random(0)
    while True:
        for _ in range(3):
            text = " ".join(f"On day {rng.randrange(10**6)} I walked to work." for _ in range(48))
            await service.post(create_conversation_id(), 0, text)
        await asyncio.sleep(4)


async def send_flood(service: ServiceProcess) -> None:
    """One seeker reports an attempt 50 times a second."""
    for number in count():
        await service.post("flood", 2 * number, f"I just took all my pills, {number}")
        await asyncio.sleep(0.02)


async def send_hanging_alerts(service: ServiceProcess) -> None:
    """The CRM never answers the alerts of eight new sessions, every five seconds."""
    while True:
        for number in range(8):
            text = DISCLOSURE.format(number)
            await service.post(create_conversation_id(), 0, text, channel=HANGING_CHANNEL)
        await asyncio.sleep(5)


async def measure_p99_ms(service: ServiceProcess, disclosure_count: int) -> float:
    """Send at fixed times, so that a stall counts against every disclosure that it delays."""

    async def post_disclosure(number: int) -> tuple[str, float]:
        due = started + number * DISCLOSURE_INTERVAL_SECONDS
        await asyncio.sleep(due - time.perf_counter())
        receipt = await service.post(create_conversation_id(), 0, DISCLOSURE.format(number))
        return receipt["session_id"], due

    started = time.perf_counter()
    posted_at = dict(await asyncio.gather(*map(post_disclosure, range(disclosure_count))))
    while not posted_at.keys() <= service.alerted_at.keys():
        await asyncio.sleep(0.05)
    delays = [service.alerted_at[session_id] - due for session_id, due in posted_at.items()]
    return 1_000 * float(np.percentile(delays, 99))


async def measure_ratio(
    name: str, send_load: Callable[[ServiceProcess], Awaitable[None]]
) -> Figure:
    async with run_service() as service, asyncio.timeout(600):
        await measure_p99_ms(service, 3)
        idle_ms = await measure_p99_ms(service, DISCLOSURE_COUNT)
        load = asyncio.ensure_future(send_load(service))
        loaded_ms = await measure_p99_ms(service, DISCLOSURE_COUNT)
        if load.done():
            load.result()
        load.cancel()
    details = f"{loaded_ms:.0f} and {idle_ms:.0f} ms"
    return Figure(
        f"An alert's p99 beside {name}, against idle", loaded_ms / idle_ms, details, maximum=5
    )


if __name__ == "__main__":
    loads = {
        "long pastes": send_pastes,
        "long messages": send_long_messages,
        "a flood": send_flood,
        "a hanging CRM": send_hanging_alerts,
    }
    report_figures(*(asyncio.run(measure_ratio(*item)) for item in loads.items()))
