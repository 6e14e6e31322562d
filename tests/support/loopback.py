"""Loopback servers for tests."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

SECRET = "whsec_" + "dGVzdC1zZWNyZXQtb2YtMzItYnl0ZXMtZXhhY3RseSE="
TOKEN = "test-token"


def wait_until(condition, timeout_seconds=30):
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"condition was still false after {timeout_seconds} s"
        time.sleep(0.02)
    return value


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Receiver:
    """Records each POST. `build_response` maps a body to a status and headers."""

    def __init__(self):
        self.requests, self.accepted = [], []
        self.build_response = lambda body: (204, {})
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                raw = self.rfile.read(int(self.headers["content-length"]))
                body = receiver.parse_body(raw, self.headers)
                receiver.requests.append(body)
                status, headers = receiver.build_response(body)
                if status < 300:
                    receiver.accepted.append(body)
                self.send_response(status)
                for name, value in {**headers, "content-length": "0"}.items():
                    self.send_header(name, value)
                self.end_headers()

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def parse_body(self, raw, headers):
        return json.loads(raw)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Crm(Receiver):
    """Accepts only correctly signed events."""

    def parse_body(self, raw, headers):
        return {**Webhook(SECRET).verify(raw, dict(headers)), "id": headers["webhook-id"]}

    def list_event_types(self):
        return [event["type"] for event in self.accepted]

    def list_event_data(self, event_type):
        return [event["data"] for event in self.accepted if event["type"] == event_type]
