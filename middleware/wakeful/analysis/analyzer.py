"""Combines the models and the policies into results, under the configured settings."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextvars import ContextVar
from typing import Any

from wakeful.analysis.tag_names import apply_tag_settings
from wakeful.schemas.incoming_turn import MAX_TEXT_CHARS
from wakeful.schemas.result import Language, Result, Risk, SessionFacts
from wakeful.settings.root import Settings
from wakeful_models.core.errors import call_or_log_error
from wakeful_models.core.records import RiskLevel, Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.encoder.spec import PROBE_TEXT
from wakeful_models.heads.predictor import Unavailable
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.pipeline.bundle import LONG_CONTEXT_DIRECTORY, Bundle
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.risk.session import RiskRule
from wakeful_models.text.language import LANGUAGES
from wakeful_models.text.packs import Group
from wakeful_models.text.phrases import Hit
from wakeful_policies.alerts import get_follow_up_reasons
from wakeful_policies.departure import Departure, DepartureRule, classify_departure
from wakeful_policies.tags import TagRule, suggest_tags

# One short message misidentified as Frisian must not mark a Dutch session as unvalidated.
_UNVALIDATED_SHARE = 0.25
ANALYSIS_SETTINGS = {"models", "phrases", "risk", "tags", "departure"}
"""The settings that affect a result. Only these are sent to other processes."""
encoder_wrapper = ContextVar[Callable[[Encoder], Encoder]]("encoder_wrapper")
"""Wraps the encoder of each Analyzer that is created while it is set. See `cache.use_cache`."""


class Analyzer:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.bundle = apply_tag_settings(Bundle.load(settings.models), settings.tags)
        self.turn_pipeline = TurnPipeline(
            self.bundle, settings.phrases, RiskRule(settings.risk.threshold)
        )
        if wrap_encoder := encoder_wrapper.get(None):
            self.turn_pipeline.encoder = wrap_encoder(self.turn_pipeline.encoder)
        self._tag_rule = TagRule(
            **dict(settings.tags), fallback_threshold=self.bundle.tags.metadata.fallback_threshold
        )
        self._departure_rule = DepartureRule(settings.departure.response_seconds)
        self._use_ending_model = settings.departure.use_model
        self.ensemble = None
        if (directory := self.bundle.directories["tags"] / LONG_CONTEXT_DIRECTORY).is_dir():
            from wakeful_models.tags.long_context import LongContextTags

            self.ensemble = LongContextTags(directory)

    def run_health_probe(self) -> bool:
        probe = EncodedTurn(
            None, Role.SEEKER, PROBE_TEXT, None, *self.turn_pipeline.encode([PROBE_TEXT])
        )
        return self.turn_pipeline.process_turn(Assessment(), probe)

    def process_turn(self, assessment: Assessment, turn: EncodedTurn, unread_count: int) -> bool:
        """As `TurnPipeline.process_turn`. A seeker turn with unread parts counts as unassessed."""
        unassessed_count = assessment.unassessed_count
        has_succeeded = self.turn_pipeline.process_turn(assessment, turn)
        if unread_count and turn.role == Role.SEEKER:
            assessment.unassessed_count = unassessed_count + 1
        return has_succeeded

    def classify_departure(self, turns: Sequence[EncodedTurn]) -> Departure:
        return classify_departure(turns, self.find_endings, self._departure_rule)

    def find_endings(self, turn: EncodedTurn, groups: Collection[Group]) -> list[Hit]:
        hits = self.turn_pipeline.matcher.find_hits(turn.text, groups)
        if hits or turn.encoded is None or not self._use_ending_model:
            return hits
        return self.bundle.endings.find_hits(turn.text, turn.encoded, groups)

    def build_result(
        self,
        facts: SessionFacts,
        assessment: Assessment,
        departure: Departure | None,
        turns: Sequence[EncodedTurn] = (),
    ) -> Result:
        """Build the result. `turns` is required only for a closed session."""
        risk, model = assessment.risk, self.bundle.tags
        min_level = RiskLevel.NOT_ASSESSED if assessment.unassessed_count else RiskLevel.NO_SIGNAL
        scores, is_closed = (
            model.compute_scores(assessment.tags, risk.priority),
            departure is not None,
        )
        thresholds, ensemble = model.thresholds, self.ensemble
        if (
            ensemble
            and turns
            and (
                ensemble_scores := call_or_log_error(
                    lambda: ensemble.compute_scores(turns, risk.priority)
                )
            )
        ):
            scores, thresholds = scores | ensemble_scores, thresholds | ensemble.metadata.thresholds
        language = _summarize_language(assessment.language_chars)
        predictions = self.turn_pipeline.predict(assessment, turns, language.code)
        unavailable = {
            name: prediction.reason
            for name in Result.model_fields
            if isinstance(prediction := predictions.get(name), Unavailable)
        }
        predicted: dict[str, Any] = predictions | dict.fromkeys(unavailable)
        follow_up = get_follow_up_reasons(assessment, departure)
        if any(map(is_too_long, turns)):
            follow_up.append(RiskLevel.NOT_ASSESSED)
        return Result(
            **dict(facts),
            **predicted,
            unavailable=unavailable,
            status="closed" if is_closed else "open",
            analyzed_count=assessment.turn_count,
            unassessed_count=assessment.unassessed_count,
            risk=Risk(
                level=risk.level.at_least(min_level),
                score=round(risk.score, 4),
                evidence=risk.evidence if risk.level.at_risk else [],
            ),
            priority=risk.priority,
            safeguarding=risk.safeguarding,
            tags=suggest_tags(scores, thresholds, assessment, is_closed, self._tag_rule),
            language=language,
            departure=departure,
            follow_up=follow_up,
            bundle=self.bundle.version,
        )


def is_too_long(turn: EncodedTurn) -> bool:
    """Return True if `turn` is a seeker's, and part of its text was not assessed for its length."""
    is_truncated = turn.encoded is not None and not turn.encoded.complete
    return turn.role == Role.SEEKER and (is_truncated or len(turn.text) >= MAX_TEXT_CHARS)


def _summarize_language(char_counts: Counter[str]) -> Language:
    if not char_counts:
        return Language(code=None, status="unknown")
    unsupported = Counter(
        {code: count for code, count in char_counts.items() if code not in LANGUAGES}
    )
    if unsupported.total() >= _UNVALIDATED_SHARE * char_counts.total():
        return Language(code=unsupported.most_common(1)[0][0], status="unvalidated")
    return Language(code=(char_counts - unsupported).most_common(1)[0][0], status="supported")
