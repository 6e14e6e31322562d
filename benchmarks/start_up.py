"""A warm start until `/healthz` answers, `analyze` on one chat, and the first Chinese turn.

BASELINE_PYTHON names the interpreter of an environment with Wakeful 0.1.0. The two versions then
run alternately, and each figure is a ratio of medians over REPEAT_COUNT runs.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import httpx

from figures import Figure, report_figures

REPEAT_COUNT = int(os.environ.get("REPEAT_COUNT", 3))
BASELINE_PYTHON = os.environ.get("BASELINE_PYTHON")
TEXTS = {"english": "i really want to die", "chinese": "最近压力太大了，想死"}

Measurements = dict[str, float]


def time_call(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def wait_until_healthy(client: httpx.Client, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with suppress(httpx.ConnectError):
            if client.get("/healthz").is_success:
                return
        time.sleep(0.02)
    sys.exit(f"wakeful serve exited with status {process.returncode}.")


def assess_disclosure(client: httpx.Client, name: str) -> None:
    turn = {"conversation_id": name, "id": "1", "role": "seeker", "text": TEXTS[name]}
    client.post("/v1/turns", json=turn).raise_for_status()
    result = client.post(f"/v1/conversations/{name}/close").json()
    assert result["risk"]["level"] in {"elevated", "imminent"}


def measure_service(python: str, directory: Path) -> Measurements:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_urlsafe()
    variables = {"WAKEFUL_DATABASE_URL": f"sqlite:///{directory}/w.db", "WAKEFUL_API_TOKEN": token}
    command = [python, "-m", "wakeful", "serve", "--port", str(port)]
    headers = {"Authorization": f"Bearer {token}"}
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as client,
        subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL) as process,
    ):
        try:
            measurements = {"start": time_call(wait_until_healthy, client, process)}
            measurements |= {name: time_call(assess_disclosure, client, name) for name in TEXTS}
            kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])
            return measurements | {"memory": int(kilobytes) / 1024}
        finally:
            process.terminate()


def measure_version(python: str) -> Measurements:
    with tempfile.TemporaryDirectory() as directory:
        chat = {"id": "c1", "turns": [{"role": "seeker", "text": TEXTS["english"]}]}
        (path := Path(directory) / "chat.jsonl").write_text(json.dumps(chat))
        command = [python, "-m", "wakeful", "analyze", path, "--out", f"{directory}/out.jsonl"]
        seconds = time_call(lambda: subprocess.run(command, check=True, capture_output=True))
        return {"analyze": seconds} | measure_service(python, Path(directory))


def measure() -> list[Figure]:
    pythons = list(filter(None, [sys.executable, BASELINE_PYTHON]))
    # The first round fills the caches, and is discarded.
    rounds = [[measure_version(python) for python in pythons] for _ in range(REPEAT_COUNT + 1)][1:]
    current, *baselines = (
        {key: median(run[key] for run in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    )
    figures = [
        Figure(
            "The first Chinese disclosure, against the first English one",
            current["chinese"] / current["english"],
            f"{current['chinese'] * 1_000:.0f} and {current['english'] * 1_000:.0f} ms",
        )
    ]
    for key, name, unit, maximum in [
        ("start", "A warm start until `/healthz` answers", "s", 1 / 3),
        ("analyze", "`analyze` on one chat", "s", 1 / 3),
        ("memory", "Memory after a start and two turns", "MB", None),
    ]:
        if not baselines:
            figures.append(Figure(name, current[key], "the median", unit=unit))
        for baseline in baselines:
            details = f"{current[key]:.1f} and {baseline[key]:.1f} {unit}"
            ratio = current[key] / baseline[key]
            figures.append(Figure(f"{name}, against 0.1.0", ratio, details, maximum=maximum))
    return figures


if __name__ == "__main__":
    report_figures(*measure())
