"""Evaluates the early warning: prior blocks against other blocks, as in the paper."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from wakeful.analysis.analyzer import Analyzer
from wakeful.workflows.training.early_warning_chats import read_chats
from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.core.errors import WakefulError
from wakeful_models.early_warning.blocks import BlockType, Chat, Window, group_blocks_by_type
from wakeful_models.early_warning.model import EarlyWarningModel
from wakeful_models.early_warning.network import WordNetwork, build_block
from wakeful_models.early_warning.words import extract_words
from wakeful_models.evaluation.baselines import predict_tfidf_baseline
from wakeful_models.evaluation.metrics import compute_auroc, divide_or_nan, measure_row
from wakeful_models.evaluation.results import Report, Row
from wakeful_models.text.chinese import Segmenter
from wakeful_models.training.early_warning.scoring import Scored, score_windows
from wakeful_models.training.early_warning.statistics import ZTest, run_modularity_test
from wakeful_models.transcripts.source import Source

_MIN_BLOCKS = 5
_MAX_OTHER_BLOCKS = 2_000


def evaluate_early_warning_source(analyzer: Analyzer, source: Source) -> Report:
    marked_chats, model = (
        read_chats(analyzer, source),
        analyzer.bundle.get_predictor(EarlyWarningModel),
    )
    windows, y_true = choose_blocks(marked_chats.chats)
    counts = f"{y_true.sum()} prior blocks and {(~y_true).sum()} other blocks"
    if min(y_true.sum(), (~y_true).sum()) < _MIN_BLOCKS:
        raise WakefulError(
            f"{source}: too few examples, with {counts}. Both classes are needed, with at least "
            f"{_MIN_BLOCKS} of each. A prior block is ten seeker messages before a disclosure."
        )
    notes, scored = [f"{counts}. The file's disclosures {marked_chats.disclosure_origin}."], None
    if model and model.extractor:
        scored = score_windows(model, analyzer.turn_pipeline, windows)
        segmenter = analyzer.turn_pipeline.matcher.segmenter
        notes += run_z_tests(model.extractor.network, segmenter, windows, y_true, scored)
    else:
        reason = model.metadata.off_reason if model else "These models have no early warning."
        notes.append(f"Only the baselines are shown. {reason}")
    notes += [
        "s-score is the paper's method alone, and messages the message vectors alone.",
        "tf-idf is character n-grams and logistic regression, five-fold on this file.",
        "position ranks earlier blocks higher. Matched AUROC compares only blocks at one position.",
        "Intervals are 95%, from 200 resamples of the conversations.",
    ]
    texts = ["\n".join(window.texts) for window in windows]
    tfidf = predict_tfidf_baseline(texts, y_true[:, None]).scores[:, 0]
    rows = measure_blocks(windows, y_true, scored, tfidf)
    return Report(task="early-warning", bundle=analyzer.bundle.version, notes=notes, rows=rows)


def choose_blocks(chats: list[Chat]) -> tuple[list[Window], Mask]:
    """Every prior block, and a sample of the others.

    No two others share a conversation, or the baseline could learn to know a calm one again.
    """
    blocks = group_blocks_by_type(chats)
    prior, pool = blocks[BlockType.PRIOR], blocks[BlockType.OTHER]
    others: dict[str, Window] = {}
    for window in random.Random(0).sample(pool, len(pool)):
        others.setdefault(window.chat.id, window)
    windows = prior + list(others.values())[:_MAX_OTHER_BLOCKS]
    return windows, np.arange(len(windows)) < len(prior)


def run_z_tests(
    network: WordNetwork,
    segmenter: Segmenter,
    windows: Sequence[Window],
    y_true: Mask,
    scored: Scored,
) -> list[str]:
    prior, other = (scored.s_scores[scored.is_scored & side] for side in (y_true, ~y_true))
    if min(len(prior), len(other)) < _MIN_BLOCKS:
        return ["Too few blocks have words that the model knows for the paper's z-tests."]
    blocks = [
        build_block(
            network.lookup_words(extract_words(text, segmenter)) for text in windows[row].texts
        )
        for row in np.flatnonzero(scored.is_scored).tolist()
    ]
    return [
        f"Modularity, block spread against random words: {run_modularity_test(network, blocks)}.",
        f"s-score of prior blocks against other blocks: {ZTest.from_samples(prior, other)}.",
    ]


def measure_blocks(
    windows: Sequence[Window], y_true: Mask, scored: Scored | None, tfidf: Floats
) -> list[Row]:
    """A block with no score counts as the lowest, and as not raised."""
    starts, members = np.array([window.start for window in windows]), defaultdict(list)
    for row, window in enumerate(windows):
        members[window.chat.id].append(row)
    conversations = list(members.values())

    def measure(
        scores: Floats, served: Scored | None, conversation_indices: Indices
    ) -> dict[str, float]:
        rows = np.array(
            [row for conversation in conversation_indices for row in conversations[conversation]]
        )
        row_labels = y_true[rows]
        values = {
            "auroc": compute_auroc(row_labels, scores[rows]),
            "matched_auroc": _compute_matched_auroc(row_labels, scores[rows], starts[rows]),
        }
        if served:
            values["sensitivity"] = divide_or_nan(
                served.raised[rows][row_labels].sum(), row_labels.sum()
            )
            values["specificity"] = divide_or_nan(
                (~served.raised[rows][~row_labels]).sum(), (~row_labels).sum()
            )
            values["scored"] = float(served.is_scored[rows].mean())
        return values

    systems = {"tf-idf": tfidf, "position": -starts.astype(float)}
    if scored:
        components = {"s-score": -scored.s_scores, "messages": scored.message_scores}
        systems = {"wakeful": scored.scores, **components, **systems}
    all_rows = np.arange(len(conversations))
    return [
        measure_row(
            "all", name, all_rows, partial(measure, scores, scored if name == "wakeful" else None)
        )
        for name, scores in systems.items()
    ]


def _compute_matched_auroc(y_true: Mask, scores: Floats, starts: Indices) -> float:
    """Return AUROC among blocks with the same start index, which removes the effect of position."""
    total = count = 0.0
    for start in np.unique(starts[y_true]):
        is_same_start = starts == start
        if not y_true[is_same_start].all():
            total += y_true[is_same_start].sum() * compute_auroc(
                y_true[is_same_start], scores[is_same_start]
            )
            count += y_true[is_same_start].sum()
    return divide_or_nan(total, count)
