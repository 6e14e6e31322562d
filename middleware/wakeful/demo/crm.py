"""A sample webhook receiver that verifies signatures and deduplicates events by ID.

Run it with `python -m wakeful.demo.crm PORT`, with WAKEFUL_CRM_SECRET set.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from standardwebhooks import Webhook, WebhookVerificationError


def create_sample_crm(secret: str, on_event: Callable[[dict[str, Any]], None]) -> FastAPI:
    app, webhook, seen_ids = FastAPI(openapi_url=None), Webhook(secret), set[str]()

    @app.post("/", status_code=204)
    async def receive_event(request: Request) -> None:
        try:
            event = webhook.verify(await request.body(), dict(request.headers))
        except WebhookVerificationError:
            raise HTTPException(401, "The signature is wrong.") from None
        # A real CRM keeps these ids in its database, in the transaction that stores the event.
        if request.headers["webhook-id"] not in seen_ids:
            on_event(event)
            seen_ids.add(request.headers["webhook-id"])

    return app


def print_event(event: dict[str, Any]) -> None:
    data = event["data"]
    prefix = "TEST " if data["test"] else ""
    print(f"{prefix}{event['type']} {data['risk']['level']} {data['console_url']}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdecimal() or "WAKEFUL_CRM_SECRET" not in os.environ:
        sys.exit(__doc__)
    uvicorn.run(
        create_sample_crm(os.environ["WAKEFUL_CRM_SECRET"], print_event), port=int(sys.argv[1])
    )
