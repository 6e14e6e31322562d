"""Serves an app over HTTP."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from wakeful_models.core.errors import WakefulError


def create_listening_socket(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2_048)
    except OSError as error:
        raise WakefulError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port."
        ) from None


def create_server(app: FastAPI) -> uvicorn.Server:
    # No access log: a path holds the conversation id, which may be a phone number.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        ws="none",
        # Must exceed clients' and proxies' idle timeouts, or a request can race the close.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)


@contextmanager
def serve_in_background(app: FastAPI) -> Iterator[str]:
    """Serve `app` on a free loopback port until the block exits, and yield its URL."""
    server = create_server(app)
    with create_listening_socket("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
