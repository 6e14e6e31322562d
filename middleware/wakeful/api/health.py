"""The health route. It needs no token, so it returns no seeker data."""

from contextlib import suppress
from functools import lru_cache

from fastapi import APIRouter, Response
from pydantic import BaseModel

from wakeful.delivery.scheduled_alerts import are_test_alerts_current
from wakeful.intake.chatwoot_polling import is_polling_current
from wakeful.service import Service
from wakeful.store.database import Database, StoreError
from wakeful.store.heartbeats import get_last_heartbeat
from wakeful.store.removal import is_removal_pending


class Health(BaseModel):
    models: bool
    store: bool
    scheduler: bool
    last_sweep_age_seconds: float | None
    # These never cause a 503, after which a proxy would stop passing seekers' messages.
    chatwoot_polling: bool | None = None
    test_alerts: bool | None = None
    removal_pending: bool | None = None


def create_health_router(service: Service) -> APIRouter:
    router = APIRouter()

    # At most one probe a second, or anyone could keep the encoder busy.
    @lru_cache(maxsize=1)
    def probe_models(second: int) -> bool:
        return service.analyzer.run_health_probe()

    @router.get("/healthz", responses={503: {"model": Health}})
    def get_health(response: Response) -> Health:
        """200 when the models, the store and the scheduler all work."""
        health = Health(
            models=probe_models(int(service.clock())),
            store=_probe_store(service.database),
            scheduler=service.scheduler.is_on_time,
            last_sweep_age_seconds=service.scheduler.last_sweep_age_seconds,
        )
        with suppress(StoreError):
            _add_background_status(health, service)
        if not (health.models and health.store and health.scheduler):
            response.status_code = 503
        return health

    return router


def _add_background_status(health: Health, service: Service) -> None:
    if not health.store:
        return
    with service.database.read() as connection:
        if service.settings.listeners.chatwoot:
            health.chatwoot_polling = is_polling_current(connection, service.clock())
        health.test_alerts = are_test_alerts_current(connection, service.settings, service.clock())
        health.removal_pending = is_removal_pending(connection)


def _probe_store(database: Database) -> bool:
    try:
        with database.read() as connection:
            get_last_heartbeat(connection, "check")
    except StoreError:
        return False
    return not database.last_write_failed
