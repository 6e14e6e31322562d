"""Hashed character n-grams, which capture slang and spellings that the encoder misses."""

import numpy as np

from wakeful_models.core.arrays import Indices

BUCKET_BITS = 17
BUCKETS = 1 << BUCKET_BITS
_MAX_NGRAM_CHARS = 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - BUCKET_BITS)


def hash_ngrams(folded: str) -> Indices:
    padded = f" {' '.join(folded.split())} "
    codes = np.frombuffer(padded.encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes = [codes * _MULTIPLIER]
    for length in range(1, _MAX_NGRAM_CHARS):
        shorter = hashes[-1][:-1]
        hashes.append(((shorter ^ (shorter >> _SHIFT)) + codes[length:]) * _MULTIPLIER)
    return np.unique(np.concatenate(hashes) >> _SHIFT).astype(np.int32)
