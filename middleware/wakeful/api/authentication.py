"""Authenticates and rate-limits `/v1` requests before their bodies are read."""

import asyncio
import hmac

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from wakeful.access.credentials import hash_secret
from wakeful.api.errors import build_error_response
from wakeful.runtime.rate_limiter import RateLimiter
from wakeful.schemas import roles
from wakeful.service import Service
from wakeful.store.api_tokens import ApiToken, list_tokens


class AuthMiddleware:
    """Sets `request.state.actor` to the name of the request's token."""

    def __init__(self, app: ASGIApp, token: str, service: Service) -> None:
        self._app, self._token, self._service = app, token.encode(), service
        self._rate_limiter = RateLimiter(service.settings.requests_per_second, 1, service.clock)
        self._cache_second, self._tokens_by_digest = -1, dict[str, ApiToken]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_protected = scope["type"] == "http" and scope["path"].startswith("/v1")
        rejection = await self._authorize_request(scope) if is_protected else None
        await (rejection or self._app)(scope, receive, send)

    async def _authorize_request(self, scope: Scope) -> Response | None:
        """Return an error response, or None if the request may proceed."""
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if token and hmac.compare_digest(token.encode("latin-1"), self._token):
            actor = "settings: api_token"
        elif token and (stored := await self._find_stored_token(token)):
            actor = f"token: {stored.name}"
            # A limited scope is named after its only route.
            if stored.scope != roles.Scope.FULL and scope["path"] != f"/v1/{stored.scope}":
                return build_error_response(403, f"This token may only use /v1/{stored.scope}.")
        else:
            detail = "Send the header `Authorization: Bearer` with the API token."
            return build_error_response(401, detail, {"WWW-Authenticate": "Bearer"})
        if not self._rate_limiter.record_hit(actor):
            detail = f"Over {self._service.settings.requests_per_second} requests a second."
            return build_error_response(429, detail, {"Retry-After": "1"})
        scope.setdefault("state", {})["actor"] = actor
        return None

    async def _find_stored_token(self, token: str) -> ApiToken | None:
        # The cache lasts one second, which bounds the delay of a revocation.
        if (second := int(self._service.clock())) != self._cache_second:
            self._tokens_by_digest = await asyncio.to_thread(self._load_tokens)
            self._cache_second = second
        return self._tokens_by_digest.get(hash_secret(token))

    def _load_tokens(self) -> dict[str, ApiToken]:
        with self._service.database.read() as connection:
            return {token.digest: token for token in list_tokens(connection)}
