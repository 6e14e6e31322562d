"""Evaluates the helpfulness model."""

import numpy as np

from wakeful.analysis.analyzer import Analyzer
from wakeful.workflows.training.helpfulness import read_exchanges
from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.errors import WakefulError
from wakeful_models.evaluation.metrics import iter_groups, measure_row
from wakeful_models.evaluation.results import Report, Row
from wakeful_models.helpfulness.model import HelpfulnessModel
from wakeful_models.training.helpfulness import validation
from wakeful_models.training.helpfulness.fit import build_examples
from wakeful_models.training.helpfulness.regressors import REGRESSORS
from wakeful_models.training.helpfulness.sample import Sample, read_ratings
from wakeful_models.training.progress import track_progress
from wakeful_models.transcripts.labels import Labelled
from wakeful_models.transcripts.source import Source

_NOTES = (
    "mae is the mean absolute error. The starter's is in votes, whatever your labels' scale.",
    "constant is the median label, and length alone a line on the counselor's word count.",
    "The regressors read only the paper's cues, ten-fold on this file.",
    "Intervals are 95%, from 200 resamples that keep the answers to one question together.",
)


def require_helpfulness_model(analyzer: Analyzer) -> HelpfulnessModel:
    if (model := analyzer.bundle.get_predictor(HelpfulnessModel)) is None:
        raise WakefulError(
            "The bundle has no helpfulness model. Make one with `wakeful train helpfulness`."
        )
    return model


def evaluate_helpfulness_source(analyzer: Analyzer, source: Source) -> Report:
    return evaluate_helpfulness(analyzer, str(source), read_ratings(source))


def evaluate_helpfulness(analyzer: Analyzer, source_name: str, data: Labelled[float]) -> Report:
    model = require_helpfulness_model(analyzer)
    rated = read_exchanges(analyzer, data)
    sample = Sample.from_rated(
        source_name,
        ((item, model.get_unavailable_reason(item.exchange, item.language)) for item in rated),
    )
    model_scores = np.array(
        [model.rate_exchange(item.exchange, item.language).score for item in sample.rated]
    )
    all_rows = np.arange(len(model_scores))
    systems = {"wakeful": model_scores, **validation.predict_baselines(sample)}
    rows = [
        _measure_grouped_row("all", name, sample, scores, all_rows)
        for name, scores in systems.items()
    ]
    examples, columns = (
        build_examples(sample, model.extractor),
        np.arange(len(model.extractor.cues)),
    )
    for name in track_progress(REGRESSORS, "Validating the five regressors"):
        scores = validation.validate(name, sample, examples, columns)
        rows.append(_measure_grouped_row(f"regressor {name}", name, sample, scores, all_rows))
    by_language = iter_groups({"language": [item.language for item in sample.rated]})
    rows += [
        _measure_grouped_row(group, "wakeful", sample, model_scores, item)
        for group, item in by_language
    ]
    notes = [*sample.notes, *_NOTES]
    return Report(task="helpfulness", bundle=analyzer.bundle.version, notes=notes, rows=rows)


def _measure_grouped_row(
    group: str, system: str, sample: Sample, scores: Floats, rows: Indices
) -> Row:
    units = sample.units[rows]
    members = [rows[units == unit] for unit in np.unique(units)]

    def measure(unit_indices: Indices) -> dict[str, float]:
        sampled_rows = np.concatenate([members[index] for index in unit_indices])
        return validation.compute_metrics(sample.labels[sampled_rows], scores[sampled_rows])

    row = measure_row(group, system, np.arange(len(members)), measure)
    return row.model_copy(update={"count": len(rows)})
