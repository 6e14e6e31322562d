"""Context from earlier turns: their text, an open question and any earlier disclosure."""

import re
from dataclasses import replace

from pydantic import BaseModel

from wakeful_models.core.arrays import multiply_odds
from wakeful_models.core.records import Role
from wakeful_models.risk.inputs import CONTEXT_TURNS, ContextTurn
from wakeful_models.risk.signals import FACETS, QUESTIONS, Findings, Signal

_THRESHOLD = 0.5
_QUESTION_CHARS = 400
_OPEN_FOR_TURNS = 4
_ANSWER_ODDS = 6
_MIN_RELATED_SCORE = 0.1
_BARE_ANSWER_CHARS = 6
_ENDS_WITH_QUESTION = re.compile(r"[?？]\W*$")

# For each question: the answer that indicates risk, and the facets that it implies.
_ANSWER_IMPLICATIONS = {
    Signal.ASK_RISK: (Signal.YES, ()),
    Signal.ASK_PLAN: (Signal.YES, (Signal.PLAN,)),
    Signal.ASK_MEANS: (Signal.YES, (Signal.PLAN, Signal.MEANS)),
    Signal.ASK_TIME: (Signal.YES, (Signal.PLAN, Signal.TIME)),
    Signal.ASK_ATTEMPT: (Signal.YES, (Signal.ATTEMPT,)),
    Signal.ASK_SAFE: (Signal.NO, (Signal.TIME,)),
}


class Question(BaseModel):
    kind: Signal
    score: float
    text: str
    replies: int = 0
    settled: bool = False
    """True if the seeker's last reply was not itself a question."""


class Context(BaseModel):
    question: Question | None = None
    disclosed: bool = False
    facets: list[Signal] = []
    turns: list[ContextTurn] = []
    """The end of each of the last CONTEXT_TURNS turns, cleaned."""
    asked: list[Signal] = []
    denied: list[Signal] = []
    """The kinds of question that the seeker denied. An unprompted denial counts as ask_risk."""

    @property
    def counselor_texts(self) -> list[str]:
        return [text for role, text in self.turns if role != Role.SEEKER]

    def record_turn(self, role: Role, text: str) -> None:
        self.turns = [*self.turns, (role, text[-_QUESTION_CHARS:])][-CONTEXT_TURNS:]

    def get_detector_turns(self, text: str) -> list[ContextTurn]:
        """Return the turns that the detector reads before a seeker's `text`."""
        has_moved_on = self.turns and self.asked and not (self.question or self.disclosed)
        if has_moved_on and len(text) <= _BARE_ANSWER_CHARS and self.turns[-1][0] != Role.SEEKER:
            # A bare "yes" answers the counselor's latest turn, not an earlier risk question.
            return self.turns[-1:]
        return self.turns

    def is_unrelated_turn(self, findings: Findings) -> bool:
        """Return True if no question is open and the linear head's `findings` show no risk."""
        scores = [findings[s].score for s in (Signal.RISK, *FACETS) if s in findings]
        return self.question is None and max(scores, default=1) < _MIN_RELATED_SCORE

    def is_denying_answer(self, findings: Findings) -> bool:
        """Return True if the linear head's `findings` show a "no" to the open question."""
        if self.question is None or self.question.kind == Signal.ASK_SAFE:
            return False
        return findings[Signal.NO].score >= _THRESHOLD

    def record_denial(self) -> None:
        kind = self.question.kind if self.question else Signal.ASK_RISK
        self.denied = sorted({*self.denied, kind})

    def record_question(self, findings: Findings, text: str, mentions_risk: bool) -> None:
        """Update the open question from a counselor or bot turn. This never raises the level."""
        scores = {kind: findings[kind].score for kind in QUESTIONS if kind in findings}
        asked = {kind: score for kind, score in scores.items() if score >= _THRESHOLD}
        if not (self.disclosed or mentions_risk):
            # "Do you have a plan?" is ambiguous until suicide has been mentioned.
            asked = {kind: score for kind, score in asked.items() if kind == Signal.ASK_RISK}
        if asked:
            # Prefer the specific question: a plan "to kill yourself" also scores as ask_risk.
            kind = max(asked, key=lambda k: (k != Signal.ASK_RISK, asked[k]))
            self.question = Question(kind=kind, score=asked[kind], text=text[-_QUESTION_CHARS:])
            self.asked = sorted({*self.asked, kind})
        elif self.question and (
            self.question.settled or (self.question.replies and _ENDS_WITH_QUESTION.search(text))
        ):
            self.question = None

    def resolve_answer(self, findings: Findings, text: str) -> Findings:
        """Return `findings` plus the signals implied by answering the open question."""
        question = self.question
        if question is None:
            return findings
        question.replies += 1
        question.settled = not _ENDS_WITH_QUESTION.search(text[-40:])
        expected, facets = _ANSWER_IMPLICATIONS[question.kind]
        opposite = Signal.NO if expected == Signal.YES else Signal.YES
        answer, contrary = findings.get(expected), findings.get(opposite)
        if answer and contrary and (answer.source, contrary.source) == ("phrase", "model"):
            # A phrase match takes precedence over the model.
            contrary = None
        # Prior correction: an answer is likelier directly after a question than in training data.
        odds = _ANSWER_ODDS if question.replies == 1 else 1
        base_score = answer.score if answer else 0
        score = multiply_odds(base_score, odds)
        if answer is None or score < _THRESHOLD or (contrary and contrary.score > base_score):
            # The question stays open after a denial, which seekers often retract.
            if question.replies >= _OPEN_FOR_TURNS:
                self.question = None
            return findings
        self.question = None
        implied = replace(
            answer, score=min(score, question.score), past=False, question=question.text
        )
        resolved = dict(findings)
        for signal in (Signal.RISK, *facets):
            if signal not in findings or findings[signal].score < implied.score:
                resolved[signal] = implied
        return resolved
