"""Runs every model on a session's turns, one turn at a time."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from wakeful_models.core.errors import call_or_log_error, format_redacted_exception
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoded, Encoder
from wakeful_models.heads.linear import Features
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.pipeline.predictors import PREDICTOR_TYPES
from wakeful_models.pipeline.risk_scorer import RiskScorer
from wakeful_models.risk.session import RiskRule
from wakeful_models.text.folding import is_blank
from wakeful_models.text.language import identify_language
from wakeful_models.text.phrases import PhraseMatcher

logger = logging.getLogger(__name__)

_NO_MODEL = Unavailable("The bundle has no model for it. See `wakeful train`.")
_FAILED = Unavailable("The model failed. See the log.")


class TurnPipeline:
    def __init__(
        self, bundle: Bundle, phrases: Path | None = None, rule: RiskRule | None = None
    ) -> None:
        self.bundle = bundle
        self.matcher = PhraseMatcher(phrases)
        self.encoder = Encoder(bundle.encoder)
        self.rule = rule or RiskRule()
        self.risk_scorer = RiskScorer(bundle, self.encoder, self.matcher, self.rule)
        identify_language("loaded now, so that the first turn does not wait")

    def encode(self, texts: Sequence[str], threads: int = 1) -> list[Encoded | None]:
        """Encode `texts`. A text on which the encoder raises yields None; others are unaffected."""
        try:
            return list(self.encoder.encode(texts, threads))
        except Exception as error:
            if len(texts) > 1:
                return [self.encode([text])[0] for text in texts]
            logger.error("The encoder failed on a turn: %s", format_redacted_exception(error))
            return [None]

    def process_turn(self, assessment: Assessment, turn: EncodedTurn) -> bool:
        """Update `assessment` in place with `turn`.

        Return False if the phrase matcher or a model raised, or `turn.encoded` is None; the caller
        must then schedule a retry.
        """
        features = call_or_log_error(lambda: self._update_tags_and_predictors(assessment, turn))
        is_readable = _is_readable(turn)
        succeeded = self.risk_scorer.score_turn(assessment, turn, features)
        succeeded &= turn.encoded is not None and (features is not None or not is_readable)
        if turn.role == Role.SEEKER:
            is_fully_assessed = succeeded and is_readable and turn.encoded and turn.encoded.complete
            assessment.unassessed_count += not is_fully_assessed
            assessment.seeker_turn_count += 1
            assessment.seeker_replied |= assessment.awaiting_seeker
            assessment.awaiting_seeker = False
        else:
            assessment.awaiting_seeker |= turn.role == Role.COUNSELOR
        assessment.turn_count += 1
        return succeeded

    def _update_tags_and_predictors(
        self, assessment: Assessment, turn: EncodedTurn
    ) -> Features | None:
        if turn.encoded is None or not _is_readable(turn):
            return None
        features = Features.from_encoded(turn.text, turn.encoded)
        if turn.role == Role.SEEKER:
            assessment.tags.add(self.bundle.tags.head.compute_logits(features), features.spans)
            if language := identify_language(turn.text):
                assessment.language_chars[language] += len(turn.text)
        # A predictor's exception must not affect the risk findings.
        call_or_log_error(lambda: self._update_predictors(assessment, turn, features))
        return features

    def _update_predictors(
        self, assessment: Assessment, turn: EncodedTurn, features: Features
    ) -> None:
        for name, predictor in self.bundle.predictors.items():
            state = getattr(assessment, name, None)
            predictor.update_state(state, turn, features, self.matcher.segmenter)

    def predict(
        self, assessment: Assessment, turns: Sequence[EncodedTurn], language: str | None
    ) -> dict[str, BaseModel | Unavailable]:
        """Return each registered predictor's result. `turns` is empty for an open session."""
        context = SessionContext(self.matcher.segmenter, turns, language)
        results: dict[str, BaseModel | Unavailable] = dict.fromkeys(PREDICTOR_TYPES, _NO_MODEL)
        for name, predictor in self.bundle.predictors.items():
            state = getattr(assessment, name, None)
            results[name] = call_or_log_error(partial(predictor.predict, state, context)) or _FAILED
        return results


def _is_readable(turn: EncodedTurn) -> bool:
    return bool(turn.encoded and turn.encoded.spans) and not is_blank(turn.text)
