"""A loopback server that emulates a remote system and fails the test on a protocol violation."""

import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from support.processes import ROOT
from wakeful_models.core.yaml_files import read_yaml_mapping

DROP_CONNECTION = "Process the request, then close the connection without responding."


def load_example_destination(file, name, **changes):
    """Load destination `name` from config/examples, so the documented examples are tested."""
    example = read_yaml_mapping(ROOT / "config/examples" / file)
    return {**example["crm"]["destinations"][name], **changes}


@dataclass
class RecordedRequest:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    def json(self):
        assert self.headers["content-type"] == "application/json"
        return json.loads(self.body)

    def form(self):
        assert self.headers["content-type"] == "application/x-www-form-urlencoded"
        return dict(parse_qsl(self.body.decode()))


class StubServer:
    """`build_response` returns (status, body[, headers]).

    `fault` may return such a tuple instead, or DROP_CONNECTION.
    """

    def __init__(self):
        self.calls, self._violations = [], []
        self.fault = lambda call: None
        server = self

        class Handler(BaseHTTPRequestHandler):
            def handle_request(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                call = RecordedRequest(
                    self.command, url.path, dict(parse_qsl(url.query)), self.headers, body
                )
                if reply := server._dispatch_request(call):
                    self.write_response(*reply)

            def write_response(self, status, content, headers=None):
                body = (content if isinstance(content, str) else json.dumps(content)).encode()
                self.send_response(status)
                for name, value in {**(headers or {}), "content-length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        for method in ("GET", "POST", "PATCH"):
            setattr(Handler, f"do_{method}", Handler.handle_request)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def build_response(self, call):
        raise NotImplementedError

    def fail_once(self, path_suffix, reply, method=None):
        def fault(call):
            if call.path.endswith(path_suffix) and method in (None, call.method):
                self.clear_fault()
                return reply
            return None

        self.fault = fault

    def clear_fault(self):
        self.fault = lambda call: None

    def _dispatch_request(self, call):
        self.calls.append(call)
        try:
            fault = self.fault(call)
            reply = fault if isinstance(fault, tuple) else self.build_response(call)
        except Exception as error:
            self._violations.append(f"{call.method} {call.path}: {error!r}")
            return 500, ""
        return None if fault is DROP_CONNECTION else reply

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert self._violations == []
