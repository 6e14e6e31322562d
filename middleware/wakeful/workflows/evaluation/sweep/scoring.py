"""Reads optional risk labels, and scores each conversation once per system."""

from dataclasses import dataclass

import numpy as np

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import AnalyzedConversation
from wakeful.analysis.files import analyze_all
from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation, RiskLevel
from wakeful_models.risk.session import Evidence
from wakeful_models.transcripts.labels import Labelled, parse_risk_label
from wakeful_models.transcripts.source import Source, read_conversations


@dataclass(frozen=True, slots=True)
class ScoredSession:
    level: RiskLevel
    score: float
    has_safeguarding: bool
    peak: Evidence | None
    """The highest-scoring words, also below the threshold."""


@dataclass(frozen=True)
class System:
    """One bundle with its settings, and its result for each conversation."""

    name: str
    bundle: str
    threshold: float
    sessions: list[ScoredSession]

    @property
    def scores(self) -> Floats:
        """An imminent session counts as 1, since it alerts at every threshold."""
        return np.array([1 if s.level == RiskLevel.IMMINENT else s.score for s in self.sessions])

    @property
    def is_alerted(self) -> Mask:
        return self.scores >= self.threshold


def read_optional_labels(source: Source) -> Labelled[RiskLevel | None]:
    """Return every conversation, with None where `labels.risk` is absent."""
    records = read_conversations(source)
    if not records:
        raise WakefulError(f"{source}: empty, with no conversation in it. Check the export.")
    values = ((record, (conversation.labels or {}).get("risk")) for record, conversation in records)
    return Labelled(
        [conversation for _, conversation in records],
        [None if value in (None, "") else parse_risk_label(r, value) for r, value in values],
    )


def score_system(name: str, analyzer: Analyzer, conversations: list[Conversation]) -> System:
    sessions = list(map(_summarize_session, analyze_all(analyzer, conversations)))
    return System(name, analyzer.bundle.version, analyzer.turn_pipeline.rule.threshold, sessions)


def _summarize_session(analyzed: AnalyzedConversation) -> ScoredSession:
    result = analyzed.result
    peak = analyzed.assessment.risk.peak
    return ScoredSession(result.risk.level, result.risk.score, bool(result.safeguarding), peak)
