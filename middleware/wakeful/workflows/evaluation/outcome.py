"""Evaluates outcome prediction."""

from collections.abc import Callable
from functools import partial

import numpy as np
from rich.console import Console
from rich.progress import track

from wakeful.analysis.analyzer import Analyzer
from wakeful.workflows.training.outcome import analyze_sample
from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.evaluation import metrics
from wakeful_models.evaluation.metrics import divide_or_nan, measure_row
from wakeful_models.evaluation.results import Report
from wakeful_models.outcome.model import OutcomeModel
from wakeful_models.training.outcome.comparisons import COMPARISONS, cross_validate
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.labels import read_outcomes
from wakeful_models.transcripts.source import Source

_NOTES = [
    "wakeful is the bundle as it is. Every other model is trained five-fold on this file: "
    "retrained is Wakeful's own, and weighted average is the paper's.",
    "The positive class is improved. Precision, recall, F1 and accuracy count the two classes "
    "equally, as the paper does.",
    "Intervals are 95%, from 200 resamples of the conversations.",
]


def evaluate_outcome_source(
    analyzer: Analyzer, source: Source, lowest_answer: float | None, truncated: bool
) -> Report:
    sample, results, notes = analyze_sample(analyzer, read_outcomes(source, lowest_answer))
    bundle, y_true, all_rows = analyzer.bundle, sample.improved, np.arange(len(results))
    comparisons = dict(COMPARISONS)
    if truncated:
        from wakeful_models.training.outcome.truncated import build_truncated_comparisons

        comparisons |= build_truncated_comparisons(bundle.encoder)
    else:
        notes.append("--truncated-encoders adds the paper's two tuned encoders.")
    scores = {"retrained": fit_outcome(sample, bundle.encoder.fingerprint).logits}
    for name in track(comparisons, "Fitting the comparisons", console=Console(stderr=True)):
        scores[name] = cross_validate(comparisons[name], sample)
    rows = [
        measure_row(
            f"model {name}", name, all_rows, partial(_compute_balanced_metrics, y_true, values)
        )
        for name, values in scores.items()
    ]

    probabilities = [result.outcome.improved_probability for result in results if result.outcome]
    if (model := bundle.get_predictor(OutcomeModel)) and len(probabilities) == len(results):
        measure = _build_served_measure(
            y_true, np.array(probabilities), model.metadata.improved_share
        )
        languages = metrics.iter_groups({"language": [result.language.code for result in results]})
        rows.insert(0, measure_row("all", "wakeful", all_rows, measure))
        rows += [measure_row(name, "wakeful", values, measure) for name, values in languages]
        if model.metadata.starter:
            notes.append("The bundle's is the starter model.")
    else:
        reason = next(result.unavailable["outcome"] for result in results if not result.outcome)
        notes.append(f"The bundle gives no prediction. {reason}")
    return Report(task="outcome", bundle=bundle.version, notes=notes + _NOTES, rows=rows)


def _build_served_measure(
    y_true: Mask, probabilities: Floats, improved_share: float
) -> Callable[[Indices], dict[str, float]]:
    def measure(rows: Indices) -> dict[str, float]:
        error = metrics.compute_calibration_error(y_true[rows], probabilities[rows])
        values = _compute_balanced_metrics(y_true, probabilities - improved_share, rows)
        return {**values, "calibration_error": error}

    return measure


def _compute_balanced_metrics(all_labels: Mask, scores: Floats, rows: Indices) -> dict[str, float]:
    y_true, y_pred = all_labels[rows], scores[rows] > 0
    recall = divide_or_nan((y_pred & y_true).sum(), y_true.sum())
    false_positive_rate = divide_or_nan((y_pred & ~y_true).sum(), (~y_true).sum())
    return {
        "precision": divide_or_nan(recall, recall + false_positive_rate),
        "recall": recall,
        "f1": 2 * recall / (1 + recall + false_positive_rate),
        "balanced_accuracy": (1 + recall - false_positive_rate) / 2,
        "auroc": metrics.compute_auroc(y_true, scores[rows]),
    }
