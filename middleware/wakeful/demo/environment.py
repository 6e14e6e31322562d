"""Runs a service and a sample CRM on a temporary database."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import httpx

from wakeful.analysis.analyzer import Analyzer
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.demo.crm import create_sample_crm
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.settings.secrets import generate_webhook_secret
from wakeful_models.core.records import Turn


@contextmanager
def run_demo_service(
    analyzer: Analyzer, idle_seconds: float, on_event: Callable[[dict[str, Any]], None]
) -> Iterator[tuple[Service, httpx.Client]]:
    token, secret = secrets.token_urlsafe(), generate_webhook_secret()
    with ExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory())
        crm_url = stack.enter_context(serve_in_background(create_sample_crm(secret, on_event)))
        values = {
            "database_url": f"sqlite:///{directory}/demo.db",
            "idle_seconds": idle_seconds,
            "crm": {"url": crm_url, "secret": secret},
        }
        service = Service(Settings.model_validate(values), analyzer)
        client = httpx.Client(
            base_url=stack.enter_context(serve_in_background(create_app(service, token))),
            headers={"Authorization": f"Bearer {token}"},
            timeout=30,
            trust_env=False,
        )
        yield service, stack.enter_context(client)


def post_turn(client: httpx.Client, conversation_id: str, turn_index: int, turn: Turn) -> None:
    body = {
        "conversation_id": conversation_id,
        "id": turn_index,
        "role": turn.role,
        "text": turn.text,
    }
    client.post("/v1/turns", json=body).raise_for_status()
