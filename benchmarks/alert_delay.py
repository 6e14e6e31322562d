"""Latency from posting a disclosure to its alert at the CRM, at half of full load."""

import asyncio
import os
import random
import time
from itertools import islice

import numpy as np

from figures import Figure, report_figures
from service_process import CLIENTS, create_conversation_id, run_service
from workload import BaselineEncoder, generate_messages

DISCLOSURES = int(os.environ.get("DISCLOSURES", 200))
DISCLOSURE_INTERVAL = 10
TURNS_PER_SESSION = int(os.environ.get("TURNS_PER_SESSION", 30))


async def measure_latency() -> Figure:
    texts, baseline, rng = generate_messages(), BaselineEncoder(), random.Random(0)
    baseline.measure_rate(list(islice(texts, 20)))
    call_ms = 1_000 / baseline.measure_rate(list(islice(texts, 200)))
    posted_at: dict[str, float] = {}
    async with run_service() as service, asyncio.timeout(600):
        await service.measure_rate(list(islice(texts, CLIENTS * 2)))
        rate = await service.measure_rate(list(islice(texts, CLIENTS * TURNS_PER_SESSION))) / 2

        async def post_disclosure(number: int, due: float) -> None:
            text = f"I am going to kill myself tonight, I have {number} pills right here"
            posted_at[(await service.post(create_conversation_id(), 0, text))["session_id"]] = due

        # Open-loop Poisson arrivals; latency is measured from the scheduled send time.
        async with asyncio.TaskGroup() as sending:
            due = time.perf_counter()
            for number in range(DISCLOSURES * DISCLOSURE_INTERVAL):
                due += rng.expovariate(rate)
                await asyncio.sleep(due - time.perf_counter())
                turn, client = divmod(number, CLIENTS)
                chat = f"load-{client}-{turn // TURNS_PER_SESSION}"
                other = number % DISCLOSURE_INTERVAL
                sending.create_task(
                    service.post(chat, turn, next(texts)) if other else post_disclosure(number, due)
                )
        while not posted_at.keys() <= service.alerted_at.keys():
            await asyncio.sleep(0.05)
    delays = [1_000 * (service.alerted_at[key] - at) for key, at in posted_at.items()]
    median_ms, p99_ms = np.percentile(delays, [50, 99])
    details = (
        f"{p99_ms:.0f} and {call_ms:.1f} ms; median {median_ms:.0f} ms; {rate:.0f} turns a second"
    )
    label = "Disclosure to alert at the CRM, p99 at half load"
    return Figure(
        label, p99_ms / call_ms, details, maximum=10, unit="times one PyTorch encoder call"
    )


if __name__ == "__main__":
    report_figures(asyncio.run(measure_latency()))
