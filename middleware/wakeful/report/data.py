"""The data retained for a report: totals, and bounded samples for the expensive sections."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from functools import cached_property

from wakeful.analysis.analyzer import Analyzer
from wakeful.report.records import Record
from wakeful.report.sample import HashSample
from wakeful.report.scope import Scope
from wakeful.report.suppression import SuppressionPolicy
from wakeful.report.timeline import Timeline
from wakeful.report.totals import ALL, Counts, Group, Totals
from wakeful.settings.report import ReportSettings
from wakeful_policies.agreement import ReviewedSession

_SAMPLE_SIZE = 1_000
_MAX_BLIND_REVIEWS = 5_000
_GROUPS_PER_BIN = 3
# Longer conversations count in every total, but are excluded from the samples.
_MAX_TURNS, _MAX_CHARS = 500, 100_000


class ReportData:
    def __init__(
        self,
        analyzer: Analyzer | None,
        settings: ReportSettings,
        scope: Scope,
        zone: tzinfo,
        from_store: bool = False,
    ) -> None:
        """`analyzer` is None for a report from results, which have no text."""
        self.loaded_analyzer, self.settings, self.scope = analyzer, settings, scope
        self.zone, self.from_store = zone, from_store
        self.totals = Totals(zone, scope.min_group_size)
        self.previous = Totals(zone, scope.min_group_size)
        # One conversation per person, so that one frequent seeker's words cannot appear common.
        self.sample = HashSample[Record](_SAMPLE_SIZE)
        self.with_outcomes = HashSample[Record](_SAMPLE_SIZE)
        self.blind_reviews = HashSample[ReviewedSession](_MAX_BLIND_REVIEWS)

    @property
    def analyzer(self) -> Analyzer:
        assert self.loaded_analyzer, "The sections that read text require an analyzer."
        return self.loaded_analyzer

    def can_plot(self, predictor: str) -> bool:
        """Return False for a starter model, unless `starter_plots` is set."""
        model = self.analyzer.bundle.predictors.get(predictor)
        return self.settings.starter_plots or not (
            model and getattr(model.metadata, "starter", False)
        )

    def add(self, record: Record) -> None:
        self.totals.add(record)
        if record.blind_review:
            self.blind_reviews.add(record.result.session_id, record.blind_review)
        char_count = sum(turn.char_count for turn in record.outline)
        if 0 < len(record.outline) <= _MAX_TURNS and char_count <= _MAX_CHARS:
            record = replace(record, outline=())
            self.sample.add(record.person, record)
            if "improved" in record.answers.choices:
                self.with_outcomes.add(record.person, record)

    @cached_property
    def policy(self) -> SuppressionPolicy:
        return SuppressionPolicy(self.scope.min_group_size)

    @cached_property
    def counts(self) -> Counts:
        return self.totals.overall.counts

    @cached_property
    def timeline(self) -> Timeline | None:
        return self.build_timeline(self.counts[ALL])

    def build_timeline(self, count: int) -> Timeline | None:
        """Build a timeline for an event seen `count` times, with bins wide enough to avoid
        suppression.
        """
        min_bin_count = _GROUPS_PER_BIN * self.policy.min_size * self.counts[ALL] / max(1, count)
        return Timeline.from_group(self.totals.overall, min_bin_count)

    def iter_groups(self) -> Iterator[tuple[str, str, Group]]:
        for kind in self.totals.groups:
            yield from ((kind, *pair) for pair in self.totals.get_named_groups(kind).items())
