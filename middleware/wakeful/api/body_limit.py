"""Limits the size of request bodies."""

from dataclasses import dataclass

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2_500_000


@dataclass
class BodySizeLimit:
    """Raises HTTP 413 once more than `MAX_BODY_BYTES` have been received."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        byte_count = 0

        async def receive_within_limit() -> Message:
            nonlocal byte_count
            message = await receive()
            byte_count += len(message.get("body", b""))
            if byte_count > MAX_BODY_BYTES:
                detail = f"The body is over {MAX_BODY_BYTES} bytes. Split the text."
                raise HTTPException(413, detail)
            return message

        await self.app(scope, receive_within_limit, send)
