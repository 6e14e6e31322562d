"""Reads the conversations in one pass and builds the report's page."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.report.answers import AnswerReader
from wakeful.report.compose import compose_page
from wakeful.report.data import ReportData
from wakeful.report.file_records import FileRecords, RecordProgress
from wakeful.report.logo import read_logo_url
from wakeful.report.omissions import Omissions
from wakeful.report.page import Page
from wakeful.report.scope import Scope
from wakeful.report.stored_records import StoredRecords
from wakeful.report.workbook import render_workbook
from wakeful.settings.root import Settings
from wakeful.store.database import Database
from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.source import Source


@dataclass(frozen=True)
class StoreSource:
    database: Database
    labels: Path | None = None
    name: str = "the service's store"


@dataclass(frozen=True)
class ResultsSource:
    """The JSON Lines output of `wakeful analyze`. No model is loaded for it."""

    name: str
    labels: Path | None = None


class Report:
    def __init__(
        self, settings: Settings, source: Source | StoreSource | ResultsSource, scope: Scope
    ) -> None:
        self._logo_url = read_logo_url(settings.report.logo) if settings.report.logo else None
        self._zone = settings.transcripts.time_zone or UTC
        analyzer = None if isinstance(source, ResultsSource) else Analyzer(settings)
        is_store = isinstance(source, StoreSource)
        self._data = ReportData(analyzer, settings.report, scope, self._zone, is_store)
        self._layout, self._source = settings.transcripts, source
        self.omissions, self.record_count = Omissions(), 0
        self._reader = AnswerReader(settings.report.by, self.omissions)

    def collect(self, on_progress: Callable[[int, float | None], None] = lambda *_: None) -> None:
        """Read every record, calling `on_progress` with the record count and the fraction read."""
        scope, sections = self._data.scope, self._data.settings.sections
        start = scope.get_timestamp_range(self._zone)[0] if scope.first else -math.inf
        if scope.previous_dates and (not sections or "previous" in sections):
            scope = replace(scope, first=scope.previous_dates[0])
        for count, (record, fraction) in enumerate(self._read_records(scope), 1):
            if (record.opened_at or 0) < start:
                self._data.previous.add(record)
            else:
                self._data.add(record)
                self.record_count += 1
            on_progress(count, fraction)
        if not self.record_count:
            raise WakefulError("\n".join(self.omissions.problems) or self._explain_empty())
        self._reader.record_missing_columns()

    def build_page(self) -> Page:
        # The directory is omitted: readers of the report must not see server paths.
        page = compose_page(self._data, self.omissions, Path(self._source.name).name)
        return replace(page, logo_url=self._logo_url, workbook=render_workbook(page))

    def _read_records(self, scope: Scope) -> Iterator[RecordProgress]:
        analyzer, source = self._data.loaded_analyzer, self._source
        timestamp_range = scope.get_timestamp_range(self._zone)
        files = FileRecords(timestamp_range if scope.dates else None, self._reader, self.omissions)
        if isinstance(source, ResultsSource):
            return files.read_results(Path(source.name), source.labels, self._layout)
        assert analyzer
        if isinstance(source, Source):
            return files.read_transcripts(analyzer, source)
        stored = StoredRecords(source.database, analyzer, self.omissions)
        return stored.read(timestamp_range, self._reader, source.labels, self._layout)

    def _explain_empty(self) -> str:
        location = "The store" if isinstance(self._source, StoreSource) else self._source.name
        if self.omissions.undated:
            return f"{location}: its conversations have no times. Leave out --from and --to."
        if dates := self._data.scope.dates:
            return f"{location}: there is no closed conversation {dates}. Choose other dates."
        return f"{location}: empty, with no closed conversation in it. Check the path."
