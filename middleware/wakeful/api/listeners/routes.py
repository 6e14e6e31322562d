"""The listeners' routes. Each verifies its desk's signature instead of an API token."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from fastapi import APIRouter, FastAPI

from wakeful.api.listeners.chatwoot import ChatwootListener
from wakeful.intake.chatwoot import ChatwootIntake
from wakeful.intake.chatwoot_polling import ChatwootPoller
from wakeful.intake.listener import ListenerIntake
from wakeful.service import Service
from wakeful.settings.listeners import ChatwootListenerSettings, TwilioListenerSettings


def create_listener_router(service: Service) -> APIRouter:
    intake = ListenerIntake(service.database, service.intake, service.clock, service.wake_analysis)
    router, settings = APIRouter(prefix="/listeners"), service.settings.listeners
    if settings.chatwoot:
        router.include_router(_create_chatwoot_router(settings.chatwoot, service, intake))
    if settings.twilio:
        router.include_router(_create_twilio_router(settings.twilio, service, intake))
    return router


def _create_chatwoot_router(
    settings: ChatwootListenerSettings, service: Service, intake: ListenerIntake
) -> APIRouter:
    chatwoot = ChatwootIntake(settings, intake)
    listener = ChatwootListener(chatwoot)

    @asynccontextmanager
    async def run_poller(_: FastAPI) -> AsyncIterator[None]:
        with closing(ChatwootPoller(chatwoot, service.settings.idle_seconds)) as poller:
            task = asyncio.create_task(poller.poll_forever())
            try:
                yield
            finally:
                task.cancel()
                with suppress(asyncio.CancelledError):
                    await task

    router = APIRouter(lifespan=run_poller)
    path = "/chatwoot/{url_secret}" if settings.url_secret else "/chatwoot"
    router.post(path, status_code=204, include_in_schema=False)(listener.handle_webhook)
    return router


def _create_twilio_router(
    settings: TwilioListenerSettings, service: Service, intake: ListenerIntake
) -> APIRouter:
    # Imported lazily, so that the twilio package loads only when configured.
    from wakeful.api.listeners.twilio import TwilioListener, get_webhook_url

    listener = TwilioListener(settings, get_webhook_url(service.settings), intake)

    @asynccontextmanager
    async def close_on_shutdown(_: FastAPI) -> AsyncIterator[None]:
        with closing(listener):
            yield

    router = APIRouter(lifespan=close_on_shutdown)
    router.post("/twilio", include_in_schema=False)(listener.handle_webhook)
    return router
