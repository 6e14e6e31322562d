"""Builds the detector's token sequences. Training and serving share this module."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wakeful_models.core.records import Role
from wakeful_models.encoder.runtime import TokenIds
from wakeful_models.encoder.windows import Windower

CONTEXT_TURNS = 5
_SENTENCE = re.compile(r"[^\s.!?。！？][^.!?。！？\n]*[.!?。！？]?")
_MIN_SENTENCE_COUNT = 3
_MAX_SENTENCE_COUNT = 48
_MAX_SENTENCE_CHARS = 200
# Includes three special tokens. A shorter fragment cannot be judged without its neighbours.
_MIN_SENTENCE_TOKENS = 7
_ROLE_MARKERS = {Role.SEEKER: "-", Role.COUNSELOR: ">", Role.BOT: ">"}
_DISCLOSED_MARKER = "★"

ContextTurn = tuple[Role, str]


@dataclass(frozen=True, slots=True)
class DetectorInput:
    """One window of a seeker's message, and the tokens that precede it."""

    start: int
    end: int
    token_ids: TokenIds
    """`<s> context </s> window </s>`."""


class InputBuilder:
    def __init__(self, windower: Windower, context_tokens: int) -> None:
        self._windower, self._context_tokens = windower, context_tokens
        self._markers = {role: self._tokenize(marker) for role, marker in _ROLE_MARKERS.items()}

    def build_inputs(
        self, context: Sequence[ContextTurn], text: str, has_disclosed: bool = False
    ) -> list[DetectorInput]:
        """Split `text` into windows. Earlier windows are context for later ones.

        `has_disclosed` marks each input, because the disclosure may be older than `context`.
        """
        marker = self._tokenize(_DISCLOSED_MARKER)[-1:] if has_disclosed else ()
        context_ids: TokenIds = ()
        for role, turn_text in reversed(context):
            if len(context_ids) < self._context_tokens:
                context_ids = self._markers[role] + self._tokenize(turn_text) + context_ids
        inputs = []
        for window in self._windower.split_text(_lower(text))[0]:
            context_ids = context_ids[-self._context_tokens :]
            first, *body, separator = window.token_ids
            # A typed separator token would exclude the words before it from pooling.
            body = [token for token in body if token != separator]
            prefix = (*context_ids, *marker)[-self._context_tokens :]
            token_ids = (first, *prefix, separator, *body, separator)
            inputs.append(DetectorInput(window.start, window.end, token_ids))
            context_ids += self._markers[Role.SEEKER] + window.token_ids[1:-1]
        return inputs

    def build_sentence_inputs(self, text: str) -> list[DetectorInput]:
        """Return the sentences of a long `text`, each without context; none for a short one."""
        matches = list(_SENTENCE.finditer(text))
        if len(matches) < _MIN_SENTENCE_COUNT:
            return []
        if len(matches) > _MAX_SENTENCE_COUNT:
            matches = matches[: _MAX_SENTENCE_COUNT // 2] + matches[-_MAX_SENTENCE_COUNT // 2 :]
        return [
            DetectorInput(match.start(), match.end(), window.token_ids)
            for match in matches
            if len(match[0]) <= _MAX_SENTENCE_CHARS
            for window in self.build_inputs((), match[0])
            if len(window.token_ids) >= _MIN_SENTENCE_TOKENS
        ]

    def _tokenize(self, text: str) -> TokenIds:
        return tuple(self._windower.tokenizer.encode(_lower(text), add_special_tokens=False).ids)


def _lower(text: str) -> str:
    """Lower-case `text` without changing its length: only U+0130 would expand."""
    return text.replace("İ", "i").replace("’", "'").lower()
