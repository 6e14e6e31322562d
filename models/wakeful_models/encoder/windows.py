"""Splits a message into token windows, so that a long message is not truncated."""

import re
from dataclasses import dataclass

from tokenizers import Tokenizer

from wakeful_models.core.preemption import allow_preemption
from wakeful_models.encoder.unigram import UnigramTokenizer

WINDOW_TOKENS = 64
MAX_WINDOWS = 96
_OVERLAP_TOKENS = 16
_SENTENCE_ENDS = frozenset(".!?…。\n")
# The tokenizer holds the GIL for about a microsecond per character, so it gets chunks. A cut before
# a space changes no token. Text with no space for 2,000 characters is cut there regardless.
_CHUNK = re.compile(r".{1,2000}\Z|.{1,2000}(?<=\S)(?= \w)|.{2000}", re.S)


@dataclass(frozen=True, slots=True)
class Window:
    start: int
    end: int
    token_ids: tuple[int, ...]


class Windower:
    def __init__(self, tokenizer: Tokenizer | UnigramTokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        sample = tokenizer.encode("a")
        indices = [i for i, is_special in enumerate(sample.special_tokens_mask) if not is_special]
        self._prefix_ids = sample.ids[: indices[0]]
        self._suffix_ids = sample.ids[indices[-1] + 1 :]

    def split_text(self, folded_text: str) -> tuple[list[Window], bool]:
        """Return the distinct windows of `folded_text`, and whether they cover all of it.

        Beyond MAX_WINDOWS the middle windows are dropped, which bounds the cost of one message.
        """
        ids, offsets = self._tokenize(folded_text)
        windows: dict[tuple[int, ...], Window] = {}
        start = 0
        while start < len(ids):
            stop = next_start = len(ids)
            if stop - start > WINDOW_TOKENS:
                stop, next_start = _find_window_boundary(folded_text, offsets, start)
            token_ids = (*self._prefix_ids, *ids[start:stop], *self._suffix_ids)
            window = Window(offsets[start][0], offsets[stop - 1][1], token_ids)
            windows.setdefault(token_ids, window)
            start = next_start
        distinct_windows = list(windows.values())
        if len(distinct_windows) <= MAX_WINDOWS:
            return distinct_windows, True
        return distinct_windows[: MAX_WINDOWS // 2] + distinct_windows[-MAX_WINDOWS // 2 :], False

    def _tokenize(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        ids: list[int] = []
        offsets: list[tuple[int, int]] = []
        for chunk in _CHUNK.finditer(text):
            allow_preemption()
            encoding = self.tokenizer.encode(chunk[0], add_special_tokens=False)
            shift = chunk.start()
            ids += encoding.ids
            offsets += [(start + shift, end + shift) for start, end in encoding.offsets]
        return ids, offsets


def _find_window_boundary(text: str, offsets: list[tuple[int, int]], start: int) -> tuple[int, int]:
    """Return the token indices where the window at `start` stops and the next one starts.

    The windows meet at a sentence boundary if there is one, and overlap otherwise.
    """
    limit = start + WINDOW_TOKENS
    for stop in range(limit, start + WINDOW_TOKENS // 3, -1):
        end = offsets[stop - 1][1]
        if text[end - 1 : end] in _SENTENCE_ENDS or text[end : end + 1] == "\n":
            return stop, stop
    return limit, limit - _OVERLAP_TOKENS
