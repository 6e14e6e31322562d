"""Normalizes user-typed names for comparison."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)
def normalize_name(name: str) -> str:
    """Return one key for `Sent At`, `sent_at` and `sentAt`, ignoring accents and width."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def normalize_names(names: str) -> frozenset[str]:
    return frozenset(map(normalize_name, names.split()))
