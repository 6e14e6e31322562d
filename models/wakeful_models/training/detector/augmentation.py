"""Draws one round of samples: each with new noise, context, surrounding text or splits."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wakeful_models.core.records import Role
from wakeful_models.risk.inputs import CONTEXT_TURNS, ContextTurn
from wakeful_models.risk.signals import FACETS, Signal
from wakeful_models.training.detector.noise import UNSPACED_LANGUAGES, add_noise
from wakeful_models.training.detector.samples import ALL_SIGNALS, Sample
from wakeful_models.training.examples import Example

MESSAGE_SEPARATOR = "\x1e"
"""Separates the messages of a sample that is sent in parts."""
_QUESTION_ANSWER_COUNT = 1_600
_AFTER_DISCLOSURE_COUNT = 900
_UNRELATED_REPLY_COUNT = 600
# A shorter everyday text, such as "Absolutely!", could answer a question.
_MIN_UNRELATED_REPLY_CHARS = 14
_CHAT_SOURCES = frozenset({"dialogues", "question_answer", "after"})
_SHORT_TEXT_CHARS = 160
# The signals that an affirmative answer discloses; for ask_safe, a negative answer.
_ANSWER_SIGNALS = {
    Signal.ASK_RISK: (),
    Signal.ASK_PLAN: (Signal.PLAN,),
    Signal.ASK_MEANS: (Signal.PLAN, Signal.MEANS),
    Signal.ASK_TIME: (Signal.PLAN, Signal.TIME),
    Signal.ASK_ATTEMPT: (Signal.ATTEMPT,),
    Signal.ASK_SAFE: (Signal.TIME,),
}


class Augmenter:
    def __init__(self, samples: Sequence[Sample], written: Sequence[Example]) -> None:
        """`samples` and `written` supply the context turns, the questions and the answers."""
        self._rng = random.Random(0)
        self._questions = [e for e in written if e.source == "questions"]
        self._answers: dict[str, list[Example]] = defaultdict(list)
        self._calm_turns: dict[tuple[Role, str], list[str]] = defaultdict(list)
        self._disclosures: dict[str, list[str]] = defaultdict(list)
        for example in written:
            if example.source == "answers" and not example.labels & ALL_SIGNALS:
                self._answers[example.language].append(example)
            elif example.source == "questions" and not example.labels:
                self._calm_turns[Role.COUNSELOR, example.language].append(example.text)
        for sample in samples:
            if sample.context or len(sample.text) > _SHORT_TEXT_CHARS:
                continue
            if sample.labels == {Signal.RISK}:
                self._disclosures[sample.language].append(sample.text)
            elif not sample.labels and Signal.RISK in sample.known and sample.source != "answers":
                self._calm_turns[Role.SEEKER, sample.language].append(sample.text)

    def draw_epoch(self, samples: Sequence[Sample], seed: int) -> Iterator[Sample]:
        """Yield a variant of each of `samples`, and then synthetic exchanges."""
        self._rng.seed(seed)
        yield from map(self._augment, samples)
        for _ in range(_QUESTION_ANSWER_COUNT):
            yield self._augment(self._draw_question_answer())
        for _ in range(_AFTER_DISCLOSURE_COUNT):
            yield self._augment(self._draw_neutral_turn())
        for _ in range(_UNRELATED_REPLY_COUNT):
            yield self._augment(self._draw_unrelated_reply())

    def _draw_neutral_turn(self) -> Sample:
        """A neutral turn after a disclosure adds no signal."""
        language = self._rng.choice(sorted(self._disclosures))
        text, context = self._draw_calm_text(language), self._draw_disclosure(language)
        return Sample(text, frozenset(), ALL_SIGNALS, "after", language, context, True)

    def _draw_unrelated_reply(self) -> Sample:
        question = self._rng.choice([q for q in self._questions if q.labels])
        language, text = question.language, ""
        while len(text) < _MIN_UNRELATED_REPLY_CHARS:
            text = self._draw_calm_text(language)
        context = ((Role.COUNSELOR, self._pad_question(question)),)
        has_disclosed = Signal.ASK_RISK not in question.labels
        known = ALL_SIGNALS - {Signal.DENIED}
        return Sample(text, frozenset(), known, "after", language, context, has_disclosed)

    def _pad_question(self, question: Example) -> str:
        """Counselors often put a statement before or after a question."""
        other = self._draw_calm_text(question.language, Role.COUNSELOR)
        if self._rng.random() < 0.5 or other.endswith(("?", "？")):
            return question.text
        return " ".join(self._rng.sample([question.text, other], 2))

    def _draw_calm_text(self, language: str, role: Role = Role.SEEKER) -> str:
        return self._rng.choice(self._calm_turns[role, language])

    def _draw_calm_context(self, language: str, turn_count: int) -> tuple[ContextTurn, ...]:
        roles = self._rng.choices([Role.SEEKER, Role.COUNSELOR], [2, 1], k=turn_count)
        return tuple((role, self._draw_calm_text(language, role)) for role in roles)

    def _draw_disclosure(self, language: str) -> tuple[ContextTurn, ...]:
        disclosure = (Role.SEEKER, self._rng.choice(self._disclosures[language]))
        return (disclosure, *self._draw_calm_context(language, self._rng.choice([0, 0, 1, 2, 5])))

    def _draw_question_answer(self) -> Sample:
        question = self._rng.choice(self._questions)
        language = question.language
        answer = self._rng.choice(self._answers[language])
        kind = next((kind for kind in _ANSWER_SIGNALS if kind in question.labels), None)
        context: tuple[ContextTurn, ...] = ((Role.COUNSELOR, self._pad_question(question)),)
        has_disclosed = kind != Signal.ASK_RISK if kind else self._rng.random() < 0.25
        if has_disclosed:
            context = self._draw_disclosure(language) + context
        disclosing, denying = (Signal.YES, Signal.NO)[:: -1 if kind == Signal.ASK_SAFE else 1]
        labels, known = frozenset[str](), ALL_SIGNALS - {Signal.PAST}
        if kind and disclosing in answer.labels:
            labels = frozenset({Signal.RISK, *_ANSWER_SIGNALS[kind]})
        elif kind and denying in answer.labels:
            labels = frozenset({Signal.DENIED})
        if kind == Signal.ASK_SAFE:
            # Answers are written for "are you thinking...", so hedges do not invert reliably.
            known = known if len(answer.text) < 12 else frozenset()
        source = "question_answer"
        return Sample(answer.text, labels, known, source, language, context, has_disclosed)

    def _augment(self, sample: Sample) -> Sample:
        rng, language = self._rng, sample.language
        if Signal.RISK not in sample.labels and sample.labels.intersection(FACETS):
            sample = self._place_fragment(sample)
        if not sample.known:
            return sample
        text, context = sample.text, sample.context
        if len(text) <= _SHORT_TEXT_CHARS and not context and sample.source != "answers":
            draw = rng.random()
            if draw < (0.2 if sample.labels else 0.1):
                parts = [self._draw_calm_text(language) for _ in range(rng.randint(1, 5))]
                if rng.random() < 0.3:
                    # A message can mix languages.
                    parts = [self._draw_calm_text("en") for _ in parts]
                parts.insert(rng.randint(0, len(parts)), text)
                text = rng.choice([" ", " ", ". ", ". ", ", "]).join(parts)
            elif draw > 0.9:
                text = self._insert_message_breaks(text, language)
        if rng.random() < (0.3 if sample.source in _CHAT_SOURCES else 0.15):
            context = self._draw_calm_context(language, rng.randint(1, 4)) + context
        if rng.random() < 0.6:
            text = MESSAGE_SEPARATOR.join(
                add_noise(part, language, rng) for part in text.split(MESSAGE_SEPARATOR)
            )
            context = tuple(
                (role, add_noise(turn, language, rng) if role == Role.SEEKER else turn)
                for role, turn in context
            )
        # In serving the marker is absent after a missed disclosure, and present before a repeat.
        has_disclosed = sample.has_disclosed and rng.random() < 0.9
        has_disclosed |= Signal.RISK in sample.labels and rng.random() < 0.08
        context = context[-CONTEXT_TURNS:]
        return replace(sample, text=text, context=context, has_disclosed=has_disclosed)

    def _place_fragment(self, sample: Sample) -> Sample:
        """A plan, means or time fragment shows its signal only after a disclosure."""
        if self._rng.random() < 0.75:
            labels, context = sample.labels | {Signal.RISK}, self._draw_disclosure(sample.language)
            known = sample.known | labels
            return replace(sample, labels=labels, known=known, context=context, has_disclosed=True)
        known = sample.known if Signal.RISK in sample.known else frozenset()
        return replace(sample, labels=frozenset(), known=known)

    def _insert_message_breaks(self, text: str, language: str) -> str:
        separator = "" if language in UNSPACED_LANGUAGES else " "
        units = text.split() if separator else list("".join(text.split()))
        if len(units) < 3:
            return text
        cuts = sorted(self._rng.sample(range(1, len(units)), self._rng.randint(1, 2)))
        spans = zip([0, *cuts], [*cuts, len(units)], strict=True)
        return MESSAGE_SEPARATOR.join(separator.join(units[start:end]) for start, end in spans)
