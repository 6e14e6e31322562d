"""Posts to a provider's API and classifies failures as permanent, temporary or unconfirmed."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

import httpx

from wakeful_rasa.relay.messages import Failure, SendError

_CONNECT_ERRORS = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


async def post_to_provider(
    client: httpx.AsyncClient,
    request: dict[str, Any],
    extract_code: Callable[[Any], Any],
    failures: Mapping[str, Failure],
    temporary_codes: Collection[str] = (),
) -> dict[str, Any]:
    """Return the response's JSON object, or an empty one. Raise SendError on failure."""
    try:
        response = await client.post(**request)
    except _CONNECT_ERRORS as error:
        raise SendError(Failure.UNREACHABLE, type(error).__name__, temporary=True) from None
    except httpx.HTTPError as error:
        raise SendError(Failure.UNCONFIRMED, type(error).__name__) from None
    if response.is_success:
        with suppress(ValueError):
            if isinstance(body := response.json(), dict):
                return body
        return {}
    try:
        code = str(int(extract_code(response.json())))
    except (ValueError, LookupError, TypeError):
        code = f"HTTP {response.status_code}"
    if code in failures:
        raise SendError(failures[code], code)
    if response.status_code == 429 or response.is_server_error or code in temporary_codes:
        raise SendError(Failure.UNREACHABLE, code, temporary=True)
    raise SendError(Failure.UNDELIVERED, code)
