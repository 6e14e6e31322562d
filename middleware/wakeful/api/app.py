"""Builds the ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPBearer

from wakeful.api.authentication import AuthMiddleware
from wakeful.api.body_limit import BodySizeLimit
from wakeful.api.conversations import create_conversation_router
from wakeful.api.dead_letters import create_dead_letter_router
from wakeful.api.errors import (
    Problem,
    RedactedErrorMiddleware,
    handle_validation_error,
    handle_wakeful_error,
)
from wakeful.api.health import create_health_router
from wakeful.api.history import create_history_router
from wakeful.api.listeners.routes import create_listener_router
from wakeful.api.metrics import create_metrics_router
from wakeful.api.rasa import create_rasa_router
from wakeful.api.replies import create_reply_router
from wakeful.api.risk_record import create_record_router
from wakeful.api.staff import create_staff_router
from wakeful.console.app import create_console_app
from wakeful.service import Service
from wakeful_models.core.errors import WakefulError


def create_app(service: Service, token: str) -> FastAPI:
    """Return the application. Its lifespan starts and stops `service`."""

    @asynccontextmanager
    async def run_lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()
        try:
            yield
        finally:
            service.stop()

    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="Wakeful",
        version=version("wakeful"),
        docs_url=None,
        redoc_url=None,
        lifespan=run_lifespan,
    )
    error_responses: dict[int | str, dict[str, Any]] = {
        status: {"model": Problem} for status in (400, 401, 403, 404, 413, 422, 429, 503)
    }
    # AuthMiddleware checks the token. This only declares it in the OpenAPI document.
    bearer = Depends(HTTPBearer(auto_error=False))
    routers = (
        create_conversation_router(service),
        create_reply_router(service),
        create_staff_router(service),
        create_rasa_router(service),
        create_history_router(service),
        create_record_router(service),
        create_dead_letter_router(service),
        create_metrics_router(service),
    )
    for router in routers:
        app.include_router(router, prefix="/v1", dependencies=[bearer], responses=error_responses)
    app.include_router(create_listener_router(service))
    app.include_router(create_health_router(service))
    app.mount("/console", create_console_app(service))
    app.add_api_route("/", lambda: RedirectResponse("/console/"), include_in_schema=False)
    app.exception_handler(RequestValidationError)(handle_validation_error)
    app.exception_handler(WakefulError)(handle_wakeful_error)
    # The middleware added last runs first.
    app.add_middleware(BodySizeLimit)
    app.add_middleware(AuthMiddleware, token, service)
    app.add_middleware(RedactedErrorMiddleware)
    return app
