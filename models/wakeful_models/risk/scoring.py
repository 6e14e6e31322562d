"""Combines the detector, the linear risk head and the phrase packs into one turn's findings."""

import re
from dataclasses import replace

import numpy as np

from wakeful_models.core.arrays import multiply_odds, sigmoid
from wakeful_models.risk.signals import DANGERS, FACETS, Findings, Signal
from wakeful_models.text.packs import ALERTING_GROUPS, Group
from wakeful_models.text.phrases import Hit

DENIAL_THRESHOLD = 0.5
_PHRASE_VETO_THRESHOLD = 0.2
# A quotation that does not open the message, or an e-mail signature.
_REPORTED_TEXT = re.compile(r'(?<=.)["“「«][^"“”「」«»\n]+["”」»]|\n-- ?\n.*', re.S)
_ANSWER_VETO_THRESHOLD = 0.02
_MIN_BASE_SCORE = 0.02
_LINEAR_FACET_MIN_RISK = 0.3
_OPEN_QUESTION_ODDS = 1.5


def combine_findings(detected: Findings, linear: Findings) -> Findings:
    """Add to `detected` the findings of the linear head that measurably improve it.

    `linear` includes the signals that answering a question implies.
    """
    combined, risk = dict(detected), detected[Signal.RISK]
    for signal in (Signal.RISK, *FACETS):
        finding, own = linear.get(signal), detected.get(signal)
        if finding is None or (own and own.score >= finding.score):
            continue
        is_answer = finding.question and risk.score >= _ANSWER_VETO_THRESHOLD
        is_detail = own and signal != Signal.RISK and risk.score >= _LINEAR_FACET_MIN_RISK
        if is_answer or (is_detail and finding.source == "model"):
            combined[signal] = finding
    # Related concerns share the detector's probability, so their sum decides whether there is one.
    scores = [detected[danger].score for danger in DANGERS]
    total = min(sum(scores), 1)
    for danger, score in zip(DANGERS, scores, strict=True):
        combined[danger] = replace(detected[danger], score=total * score / max(*scores, 1e-9))
    return combined


def remove_vetoed_hits(hits: list[Hit], detected: Findings, text: str) -> list[Hit]:
    """Remove built-in hits that are denied or reported speech, if the detector scores them low.

    A low score alone is no veto: the packs also match slang that the detector does not know.
    """

    def is_vetoed(hit: Hit) -> bool:
        if hit.group in ALERTING_GROUPS and detected[Signal.RISK].score < _PHRASE_VETO_THRESHOLD:
            return detected[Signal.DENIED].score >= DENIAL_THRESHOLD or any(
                match.start() <= hit.start < match.end() for match in _REPORTED_TEXT.finditer(text)
            )
        # The detector judges whether a method is part of a plan.
        return hit.group == Group.METHOD

    return [hit for hit in hits if hit.is_custom or not is_vetoed(hit)]


def apply_question_prior(detected: Findings) -> Findings:
    """Raise the odds of risk in a reply to a risk question, where a disclosure is likelier."""
    risk = detected[Signal.RISK]
    score = multiply_odds(risk.score, _OPEN_QUESTION_ODDS)
    return detected | {Signal.RISK: replace(risk, score=score)}


def compute_base_logit(score: float) -> float:
    """Return the logit of `score`, clipped so that a helpline's adjustment can outweigh it."""
    clipped = min(max(score, _MIN_BASE_SCORE), 1 - _MIN_BASE_SCORE)
    return float(np.log(clipped / (1 - clipped)))


def apply_adjustment(detected: Findings, adjustment: float) -> Findings:
    """Shift the risk logit by the `adjustment` that a helpline trained on its own labels."""
    risk = detected[Signal.RISK]
    score = float(sigmoid(np.array(compute_base_logit(risk.score) + adjustment)))
    if any(facet in detected and detected[facet].score >= 0.5 for facet in FACETS):
        # Training on a few conversations must not suppress a plan or an attempt.
        score = max(score, risk.score)
    return detected | {Signal.RISK: replace(risk, score=score)}
