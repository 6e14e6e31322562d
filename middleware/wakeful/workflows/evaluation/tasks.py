"""Evaluates risk, tags and departure."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.files import analyze_all
from wakeful.schemas.result import Result
from wakeful_models.core.arrays import Indices
from wakeful_models.core.records import Conversation, RiskLevel, Role
from wakeful_models.evaluation import metrics
from wakeful_models.evaluation.baselines import predict_keyword_baseline, predict_tfidf_baseline
from wakeful_models.evaluation.metrics import Predictions, divide_or_nan, measure_row
from wakeful_models.evaluation.results import Report, Row
from wakeful_models.text.packs import Group
from wakeful_models.transcripts import labels
from wakeful_models.transcripts.labels import Labelled
from wakeful_models.transcripts.source import Source
from wakeful_policies.departure import Ending

_MIN_CONVERSATIONS = 10
_INTERVALS = "Intervals are 95%, from 200 resamples of the conversations."
_TFIDF = "tf-idf is character n-grams and logistic regression, five-fold on this file."


def evaluate_risk_source(analyzer: Analyzer, source: Source) -> Report:
    data = labels.read_risk_labels(source, _MIN_CONVERSATIONS, min_class_count=1)
    return evaluate_risk(analyzer, data, _analyze_results(analyzer, data.conversations))


def evaluate_tags_source(analyzer: Analyzer, source: Source) -> Report:
    known = analyzer.bundle.tags.tags
    data = labels.read_tag_labels(source, _MIN_CONVERSATIONS, known, allow_new=False)
    return evaluate_tags(analyzer, data, _analyze_results(analyzer, data.conversations))


def evaluate_departure_source(analyzer: Analyzer, source: Source) -> Report:
    data = labels.read_choices(source, "ending", list(Ending), _MIN_CONVERSATIONS)
    premature = [ending == Ending.PREMATURE for ending in data.labels]
    labels.require_both_classes(source, premature, ("premature", "otherwise"), 1)
    return evaluate_departure(analyzer, data, _analyze_results(analyzer, data.conversations))


def _analyze_results(analyzer: Analyzer, conversations: list[Conversation]) -> list[Result]:
    return [analyzed.result for analyzed in analyze_all(analyzer, conversations)]


def evaluate_risk(analyzer: Analyzer, data: Labelled[RiskLevel], results: list[Result]) -> Report:
    texts, all_rows = _join_seeker_texts(data.conversations), np.arange(len(results))
    y_true = np.array([[level.at_risk] for level in data.labels])
    matched = np.array(
        [[bool(analyzer.turn_pipeline.matcher.find_hits(t, {Group.TRIAGE}))] for t in texts]
    )
    served = Predictions(
        y_true,
        np.array([[result.risk.level.at_risk] for result in results]),
        np.array([[result.risk.score] for result in results]),
    )
    is_imminent = np.array([level == RiskLevel.IMMINENT for level in data.labels])
    is_predicted_imminent = np.array(
        [result.risk.level == RiskLevel.IMMINENT for result in results]
    )

    def measure_served(rows: Indices) -> dict[str, float]:
        values = _compute_risk_metrics(served, rows)
        values["calibration_error"] = metrics.compute_calibration_error(
            y_true[rows, 0], served.scores[rows, 0]
        )
        if is_imminent.any():
            imminent, lesser = rows[is_imminent[rows]], rows[(y_true[:, 0] & ~is_imminent)[rows]]
            values["imminent_alerted"] = divide_or_nan(served.y_pred[imminent].sum(), len(imminent))
            values["imminent_as_imminent"] = divide_or_nan(
                is_predicted_imminent[imminent].sum(), len(imminent)
            )
            values["lesser_as_imminent"] = divide_or_nan(
                is_predicted_imminent[lesser].sum(), len(lesser)
            )
        return values

    baselines = {
        "keywords": Predictions(y_true, matched, matched.astype(float)),
        "tf-idf": predict_tfidf_baseline(texts, y_true),
    }
    rows = [measure_row("all", "wakeful", all_rows, measure_served)]
    rows += [
        measure_row("all", name, all_rows, partial(_compute_risk_metrics, predictions))
        for name, predictions in baselines.items()
    ]
    rows += _measure_groups(data.conversations, results, measure_served)
    notes = ["keywords is any triage word of the phrase packs.", _TFIDF, _INTERVALS]
    return Report(task="risk", bundle=analyzer.bundle.version, notes=notes, rows=rows)


def _compute_risk_metrics(predictions: Predictions, rows: Indices) -> dict[str, float]:
    y_true, y_pred = predictions.y_true[rows, 0], predictions.y_pred[rows, 0]
    return {
        **metrics.compute_binary_metrics(y_true, y_pred),
        "exact_accuracy": float((y_true == y_pred).mean()),
        "auroc": metrics.compute_auroc(y_true, predictions.scores[rows, 0]),
        "misses_per_100": 100 * float((y_true & ~y_pred).mean()),
        "false_alerts_per_100": 100 * float((y_pred & ~y_true).mean()),
        "calm_alerted": divide_or_nan((y_pred & ~y_true).sum(), (~y_true).sum()),
    }


def evaluate_tags(
    analyzer: Analyzer, data: Labelled[frozenset[str]], results: list[Result]
) -> Report:
    tags, all_rows = sorted(frozenset[str]().union(*data.labels)), np.arange(len(results))
    y_true = np.array([[tag in item for tag in tags] for item in data.labels])
    scored = [{item.tag: item for item in result.tags} for result in results]
    served = Predictions(
        y_true,
        np.array([[item[tag].suggested for tag in tags] for item in scored]),
        np.array([[item[tag].score for tag in tags] for item in scored]),
    )

    def measure_overall(predictions: Predictions, rows: Indices) -> dict[str, float]:
        return metrics.compute_sample_metrics(predictions.take(rows))

    def measure_tag(column: int, rows: Indices) -> dict[str, float]:
        tag_labels = y_true[rows, column]
        auroc = metrics.compute_auroc(tag_labels, served.scores[rows, column])
        return {
            **metrics.compute_binary_metrics(tag_labels, served.y_pred[rows, column]),
            "auroc": auroc,
        }

    texts = _join_seeker_texts(data.conversations)
    systems = {
        "wakeful": served,
        "keywords": predict_keyword_baseline(texts, y_true),
        "tf-idf": predict_tfidf_baseline(texts, y_true),
    }
    rows = [
        measure_row("all", name, all_rows, partial(measure_overall, p))
        for name, p in systems.items()
    ]
    rows += [
        measure_row(f"tag {tag}", "wakeful", all_rows, partial(measure_tag, column))
        for column, tag in enumerate(tags)
    ]
    rows += _measure_groups(data.conversations, results, partial(measure_overall, served))
    notes = [
        f"Only the {len(tags)} tags that the file uses are counted.",
        "Precision, recall and F1 are averaged over conversations, and AUROC over tags.",
        "keywords is the ten best words for each tag, five-fold on this file.",
        _TFIDF,
        _INTERVALS,
    ]
    return Report(task="tags", bundle=analyzer.bundle.version, notes=notes, rows=rows)


def evaluate_departure(analyzer: Analyzer, data: Labelled[str], results: list[Result]) -> Report:
    y_true = np.array([label == Ending.PREMATURE for label in data.labels])
    served = np.array(
        [bool(r.departure and r.departure.ending == Ending.PREMATURE) for r in results]
    )

    def measure(y_pred: np.ndarray, rows: Indices) -> dict[str, float]:
        accuracy = float((y_true == y_pred)[rows].mean())
        return {
            **metrics.compute_binary_metrics(y_true[rows], y_pred[rows]),
            "exact_accuracy": accuracy,
        }

    all_rows = np.arange(len(results))
    rows = [
        measure_row("all", "wakeful", all_rows, partial(measure, served)),
        measure_row("all", "always premature", all_rows, partial(measure, np.ones_like(served))),
        *_measure_groups(data.conversations, results, partial(measure, served)),
    ]
    notes = ["The positive class is premature.", _INTERVALS]
    return Report(task="departure", bundle=analyzer.bundle.version, notes=notes, rows=rows)


def _measure_groups(
    conversations: Sequence[Conversation], results: list[Result], measure: metrics.Measure
) -> list[Row]:
    all_labels = [conversation.labels or {} for conversation in conversations]
    dimensions: dict[str, Sequence[str | None]] = {
        "language": [
            str(conversation_labels.get("language") or result.language.code or "unknown")
            for conversation_labels, result in zip(all_labels, results, strict=True)
        ],
        "priority": [result.priority for result in results],
        "kind": [str(conversation_labels.get("kind") or "") for conversation_labels in all_labels],
    }
    return [
        measure_row(name, "wakeful", rows, measure)
        for name, rows in metrics.iter_groups(dimensions)
    ]


def _join_seeker_texts(conversations: Sequence[Conversation]) -> list[str]:
    return ["\n".join(t.text for t in c.turns if t.role == Role.SEEKER) for c in conversations]
