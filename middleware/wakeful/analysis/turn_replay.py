"""Applies a session's stored turns to an assessment, incrementally or from the start."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.safeguarding import rearm_safeguarding
from wakeful.analysis.session_state import SessionAnalysisState
from wakeful.schemas.result import StoredOverride
from wakeful.store.queue import TurnScore
from wakeful.store.records import PriorSessionRecord, TurnRecord
from wakeful_models.core.preemption import allow_preemption
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.pipeline.assessment import Assessment


@dataclass
class TurnReplay:
    analyzer: Analyzer
    turns: Mapping[int, EncodedTurn]
    """By row ID."""
    prior_sessions: Sequence[PriorSessionRecord]
    override: StoredOverride | None
    overridden_turn_count: int = 0
    scores: dict[int, TurnScore] = field(default_factory=dict)
    """By row ID, from the first application of each turn, or a later one that scored higher."""
    has_failed: bool = False

    def apply_turns(self, assessment: Assessment, rows: Iterable[TurnRecord]) -> None:
        for row in rows:
            allow_preemption()
            turn = self.turns[row.id]
            with rearm_safeguarding(assessment.risk, self.overridden_turn_count):
                self.has_failed |= not self.analyzer.process_turn(
                    assessment, turn, row.unread_count
                )
            risk_score = assessment.risk.turn_score if turn.role == Role.SEEKER else None
            earlier = self.scores.get(row.id)
            if earlier is None or (risk_score or 0) > (earlier.risk_score or 0):
                self.scores[row.id] = TurnScore(risk_score, assessment.risk.level)

    def build_assessment(self, rows: Sequence[TurnRecord]) -> Assessment:
        """Return a new assessment of `rows`, in the given order."""
        assessment = Assessment()
        if self.prior_sessions:
            previous = SessionAnalysisState.from_json(self.prior_sessions[0].progress)
            assessment.risk.inherit_context(previous.assessment.risk)
        # An override applies only to the turns with a row ID up to `last_seen`.
        last_seen = self.overridden_turn_count = 0
        if self.override:
            last_seen, dismissed = self.override.last_seen, self.override.dismissed_through
            self.apply_turns(assessment, (row for row in rows if row.id <= dismissed))
            assessment.risk.safeguarding = []
            self.apply_turns(assessment, (row for row in rows if dismissed < row.id <= last_seen))
            assessment.risk.apply_override(self.override.level)
            self.overridden_turn_count = assessment.turn_count
        self.apply_turns(assessment, (row for row in rows if row.id > last_seen))
        return assessment
