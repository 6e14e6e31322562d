"""Fits an early-warning model to chats whose disclosures are known."""

import logging
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from wakeful_models.core.arrays import Floats, Indices, Mask, sigmoid
from wakeful_models.core.errors import WakefulError
from wakeful_models.early_warning.blocks import BlockType, Chat, Window
from wakeful_models.early_warning.features import (
    FEATURE_NAMES,
    FeatureExtractor,
    build_scorable_block,
)
from wakeful_models.early_warning.model import EarlyWarningModel, WarningMetadata
from wakeful_models.early_warning.network import WordNetwork, compute_word_distances
from wakeful_models.early_warning.words import extract_words, mask_contacts
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.risk.signals import Signal
from wakeful_models.training.early_warning.affinity import (
    MIN_CONVERSATIONS,
    ChatWords,
    build_network,
    choose_words,
    find_disclosure_words,
)
from wakeful_models.training.early_warning.calm_chats import (
    choose_calm_chats,
    compute_calm_threshold,
    extract_sliding_features,
)
from wakeful_models.training.early_warning.examples import (
    FEEDBACK,
    Example,
    Limits,
    choose_examples,
)
from wakeful_models.training.early_warning.precursor import PrecursorData
from wakeful_models.training.early_warning.scoring import encode_windows
from wakeful_models.training.early_warning.statistics import (
    ZTest,
    run_modularity_test,
    select_threshold,
)
from wakeful_models.training.progress import track_progress

logger = logging.getLogger(__name__)

_MIN_BLOCKS = 10
_MIN_WORDS = 20
_FOLDS = 5
_FEATURE_PENALTY = 10
_EVALUATED_ORIGINS = (BlockType.PRIOR, BlockType.OTHER, FEEDBACK)


@dataclass(frozen=True)
class Trained:
    model: EarlyWarningModel
    counts: Counter[str]
    """The count of training windows, by origin."""
    modularity: ZTest
    y_true: Mask
    """True for prior blocks, False for other blocks. `scores` and `features` are out-of-fold."""
    scores: Floats
    features: Floats
    calm_peaks: Floats
    """The highest out-of-fold score of each sampled calm chat."""

    @property
    def auroc(self) -> float:
        return float(roc_auc_score(self.y_true, self.scores))


def fit_early_warning(
    source_name: str,
    chats: list[Chat],
    turn_pipeline: TurnPipeline,
    limits: Limits,
    min_specificity: float = 0,
    max_calm_share: float = 0.05,
) -> Trained:
    """`source_name` prefixes error messages."""
    examples = choose_examples(chats, limits)
    _require_blocks(source_name, examples, "")
    segmenter = turn_pipeline.matcher.segmenter
    words = {
        chat: [list(map(sys.intern, extract_words(text, segmenter))) for text in chat.texts]
        for chat in track_progress(chats, "Finding words")
    }
    vocabulary = choose_words(words, limits.words)
    if len(vocabulary) < _MIN_WORDS:
        raise WakefulError(
            f"{source_name}: too few words. {len(vocabulary)} are used in {MIN_CONVERSATIONS} or "
            f"more conversations, and {_MIN_WORDS} are needed. Check that each has its own id."
        )
    logger.info("Linking %d words", len(vocabulary))
    network = build_network(words, vocabulary)
    candidates = {
        example: _build_window_block(network, words, example.window) for example in examples
    }
    blocks = {example: block for example, block in candidates.items() if block is not None}
    _require_blocks(source_name, list(blocks), " with enough words that other conversations share")
    calm_chats = choose_calm_chats(chats, limits.calm_chats)
    return _fit_model(
        turn_pipeline, network, words, blocks, calm_chats, min_specificity, max_calm_share
    )


def _fit_model(
    turn_pipeline: TurnPipeline,
    network: WordNetwork,
    words: ChatWords,
    blocks: Mapping[Example, Indices],
    calm_chats: Sequence[Chat],
    min_specificity: float,
    max_calm_share: float,
) -> Trained:
    examples = list(blocks)
    windows = [example.window for example in examples]
    y_true, origins = (np.array([getattr(e, key) for e in examples]) for key in ("label", "origin"))
    whole_chats = [Window(chat, 0, len(chat.texts)) for chat in calm_chats]
    message_features = encode_windows(turn_pipeline, windows + whole_chats, mask_contacts)
    data, risk_model = PrecursorData(windows, message_features), turn_pipeline.bundle.risk
    risk = risk_model.head.select_columns([risk_model.metadata.signals.index(Signal.RISK)])

    def fit_extractor(rows: Mask) -> FeatureExtractor:
        near, far = (
            compute_word_distances(
                network, [blocks[examples[i]] for i in np.flatnonzero(rows & mask)]
            )
            for mask in (origins == BlockType.DISCLOSURE, ~y_true)
        )
        # The disclosure itself would teach the head to find disclosures, not what comes before.
        rows = rows & (origins != BlockType.DISCLOSURE)
        return FeatureExtractor(
            network,
            near,
            far,
            data.fit(rows, y_true, _compute_sample_weights(origins, y_true), risk),
        )

    folds, is_evaluated = _assign_folds(origins, windows), np.isin(origins, _EVALUATED_ORIGINS)
    features: Floats = np.zeros((len(examples), len(FEATURE_NAMES)))
    folds_by_id = {window.chat.id: fold for window, fold in zip(windows, folds, strict=True)}
    calm_features = []
    for fold in track_progress(range(_FOLDS), "Fitting"):
        extractor = fit_extractor(folds != fold)
        calm_features += [
            extract_sliding_features(extractor, chat, words[chat], message_features)
            for chat in calm_chats
            if folds_by_id.get(chat.id, 0) == fold
        ]
        for row in np.flatnonzero(is_evaluated & (folds == fold)):
            pairs = zip(_get_window_words(words, windows[row]), windows[row].texts, strict=True)
            features[row] = extractor.extract_features(
                [
                    extractor.read_message(window_words, message_features[text])
                    for window_words, text in pairs
                ]
            )
    extractor = fit_extractor(folds >= 0)
    counts, is_block = Counter(origins.tolist()), np.isin(origins, list(BlockType))
    modularity = run_modularity_test(
        network, [blocks[examples[i]] for i in np.flatnonzero(is_block)]
    )

    features, y_true, origins, folds = (
        features[is_evaluated],
        y_true[is_evaluated],
        origins[is_evaluated],
        folds[is_evaluated],
    )
    weights, scores = _compute_sample_weights(origins, y_true), np.zeros(len(y_true))
    for fold in range(_FOLDS):
        is_train = folds != fold
        mix, bias = _fit_feature_weights(features[is_train], y_true[is_train], weights[is_train])
        scores[~is_train] = sigmoid(features[~is_train] @ mix + bias)
    mix, bias = _fit_feature_weights(features, y_true, weights)
    calm_peaks = np.array([sigmoid(rows @ mix + bias).max(initial=0) for rows in calm_features])
    block_scores = sigmoid(features @ mix + bias)
    threshold = max(
        select_threshold(y_true, block_scores, weights, min_specificity),
        # If every long chat has a disclosure, the other blocks are the only calm text.
        compute_calm_threshold(calm_peaks if calm_chats else block_scores[~y_true], max_calm_share),
    )
    metadata = WarningMetadata(
        encoder=turn_pipeline.encoder.fingerprint,
        threshold=threshold,
        weights=tuple(mix),
        bias=bias,
        disclosure_words=tuple(find_disclosure_words(network, words)),
        to_disclosures=tuple(extractor.to_disclosures.round(6)),
        to_others=tuple(extractor.to_others.round(6)),
    )
    model, is_block_row = (
        EarlyWarningModel.from_components(metadata, network, extractor.head),
        origins != FEEDBACK,
    )
    return Trained(
        model,
        counts,
        modularity,
        y_true[is_block_row],
        scores[is_block_row],
        features[is_block_row],
        calm_peaks,
    )


def _require_blocks(source_name: str, examples: Sequence[Example], condition: str) -> None:
    disclosing, prior, other = (
        len({e.window.chat.id for e in examples if e.origin == block_type})
        for block_type in BlockType
    )
    if min(disclosing, prior, other) < _MIN_BLOCKS:
        raise WakefulError(
            f"{source_name}: too few examples{condition}. {disclosing} conversations have a "
            f"disclosure, {prior} have ten seeker messages before it, and {other} have a block of "
            f"ten that leads to none. Both classes are needed, with at least {_MIN_BLOCKS} of "
            "each. Add more conversations."
        )


def _get_window_words(words: ChatWords, window: Window) -> Sequence[Sequence[str]]:
    return words[window.chat][window.start : window.end]


def _build_window_block(network: WordNetwork, words: ChatWords, window: Window) -> Indices | None:
    window_words = _get_window_words(words, window)
    return build_scorable_block(
        [network.lookup_words(message) for message in window_words], sum(map(len, window_words))
    )


def _assign_folds(origins: np.ndarray, windows: Sequence[Window]) -> Indices:
    """Return a fold index per window, grouped by conversation and stratified by block type."""
    splitter, folds = StratifiedGroupKFold(_FOLDS), np.zeros(len(origins), int)
    strata = np.where(np.isin(origins, list(BlockType)), origins, BlockType.OTHER)
    ids = [window.chat.id for window in windows]
    for fold, (_, rows) in enumerate(splitter.split(strata, strata, ids)):
        folds[rows] = fold
    return folds


def _compute_sample_weights(origins: np.ndarray, y_true: Mask) -> Floats:
    """Balance the classes. A feedback window weighs as much as a window of the rarer class."""
    other = origins == BlockType.OTHER
    negative_weight = (y_true & (origins != BlockType.DISCLOSURE)).sum() / other.sum()
    weights: Floats = np.where(
        other, negative_weight, np.where(origins == FEEDBACK, max(1, negative_weight), 1)
    )
    return weights


def _fit_feature_weights(features: Floats, y_true: Mask, weights: Floats) -> tuple[Floats, float]:
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-9
    model = LogisticRegression(alpha=_FEATURE_PENALTY).fit(
        (features - mean) / deviation, y_true, weights
    )
    mix = model.coef_[0] / deviation
    return mix, float(model.intercept_[0] - mean @ mix)
