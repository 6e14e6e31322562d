"""Starts the service, Rasa with this sample bot, and the web chat. The console is the desk.

make chat
"""

import argparse
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import httpx

PROJECT = Path(__file__).resolve().parent
ROOT = PROJECT.parents[1]
WAKEFUL = (sys.executable, "-m", "wakeful")
RASA = ROOT / ".venv-rasa/bin/rasa"


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path, default=ROOT / "var/chat", help="for data and logs")
    parser.add_argument("--model", type=Path, help="a trained model, in place of the sample")
    parser.add_argument("--port", type=int, default=8000, help="the service's")
    parser.add_argument("--rasa-port", type=int, default=5005)
    arguments = parser.parse_args()
    for port in (arguments.port, arguments.rasa_port):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            sys.exit(f"Port {port} is taken. Choose another with --port or --rasa-port.")
    return arguments


def _load_api_token(directory: Path) -> str:
    path = directory / "api-token"
    if not path.exists():
        path.write_text(secrets.token_urlsafe(32))
    return os.environ.get("WAKEFUL_API_TOKEN") or path.read_text()


def _is_responding(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url).is_success
    return False


def _describe_sign_in(directory: Path, variables: dict[str, str]) -> str:
    """Create the account `counselor` on the first run, and return its one-time link."""
    command = [*WAKEFUL, "users", "add", "counselor"]
    added = subprocess.run(command, cwd=directory, env=variables, capture_output=True, text=True)
    if added.returncode == 0:
        return added.stdout.strip()
    return (
        f"{added.stderr.strip()}\nFor a new link, run in {directory}: wakeful users reset counselor"
    )


def main() -> None:
    arguments = _parse_arguments()
    directory = arguments.folder.resolve()
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    service, rasa = (f"http://127.0.0.1:{port}" for port in (arguments.port, arguments.rasa_port))
    chat = f"{rasa}/webhooks/wakeful_web/chat"
    variables = {
        **os.environ,
        "RASA_TELEMETRY_ENABLED": "false",
        "WAKEFUL_URL": service,
        "WAKEFUL_API_TOKEN": _load_api_token(directory),
        "WAKEFUL_PUBLIC_URL": service,
    }
    servers: dict[str, subprocess.Popen[bytes]] = {}

    def start_process(name: str, *command: Any) -> subprocess.Popen[bytes]:
        with (directory / f"{name}.log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(
                list(map(str, command)), cwd=directory, env=variables, **streams
            )
        running.enter_context(process)
        running.callback(process.terminate)
        return process

    def check_servers() -> None:
        for name, process in servers.items():
            if process.poll() is not None:
                sys.exit(f"{name} stopped. {directory / name}.log says why.")
        time.sleep(0.3)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        print(
            f"Starting. The first run downloads the encoder. Logs are in {directory}.", flush=True
        )
        serve = ("serve", "--port", arguments.port, "--config", PROJECT / "wakeful.yml")
        servers["wakeful"] = start_process("wakeful", *WAKEFUL, *serve)
        if not arguments.model:
            shutil.copytree(PROJECT, directory, dirs_exist_ok=True)
            if start_process("training", RASA, "train", "--fixed-model-name", "sample").wait():
                sys.exit(f"The sample bot did not train. {directory / 'training.log'} says why.")
        while not _is_responding(f"{service}/healthz"):
            check_servers()
        servers["rasa"] = start_process(
            *("rasa", RASA, "run", "-i", "127.0.0.1", "-p", arguments.rasa_port),
            *("--model", (arguments.model or directory / "models/sample.tar.gz").resolve()),
            *("--endpoints", ROOT / "endpoints.yml", "--credentials", PROJECT / "credentials.yml"),
        )
        while not _is_responding(chat):
            check_servers()
        print(_describe_sign_in(directory, variables))
        print(f"Console:  {service}/console/, with the API token in {directory / 'api-token'}")
        print(f"Web chat: {chat}\nPress Ctrl+C to stop.", flush=True)
        while True:
            check_servers()


if __name__ == "__main__":
    main()
