"""HTTP requests to external systems. Errors never quote a request or a response."""

from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx
from pydantic import BaseModel, HttpUrl

from wakeful_policies.retries import Failure, get_max_rejections

_tls_context = cache(httpx.create_ssl_context)


class RemoteError(Exception):
    def __init__(self, failure: Failure, reply: bytes = b"") -> None:
        super().__init__(failure.cause)
        self.failure, self.reply = failure, reply

    def with_failure_fields(self, **changes: Any) -> RemoteError:
        """Return a RemoteError with `changes` applied to `failure`. `reply` is not copied."""
        return RemoteError(replace(self.failure, **changes))


class HttpClient:
    def __init__(self, timeout_seconds: float, headers: dict[str, str] | None = None) -> None:
        self._client = httpx.Client(
            timeout=timeout_seconds, headers=headers, follow_redirects=False, verify=_tls_context()
        )

    def send_request(self, method: str, url: str, **options: Any) -> httpx.Response:
        """Raise RemoteError for a transport error or a status other than 2xx."""
        try:
            response = self._client.request(method, url, **options)
        except httpx.HTTPError as error:
            # Its message may hold the URL, which may contain a secret.
            raise RemoteError(Failure(type(error).__name__)) from None
        if response.is_success:
            return response
        status = response.status_code
        retry_after = parse_retry_after(response.headers.get("retry-after", ""), datetime.now(UTC))
        failure = Failure(f"HTTP {status}", status, retry_after, get_max_rejections(status))
        raise RemoteError(failure, response.content)

    def close(self) -> None:
        self._client.close()


def parse_response[Reply: BaseModel](response: httpx.Response, model: type[Reply]) -> Reply:
    try:
        return model.model_validate(response.json())
    except ValueError:
        # Such as a sign-in page, served with 200.
        raise RemoteError(Failure("UnexpectedReply")) from None


def join_url(base: HttpUrl, path: str) -> str:
    return str(base).rstrip("/") + path


def parse_retry_after(header: str, now: datetime) -> float | None:
    try:
        if header.strip().isdecimal():
            return float(header)
        retry_at = parsedate_to_datetime(header)
        return max(0, (retry_at.replace(tzinfo=retry_at.tzinfo or UTC) - now).total_seconds())
    except ValueError, OverflowError:
        return None
