"""Scores chosen windows by the code that serves them."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.core.errors import WakefulError
from wakeful_models.early_warning.blocks import Window
from wakeful_models.early_warning.features import (
    FEATURE_NAMES,
    NETWORK_FEATURE_NAMES,
    extract_message_features,
)
from wakeful_models.early_warning.model import EarlyWarningModel, WarningState
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.heads.linear import Features
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.training.progress import track_progress

_BATCH_SIZE = 1_000


def encode_windows(
    turn_pipeline: TurnPipeline, windows: Iterable[Window], mask_text: Callable[[str], str] = str
) -> dict[str, Features]:
    """Encode each distinct message once. N-grams are computed on `mask_text(text)`."""
    texts = list(dict.fromkeys(text for window in windows for text in window.texts))
    features = {}
    for start in track_progress(range(0, len(texts), _BATCH_SIZE), "Encoding"):
        batch = texts[start : start + _BATCH_SIZE]
        for text, encoded in zip(
            batch, turn_pipeline.encode(batch, os.cpu_count() or 1), strict=True
        ):
            if encoded is None:
                raise WakefulError("The encoder failed on a message. Check the memory, and retry.")
            if not encoded.spans:
                # A message with no tokens, such as rare symbols, gets a zero vector.
                spans, vectors = [(0, 0)], np.zeros((1, turn_pipeline.encoder.width))
                encoded = Encoded(spans, vectors, True)
            features[text] = Features.from_encoded(mask_text(text), encoded)
    return features


@dataclass(frozen=True)
class Scored:
    """A value for each window."""

    scores: Floats
    """0 where the model gives none: such a window is never raised."""
    raised: Mask
    is_scored: Mask
    s_scores: Floats
    """Infinite where the model gives none."""
    message_scores: Floats
    """What the message vectors add to the score. They need no known words."""


def score_windows(
    model: EarlyWarningModel, turn_pipeline: TurnPipeline, windows: Sequence[Window]
) -> Scored:
    assert model.extractor, "A model that is switched off scores nothing."
    features, rows = encode_windows(turn_pipeline, windows), []
    message_weights = np.array(model.metadata.weights[len(NETWORK_FEATURE_NAMES) :])
    for window in windows:
        state = WarningState()
        for text in window.texts:
            model.add_message(state, text, features[text], turn_pipeline.matcher.segmenter)
        warning = model.predict(state, SessionContext(turn_pipeline.matcher.segmenter))
        window_features = model.extractor.extract_features(state.messages)
        message_score = extract_message_features(state.messages) @ message_weights
        if isinstance(warning, Unavailable) or window_features is None:
            rows.append((0.0, False, False, np.inf, message_score))
        else:
            s_score = window_features[FEATURE_NAMES.index("s_score")]
            rows.append((warning.score, warning.raised, True, s_score, message_score))
    return Scored(*map(np.array, zip(*rows, strict=True)))
