"""Turns a second against stock Rasa with no risk model: 16 conversations of 50 messages each.

Rasa runs the sample bot, which has no neural model, on its SQL tracker store.
"""

import asyncio
import os
import time
from itertools import islice

import aiohttp

from figures import Figure, report_figures
from rasa_servers import STOCK_STORE, RasaTestbed
from service_process import CLIENTS, run_service
from workload import generate_messages

MESSAGES = int(os.environ.get("TURNS_PER_SESSION", 50))


async def measure_rasa_rate(url: str, texts: list[str]) -> float:
    async def send_conversation(sender: int) -> None:
        for text in texts[sender::CLIENTS]:
            body = {"sender": f"{len(texts)}-{sender}", "message": text}
            async with client.post("/webhooks/rest/webhook", json=body) as response:
                await response.read()

    async with aiohttp.ClientSession(url, raise_for_status=True) as client:
        started = time.perf_counter()
        await asyncio.gather(*map(send_conversation, range(CLIENTS)))
        return len(texts) / (time.perf_counter() - started)


async def measure() -> Figure:
    texts = generate_messages()
    warm_up, timed = list(islice(texts, CLIENTS)), list(islice(texts, CLIENTS * MESSAGES))
    with RasaTestbed() as testbed:
        [stock] = testbed.start((STOCK_STORE, {"rest": None}))
        await measure_rasa_rate(stock.url, warm_up)
        reference = await measure_rasa_rate(stock.url, timed)
    async with run_service() as service:
        await service.measure_rate(warm_up)
        actual = await service.measure_rate(timed)
    details = f"{actual:.0f} and {reference:.1f} a second"
    return Figure("Turns a second, against stock Rasa", actual / reference, details, minimum=7)


if __name__ == "__main__":
    report_figures(asyncio.run(measure()))
