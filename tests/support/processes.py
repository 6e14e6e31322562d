"""Runs the installed commands as a user would."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from support.loopback import SECRET, TOKEN, wait_until

ROOT = Path(__file__).parents[2]
WAKEFUL = [sys.executable, "-m", "wakeful"]


def build_environment(**variables):
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith("WAKEFUL_") or "CACHE" in k
    }
    return {**inherited, **{name: str(value) for name, value in variables.items()}}


@contextmanager
def run_process(command, directory, ready_url, name, **variables):
    log_path = directory / f"{name}.log"
    with log_path.open("ab") as output:
        process = subprocess.Popen(
            command, cwd=directory, env=build_environment(**variables), stdout=output, stderr=output
        )

    def is_ready():
        assert process.poll() is None, log_path.read_text()
        try:
            return httpx.get(ready_url, trust_env=False).is_success
        except httpx.TransportError:
            return False

    try:
        wait_until(is_ready, timeout_seconds=240)
        yield process
    finally:
        process.kill()
        process.wait()


def run_service(directory, port, crm, idle_seconds=900, **variables):
    return run_process(
        [*WAKEFUL, "serve", "--port", str(port)],
        directory,
        f"http://127.0.0.1:{port}/healthz",
        "wakeful",
        WAKEFUL_DATABASE_URL=f"sqlite:///{directory}/wakeful.db",
        WAKEFUL_API_TOKEN=TOKEN,
        WAKEFUL_CRM_URL=crm.url,
        WAKEFUL_CRM_SECRET=SECRET,
        WAKEFUL_IDLE_SECONDS=idle_seconds,
        **variables,
    )


def create_api_client(port):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False)
