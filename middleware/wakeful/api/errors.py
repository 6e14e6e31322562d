"""Error responses. They name the field and never include its value."""

import logging
from dataclasses import dataclass

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wakeful.analysis.lookup import NoSuchSessionError
from wakeful.staff.actions import ConflictError
from wakeful.store.database import StoreError
from wakeful_models.core.errors import WakefulError, format_field_errors, format_redacted_exception

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    detail: str


@dataclass
class RedactedErrorMiddleware:
    """Handles uncaught exceptions, whose messages may quote a seeker and must not be logged."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False

        async def send_and_track(message: Message) -> None:
            nonlocal has_started
            has_started = True
            await send(message)

        try:
            await self.app(scope, receive, send_and_track)
        except Exception as error:
            if scope["type"] != "http":
                raise
            logger.error("A request failed: %s", format_redacted_exception(error))
            # A mounted application sends its own 500 before it re-raises.
            if has_started:
                return
            response = build_error_response(500, "The request failed. Send it again.")
            if isinstance(error, StoreError):
                detail = (
                    "The store is unavailable, and nothing was changed. Send the request again."
                )
                response = build_error_response(503, detail, {"Retry-After": "1"})
            await response(scope, receive, send)


def build_error_response(
    status_code: int, detail: str, headers: dict[str, str] | None = None
) -> JSONResponse:
    return JSONResponse({"detail": detail}, status_code, headers)


async def handle_validation_error(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        detail = f"body: not JSON, at character {first['loc'][-1]}"
    elif len(first["loc"]) == 1:
        detail = "body: send a JSON object, with `Content-Type: application/json`"
    else:
        detail = format_field_errors({**item, "loc": item["loc"][1:]} for item in error.errors())
    return build_error_response(422, f"{detail}.")


async def handle_wakeful_error(_: Request, error: WakefulError) -> JSONResponse:
    status_code = {NoSuchSessionError: 404, ConflictError: 409}.get(type(error), 422)
    return build_error_response(status_code, str(error))
