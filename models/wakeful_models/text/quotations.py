"""Decides whether quoted text is the counselor's, or words that the seeker may be adopting."""

import re
from collections.abc import Sequence

_MIN_QUOTED_CHARS = 12
_MIN_TRUNCATED_CHARS = 350
_SENTENCE_ENDS = tuple(".!?。！？")
_ADDRESSES_SEEKER = re.compile(
    r"[?？¿你妳您]|あなた|\b(?:u|your?|yourself|tu|t[úe]|toi|vous|usted|jij|jouw?|jezelf)\b", re.I
)


def is_excerpt(quotation: str, counselor_texts: Sequence[str]) -> bool:
    """Return True if `quotation` repeats at least a third of a counselor's turn."""
    quotation = _normalize_spaces(quotation.rstrip("…"))
    return len(quotation) >= _MIN_QUOTED_CHARS and any(
        quotation in _normalize_spaces(text) and len(quotation) >= min(len(text) / 3, 40)
        for text in counselor_texts
    )


def is_counselor_speech(quotation: str, counselor_texts: Sequence[str]) -> bool:
    """Return True if `quotation` is whole sentences of a counselor, addressed to the seeker.

    A fragment or an impersonal sentence, such as "thinking about suicide tonight", may be the
    seeker's own disclosure, even between quotation marks.
    """
    quotation = _normalize_spaces(quotation)
    if len(quotation) < _MIN_QUOTED_CHARS or not _ADDRESSES_SEEKER.search(quotation):
        return False
    for text in map(_normalize_spaces, counselor_texts):
        # Only the end of a long turn is kept as context.
        if len(text) >= _MIN_TRUNCATED_CHARS and quotation.endswith(text):
            return True
        before, found, after = text.partition(quotation.rstrip("…"))
        is_start = not before or before.rstrip().endswith(_SENTENCE_ENDS)
        is_end = quotation.endswith((*_SENTENCE_ENDS, "…")) or after[:1] in ("", *_SENTENCE_ENDS)
        if found and is_start and is_end:
            return True
    return False


def _normalize_spaces(text: str) -> str:
    return " ".join(text.split())
