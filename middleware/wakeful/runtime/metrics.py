"""Per-process Prometheus metrics. No label contains seeker data."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_DELAY_BUCKETS_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.turns_stored = Counter(
            "wakeful_turns_stored", "New turns committed.", registry=registry
        )
        self.analysis_delay = Histogram(
            "wakeful_analysis_delay_seconds",
            "From receiving a turn to committing its analysis.",
            buckets=_DELAY_BUCKETS_SECONDS,
            registry=registry,
        )
        self.analysis_failures = Counter(
            "wakeful_analysis_failures",
            "Session updates that failed and will be retried.",
            registry=registry,
        )
        self.deliveries = Counter(
            "wakeful_deliveries",
            "Attempts to deliver an event: delivered, failed, or dead.",
            ("destination", "outcome"),
            registry=registry,
        )
