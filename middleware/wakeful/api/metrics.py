"""The Prometheus route: this process's counters, and gauges read from the shared store."""

from collections.abc import Iterator
from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from wakeful.service import Service
from wakeful.store import outbox
from wakeful.store.console_queries import get_analysis_backlog
from wakeful.store.database import StoreError
from wakeful.store.gauges import read_store_gauges

_DESCRIPTIONS = {
    "open_sessions": "Sessions in the queue.",
    "unacknowledged_alerts": "Alerts that nobody has acknowledged.",
    "dead_letters": "Events that are no longer retried.",
}


class _StateCollector(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[GaugeMetricFamily]:
        store_gauges = []
        # The remaining gauges must still be reported when the store is unavailable.
        with suppress(StoreError):
            store_gauges = list(self._collect_store_gauges())
        yield from store_gauges
        is_store_up = bool(store_gauges) and not self._service.database.last_write_failed
        yield _build_gauge(
            "store_up", "1 if the store can be read and the last write worked.", is_store_up
        )
        if (age := self._service.scheduler.last_sweep_age_seconds) is not None:
            yield _build_gauge(
                "sweep_age_seconds", "Time since this process's last successful sweep.", age
            )

    def _collect_store_gauges(self) -> Iterator[GaugeMetricFamily]:
        now = self._service.clock()
        with self._service.database.read() as connection:
            for name, count in read_store_gauges(connection)._asdict().items():
                yield _build_gauge(name, _DESCRIPTIONS[name], count)
            count, oldest_due_at = get_analysis_backlog(connection, now)
            pending_counts = outbox.count_pending_events(connection)
        yield _build_gauge("backlog_sessions", "Sessions that wait for analysis.", count)
        yield _build_gauge(
            "backlog_age_seconds", "The longest of those waits.", now - (oldest_due_at or now)
        )
        family = GaugeMetricFamily(
            "wakeful_waiting_events", "Events not yet delivered.", labels=["destination"]
        )
        for name in {*self._service.settings.crm.all_destinations, *pending_counts}:
            family.add_metric([name], pending_counts.get(name, 0))
        yield family


def _build_gauge(name: str, description: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"wakeful_{name}", description, value)


def create_metrics_router(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get(
        "/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}}
    )
    def get_metrics() -> PlainTextResponse:
        """In Prometheus's text format."""
        process_metrics, state_metrics = (
            generate_latest(service.metrics.registry),
            generate_latest(_StateCollector(service)),
        )
        return PlainTextResponse(process_metrics + state_metrics)

    return router
