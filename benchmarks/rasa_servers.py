"""Real `rasa run` servers with the sample bot, for the Rasa benchmarks."""

import http.client
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
RASA = ROOT / ".venv-rasa/bin/rasa"
STOCK_STORE = {"type": "sql", "dialect": "sqlite", "db": "rasa.db"}
HOOKED_STORE = yaml.safe_load((ROOT / "endpoints.yml").read_text())["tracker_store"]


class _Sink(BaseHTTPRequestHandler):
    """Stands in for the service and the providers, whose work is not Rasa's."""

    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.paths.append(self.path)
        self.do_GET()

    def do_GET(self) -> None:
        self.send_response(404 if "/conversations/" in self.path else 200)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


class Rasa:
    def __init__(self, port: int, process: subprocess.Popen[bytes], directory: Path) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self._process, self.directory, self.url = process, directory, f"http://127.0.0.1:{port}"

    def wait_until_up(self) -> None:
        while self._process.poll() is None:
            with suppress(ConnectionError):
                self.time_request("GET", "/")
                return
            self._connection.close()
            time.sleep(0.2)
        raise SystemExit((self.directory / "rasa.log").read_text())

    def time_request(
        self, method: str, path: str, body: str = "", headers: dict[str, str] | None = None
    ) -> tuple[float, bytes]:
        started = time.perf_counter()
        self._connection.request(method, path, body.encode(), headers or {})
        response = self._connection.getresponse()
        answer = response.read()
        assert response.status == 200, answer
        return time.perf_counter() - started, answer


class RasaTestbed(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._directory = Path(self.enter_context(tempfile.TemporaryDirectory()))
        sink = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Sink))
        self.posted = sink.paths = []
        sink.handle_error = lambda *_: None
        threading.Thread(target=sink.serve_forever, daemon=True).start()
        self.callback(sink.shutdown)
        self.sink_url = f"http://127.0.0.1:{sink.server_port}"
        self._variables = {
            **{name: value for name, value in os.environ.items() if "WAKEFUL_" not in name},
            "RASA_TELEMETRY_ENABLED": "false",
            "PYTHONDONTWRITEBYTECODE": "",
            "WAKEFUL_URL": self.sink_url,
            "WAKEFUL_API_TOKEN": "benchmark",
        }

    def start(self, *setups: tuple[dict[str, Any], dict[str, Any]]) -> list[Rasa]:
        """Each setup is a tracker store and the channels' credentials."""
        project = shutil.copytree(ROOT / "config/rasa", self._directory / "project")
        train = [RASA, "train", "--fixed-model-name", "sample"]
        subprocess.run(train, cwd=project, env=self._variables, capture_output=True, check=True)
        model = project / "models/sample.tar.gz"
        servers = [self.enter_context(self._run_server(model, *setup)) for setup in setups]
        for server in servers:
            server.wait_until_up()
        return servers

    def wait_for(self, suffix: str, count: int) -> None:
        deadline = time.monotonic() + 120
        while sum(path.endswith(suffix) for path in self.posted) < count:
            assert time.monotonic() < deadline, f"Too few requests to {suffix}."
            time.sleep(0.005)

    @contextmanager
    def _run_server(self, model: Path, store: Any, credentials: Any) -> Iterator[Rasa]:
        directory = Path(tempfile.mkdtemp(dir=self._directory))
        (directory / "endpoints.yml").write_text(yaml.safe_dump({"tracker_store": store}))
        (directory / "credentials.yml").write_text(yaml.safe_dump(credentials))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [RASA, "run", "-i", "127.0.0.1", "-p", str(port), "--model", model]
        with (directory / "rasa.log").open("wb") as log:
            options = {"cwd": directory, "env": self._variables, "stdout": log, "stderr": log}
            with subprocess.Popen(command, **options) as process:
                try:
                    yield Rasa(port, process, directory)
                finally:
                    process.kill()


def time_rest_turn(rasa: Rasa, sender: str, number: int) -> float:
    body = f'{{"sender": "{sender}", "message": "this is message {number}"}}'
    seconds, answer = rasa.time_request("POST", "/webhooks/rest/webhook", body)
    assert b"counselor" in answer
    return seconds
