"""The forwarder's persistent connection to the service.

It uses http.client because the forwarder shares Rasa's GIL, and urllib3 and httpx need more CPU
time for each request.
"""

import json
from http.client import HTTPConnection, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from wakeful_rasa.settings import PluginSettings


class Response(NamedTuple):
    status: int
    data: bytes


class ServiceClient:
    def __init__(self, settings: PluginSettings) -> None:
        url = urlsplit(settings.url)
        connection_class = HTTPSConnection if url.scheme == "https" else HTTPConnection
        self._connection = connection_class(url.netloc.rpartition("@")[2])
        self._base_path, self._headers = url.path.rstrip("/"), settings.headers

    def send_request(
        self, method: str, path: str, body: Any = None, timeout_seconds: float = 10
    ) -> Response:
        """Send `body` as JSON. After any error, the next request opens a new connection."""
        connection = self._connection
        connection.timeout = timeout_seconds
        try:
            if connection.sock:
                connection.sock.settimeout(timeout_seconds)
            content = None if body is None else json.dumps(body).encode()
            connection.request(method, self._base_path + path, content, self._headers)
            response = connection.getresponse()
            return Response(response.status, response.read())
        except Exception:
            connection.close()
            raise

    def close(self) -> None:
        self._connection.close()
