"""Seconds for each command and route, at a usual size and at ten times that.

python benchmarks/sizes.py [--commands]

Routes act on a session of 30 and of 300 turns, or on a message of 100 and 1,000 words.

With --commands, which takes about ten minutes, commands read 50 and 500 conversations of 30 turns,
with synthetic labels. Their times include start-up. They share one `--cache`, which `analyze`
fills, so the time of each later command is what it adds to the analysis.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from service_process import ServiceProcess, create_conversation_id, run_service
from workload import build_conversations, generate_messages, write_jsonl

CONVERSATION_COUNTS = (50, 500)
TASKS = ("risk", "tags", "outcome", "helpfulness")
COMMANDS = {
    "analyze": "analyze chats.jsonl --out results.jsonl",
    "coach": "coach chats.jsonl --out coaching.jsonl",
    "report": "report chats.jsonl --out report.html",
    **{f"train {task}": f"train {task} chats.jsonl --out bundle" for task in TASKS},
    **{f"evaluate {task}": f"evaluate {task} chats.jsonl" for task in TASKS},
}


def time_commands(conversation_count: int) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as directory:
        chats = build_conversations(generate_messages(), conversation_count)
        for number, chat in enumerate(chats):
            chat.labels = {
                "risk": ("no_signal", "elevated")[number % 2],
                "tags": [("grief", "isolated", "other")[number % 3]],
                "improved": number % 4 < 2,
                "helpfulness": number % 5,
            }
        write_jsonl(chats, Path(directory, "chats.jsonl"))
        for name in COMMANDS:
            command = [sys.executable, "-m", "wakeful", *COMMANDS[name].split(), "--cache", "cache"]
            started = time.perf_counter()
            subprocess.run(command, cwd=directory, check=True, stdout=subprocess.DEVNULL)
            yield time.perf_counter() - started


async def time_routes(service: ServiceProcess, texts: Iterator[str], size: int) -> dict[str, float]:
    seconds, chat = {}, create_conversation_id()

    async def time_request(name: str, request: Awaitable[object]) -> None:
        started = time.perf_counter()
        await request
        seconds[name] = time.perf_counter() - started

    for number, text in enumerate(islice(texts, 30 * size)):
        session = (await service.post(chat, number, text))["session_id"]
    while (await service.call("GET", f"sessions/{session}"))["analyzed_count"] <= number:
        await asyncio.sleep(0.05)
    for method, route in (
        ("GET", "conversations/{chat}"),
        ("POST", "conversations/{chat}/close"),
        ("GET", "sessions/{session}/explanations"),
        ("DELETE", "conversations/{chat}"),
    ):
        path = route.format(chat=chat, session=session)
        await time_request(f"{method} /v1/{route}", service.call(method, path))
    long = " ".join(" ".join(islice(texts, 30 * size)).split()[: 100 * size])
    await time_request("POST /v1/turns", service.post(chat, 0, long))
    await service.call("POST", f"conversations/{chat}/close")
    return seconds


async def print_route_times() -> None:
    texts = generate_messages()
    async with run_service() as service:
        usual, large = [[await time_routes(service, texts, n) for _ in range(3)] for n in (1, 10)]
    for name in usual[0]:
        print_row(name, *(median(timings[name] for timings in rounds) for rounds in (usual, large)))


def print_row(name: str, usual: float, large: float) -> None:
    print(f"| `{name}` | {usual:.3g} | {large:.3g} |", flush=True)


if __name__ == "__main__":
    print("| Seconds | Usual | Ten times |\n|---|---|---|")
    asyncio.run(print_route_times())
    if "--commands" in sys.argv:
        times = [list(time_commands(count)) for count in CONVERSATION_COUNTS]
        for command_name, *seconds in zip(COMMANDS, *times, strict=True):
            print_row(f"wakeful {command_name}", *seconds)
