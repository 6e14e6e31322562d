"""The composition root: constructs the store, intake, analysis, scheduler and delivery."""

import os
import time
from collections.abc import Callable

from wakeful.access.audit import ReadAuditor
from wakeful.access.oidc import OidcClient
from wakeful.access.passwords import PasswordVerifier
from wakeful.alerts.publisher import AlertPublisher
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.live import LiveAnalysis
from wakeful.delivery.worker import DeliveryWorker
from wakeful.intake.group_commit import GroupCommit
from wakeful.runtime.dispatcher import Dispatcher
from wakeful.runtime.metrics import Metrics
from wakeful.scheduler import Scheduler
from wakeful.settings.root import Settings
from wakeful.store.database import Database
from wakeful.store.locks import AdvisoryLocks

# Above 4 threads, the GIL limits throughput.
_ANALYSIS_THREAD_COUNT = min(4, max(2, os.process_cpu_count() or 2))
_DEFERRED_THREAD_COUNT = 2


class Service:
    def __init__(
        self,
        settings: Settings,
        analyzer: Analyzer | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings, self.clock = settings, clock
        self.database = Database(settings.database_url.get_secret_value())
        self.analyzer = analyzer or Analyzer(settings)
        self.metrics = Metrics()
        self.delivery = DeliveryWorker(self.database, settings, self.metrics, clock)
        publisher = AlertPublisher(self.delivery, settings)
        self.analysis = LiveAnalysis(
            self.database, self.analyzer, publisher, self.metrics, clock, self.wake_analysis
        )
        self.passwords = PasswordVerifier(clock)
        self.oidc = OidcClient(settings.oidc, settings.base_url) if settings.oidc else None
        self.reads = ReadAuditor(self.database, clock)
        self.intake = GroupCommit(
            self.database, settings.idle_seconds, self.metrics, clock, self.wake_analysis
        )
        self._dispatchers = [
            Dispatcher(
                "Analysis",
                self.analysis.find_fast_jobs,
                _ANALYSIS_THREAD_COUNT,
                AdvisoryLocks(self.database, "Analysis"),
                self.analysis.time_sharing,
            ),
            Dispatcher(
                "Deferred analysis",
                self.analysis.find_deferred_jobs,
                _DEFERRED_THREAD_COUNT,
                AdvisoryLocks(self.database, "Analysis"),
            ),
        ]
        self.scheduler = Scheduler(self.database, settings, publisher, clock, self.wake_analysis)

    def wake_analysis(self, is_deferred: bool = False) -> None:
        self._dispatchers[is_deferred].wake()

    def start(self) -> None:
        self.scheduler.start()
        for dispatcher in self._dispatchers:
            dispatcher.start()
        self.delivery.start()

    def stop(self) -> None:
        self.scheduler.stop()
        for dispatcher in self._dispatchers:
            dispatcher.stop()
        self.delivery.stop()
        self.database.close()
