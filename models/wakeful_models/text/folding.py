"""Normalizes case, width and Chinese script, one character to one, preserving offsets."""

import unicodedata
from functools import cache

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"

# OpenCC does not convert the last two, which exist in both scripts.
_VARIANTS = {"’": "'", "‘": "'", "`": "'", "´": "'", "ʼ": "'", "著": "着", "妳": "你"}


@cache
def _load_converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


class _FoldingTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        original = chr(code)
        folded = _VARIANTS.get(original) or unicodedata.normalize("NFKC", original).lower()
        if unicodedata.category(original) == "Lo":
            folded = _load_converter().convert(folded)
        self[code] = folded if len(folded) == 1 else original
        return self[code]


_TABLE = _FoldingTable()


def fold(text: str) -> str:
    return text.translate(_TABLE)


def is_blank(text: str) -> bool:
    """Return True if `text` has only whitespace, control, format or replacement characters."""
    return all(
        char in "\ufffc\ufffd" or unicodedata.category(char) in {"Zs", "Zl", "Zp", "Cc", "Cf"}
        for char in text
    )
