"""Bounds the share of whole calm chats in which the signal is ever raised.

The service scores a sliding window after every message, so a long chat has many chances to pass a
threshold that was chosen on single blocks.
"""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import binom

from wakeful_models.core.arrays import Floats
from wakeful_models.early_warning.blocks import BLOCK_MESSAGES, Chat
from wakeful_models.early_warning.features import FEATURE_NAMES, FeatureExtractor
from wakeful_models.heads.linear import Features

_CONFIDENCE = 0.9
# Exceeds the rounding of stored weights.
_THRESHOLD_MARGIN = 1e-3


def choose_calm_chats(chats: Sequence[Chat], max_count: int) -> list[Chat]:
    """Sample chats with a full window, no disclosure and no signal that was marked useful."""
    calm_chats = [
        chat
        for chat in chats
        if chat.disclosure is None
        and len(chat.texts) >= BLOCK_MESSAGES
        and not any(chat.feedback.values())
    ]
    return random.Random(0).sample(calm_chats, min(len(calm_chats), max_count))


def extract_sliding_features(
    extractor: FeatureExtractor,
    chat: Chat,
    words: Sequence[Sequence[str]],
    features: Mapping[str, Features],
) -> Floats:
    """Return a row for each full, scorable window of `chat`. `words` has each message's words."""
    messages = [
        extractor.read_message(w, features[t]) for w, t in zip(words, chat.texts, strict=True)
    ]
    rows = (
        extractor.extract_features(messages[end - BLOCK_MESSAGES : end])
        for end in range(BLOCK_MESSAGES, len(messages) + 1)
    )
    return np.reshape([row for row in rows if row is not None], (-1, len(FEATURE_NAMES)))


def compute_calm_threshold(peak_scores: Floats, max_share: float) -> float:
    """Return a threshold that at most `max_share` of new calm chats reach, with 90% confidence.

    This is a distribution-free tolerance limit on `peak_scores`, each chat's highest score. With
    too few chats for that confidence (45 at 5%), it lies just above all of them.
    """
    if max_share >= 1 or not len(peak_scores):
        return 0
    allowed_count = max(0, int(binom.ppf(1 - _CONFIDENCE, len(peak_scores), max_share)) - 1)
    return float(np.sort(peak_scores)[::-1][allowed_count]) + _THRESHOLD_MARGIN
