"""Updates a session's risk from one turn, with the detector, the risk head and the packs."""

import logging
from dataclasses import replace

from wakeful_models.core.errors import WakefulError, call_or_log_error
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.heads.linear import Features
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.risk.detector import Detector
from wakeful_models.risk.scoring import (
    DENIAL_THRESHOLD,
    apply_adjustment,
    apply_question_prior,
    combine_findings,
    remove_vetoed_hits,
)
from wakeful_models.risk.session import IndexedTurn, RiskRule
from wakeful_models.risk.signals import (
    PHRASE_SCORE,
    RISK_GROUPS,
    Finding,
    Findings,
    Signal,
    merge_phrase_hits,
)
from wakeful_models.text.cleaning import CleanText, clean_text
from wakeful_models.text.packs import ALERTING_GROUPS, Group
from wakeful_models.text.phrases import Hit, PhraseMatcher

logger = logging.getLogger(__name__)

_FRAGMENT_CHARS = 60
_SELF_CONTAINED_THRESHOLD = 0.5
_NO_FINDINGS = {Signal.RISK: Finding(0, 0, 0)}


class RiskScorer:
    def __init__(
        self, bundle: Bundle, encoder: Encoder, matcher: PhraseMatcher, rule: RiskRule
    ) -> None:
        self._model, self._matcher, self._rule = bundle.risk, matcher, rule
        self.uses_standalone_head = bundle.has_standalone_risk_head
        self.detector: Detector | None = None
        try:
            self.detector = Detector(bundle.detector, encoder)
        except WakefulError as error:
            if not bundle.is_prepared_without_detector:
                raise
            logger.error(
                "This bundle was prepared without the detector, so risk is scored by its less "
                "accurate linear head. Run `wakeful prepare` again on a machine with a network. %s",
                error,
            )

    def score_turn(
        self, assessment: Assessment, turn: EncodedTurn, features: Features | None
    ) -> bool:
        """Update `assessment.risk`. Return False if the phrase matcher or a model raised.

        Each is called separately, so that the others can still raise an alert.
        """
        context, is_seeker = assessment.risk.context, turn.role == Role.SEEKER
        clean = clean_text(turn.text, context.counselor_texts if is_seeker else ())
        if not clean.text.strip():
            # `features` describe the removed text, such as a quotation of the counselor.
            features = None
        hits = call_or_log_error(lambda: self._match_phrases(assessment, turn.role, clean))
        linear = call_or_log_error(lambda: self._model.find_signals(features) if features else {})
        succeeded = hits is not None and linear is not None
        hits, linear = hits or [], linear or {}
        mentions_risk = any(hit.group == Group.TRIAGE for hit in hits)
        if is_seeker:
            if not assessment.seeker_turn_count:
                assessment.risk.triaged = mentions_risk
            detected = call_or_log_error(lambda: self._detect(assessment, clean, features, linear))
            succeeded &= detected is not None
            self._add_seeker_turn(assessment, turn, clean, hits, linear, detected or {})
        else:
            context.record_question(merge_phrase_hits(linear, hits), turn.text, mentions_risk)
        context.record_turn(turn.role, clean.text)
        return succeeded

    def _add_seeker_turn(
        self,
        assessment: Assessment,
        turn: EncodedTurn,
        clean: CleanText,
        hits: list[Hit],
        linear: Findings,
        detected: Findings,
    ) -> None:
        risk = assessment.risk
        merged = merge_phrase_hits(linear or _NO_FINDINGS, hits)
        findings = risk.context.resolve_answer(merged, clean.text)
        if detected:
            hits = remove_vetoed_hits(hits, detected, turn.text)
            if linear and self.uses_standalone_head:
                candidates = (detected[Signal.RISK], linear[Signal.RISK])
                detected[Signal.RISK] = max(candidates, key=lambda finding: finding.score)
            findings = merge_phrase_hits(combine_findings(detected, findings), hits)
        indexed_turn = IndexedTurn(assessment.turn_count, turn.id, turn.text)
        risk.add_seeker_turn(findings, indexed_turn, self._rule)
        for hit in hits:
            if hit.concern:
                finding = Finding(PHRASE_SCORE, hit.start, hit.end, "phrase")
                risk.add_concern(hit.concern, finding, indexed_turn)

    def _match_phrases(self, assessment: Assessment, role: Role, clean: CleanText) -> list[Hit]:
        """Return the phrase hits in `clean`, including phrases that start in the previous turn."""
        text, previous = clean.text, assessment.last_fragment
        hits = self._matcher.find_hits(text, RISK_GROUPS)
        is_fragment = role == Role.SEEKER and len(text) <= _FRAGMENT_CHARS
        assessment.last_fragment = text if is_fragment else ""
        if previous and is_fragment:
            hits += [
                replace(hit, start=0, end=hit.end - len(previous) - 1)
                for hit in self._matcher.find_hits(f"{previous} {text}", ALERTING_GROUPS)
                if hit.start < len(previous) < hit.end
            ]
        return [clean.map_span(hit) for hit in hits]

    def _detect(
        self,
        assessment: Assessment,
        clean: CleanText,
        features: Features | None,
        linear: Findings,
    ) -> Findings:
        if self.detector is None:
            return {}
        context = assessment.risk.context
        earlier_turns = context.get_detector_turns(clean.text)
        is_returning = context.disclosed and not assessment.risk.level.at_risk
        if is_returning and context.is_unrelated_turn(linear):
            # The detector would attribute the previous session's disclosure to a mere greeting.
            earlier_turns = []
        findings = self.detector.find_signals(earlier_turns, clean.text, context.disclosed)
        if not findings:
            return {}
        is_denied = findings[Signal.DENIED].score >= DENIAL_THRESHOLD
        if is_denied or (linear and context.is_denying_answer(linear)):
            context.record_denial()
        if context.question:
            findings = apply_question_prior(findings)
        if features and self._model.metadata.role == "adjusted":
            findings = apply_adjustment(findings, self._model.compute_adjustment(features))
        is_answer = linear and linear[Signal.RISK].score < _SELF_CONTAINED_THRESHOLD
        question = context.question.text if context.question and is_answer else None
        return {
            signal: replace(clean.map_span(finding), question=question)
            for signal, finding in findings.items()
        }
