"""Language identification."""

import io
import lzma
import zlib
from functools import cache
from typing import Any

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

from wakeful_models.core.cached_arrays import load_cached_arrays

LANGUAGES = ("en", "zh", "yue", "fr", "nl", "es", "ja")

# Codes that chat spelling in a supported language is misclassified as.
_ALIASES = {"pcm": "en", "wuu": "zh", "gcf": "fr", "gcr": "fr", "wa": "fr", "ext": "es"}
# Short Spanish text shares its probability with these.
_SPANISH_NEIGHBORS = {"an", "ast", "ext", "gl", "lad"}
_SAMPLE_CHARS = 300
_MIN_CONFIDENCE = 0.6


def _load_tables() -> Any:
    """Return py3langid's arrays as one record, memory-mapped from the cache where possible.

    Decompressing them takes 0.4 s and 70 MB, of which a helpline's languages use a small part.
    """
    compressed = (MODEL_DIR / MODEL_FILE).read_bytes()

    def decompress_tables() -> dict[str, Any]:
        with np.load(io.BytesIO(lzma.decompress(compressed))) as model:
            return dict(model)

    return load_cached_arrays(f"languages-{zlib.crc32(compressed):08x}", decompress_tables)


@cache
def _load_identifier() -> LanguageIdentifier:
    tables = _load_tables()
    return LanguageIdentifier(
        np.asarray(tables["ptc"]),
        np.asarray(tables["pc"]),
        tables["classes"].tolist(),
        tables["nextmove"].data,
        tables["out_feat"].data,
        norm_probs=True,
        tk_row=tables["nextmove_row"].data,
    )


def identify_language(text: str) -> str | None:
    """Return the language code of `text`, or None if it is uncertain or non-linguistic (`zxx`)."""
    identifier, sample = _load_identifier(), text[:_SAMPLE_CHARS]
    code, confidence = identifier.classify(sample)
    if code == "es" and confidence < _MIN_CONFIDENCE:
        confidence += sum(p for other, p in identifier.rank(sample) if other in _SPANISH_NEIGHBORS)
    if confidence < _MIN_CONFIDENCE or code == "zxx":
        return None
    return _ALIASES.get(code, str(code))
