"""The model card sections of the helpfulness model."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from wakeful_models.core.arrays import Floats
from wakeful_models.helpfulness.coaching import Coach
from wakeful_models.helpfulness.overview import Cumulative, Overview, Summary
from wakeful_models.text.chinese import Segmenter
from wakeful_models.training.helpfulness.fit import SOURCE_SETS, Fit
from wakeful_models.training.helpfulness.sample import Sample
from wakeful_models.training.helpfulness.validation import compute_metrics, predict_baselines
from wakeful_models.training.model_card import format_table, write_model_card
from wakeful_models.training.progress import track_progress

_MAX_EXPLAINED = 1_000
_SHOWN_CUES = 15
_SHOWN_WORDS = 8


def write_card(
    directory: Path, fit: Fit, sample: Sample, segmenter: Segmenter, origin: str, limits: str
) -> Path:
    """`origin` credits the data, and `limits` adds to those that every such model has."""
    coach, metadata = Coach(fit.model, segmenter), fit.model.metadata
    summary, step = Summary(coach), 1 + len(sample.rated) // _MAX_EXPLAINED
    for rated in track_progress(sample.rated[::step], "Explaining"):
        summary.add(coach.explain_exchange(rated.exchange, rated.language))
    overview = summary.build_overview()
    regressors = (
        [name, *(_format_cell(sample, scores) for scores in entry.values())]
        for name, entry in fit.by_regressor.items()
    )
    selection = [_format_cell(sample, scores) for scores in fit.by_cue_count.values()]
    topics = (
        [kind, ", ".join(words.split()[:_SHOWN_WORDS])]
        for kind, entry in metadata.topics.items()
        for words in entry.values()
    )
    results = f"""\
Ten-fold validation on the {len(sample.rated):,} training conversations, grouped by question.
These folds also chose the regressor, the cues and the blend, which flatters the model a little.

{format_results_table(sample, {"This model": fit.scores})}

It uses {len(coach.cues)} cues, and the regressor `{metadata.regressor}`.

Each regressor alone, by the cues' source, as mean absolute error / Spearman:

{format_table(["", *SOURCE_SETS], regressors)}

The forest with only the strongest cues by SHAP:

{format_table(map(str, fit.by_cue_count), [selection])}

### What moves its scores

SHAP values on {overview.count:,} of the training conversations.

{_format_shap_tables(overview)}

### Topics

{format_table(["Kind", "Commonest words"], topics)}"""
    return write_model_card(
        directory,
        name="helpfulness",
        summary="It rates how helpful a counselor's replies would be found.",
        data=origin,
        results=results,
        limits="It is coaching material, never a ranking of counselors. A cue\ngoes with the "
        f"labels; that does not show that it causes them. {limits}",
    )


def format_results_table(sample: Sample, systems: Mapping[str, Floats]) -> str:
    rows = (
        [name.capitalize(), *_format_cell(sample, scores).split(" / ")]
        for name, scores in {**systems, **predict_baselines(sample)}.items()
    )
    return format_table(["", "Mean absolute error", "Spearman"], rows)


def _format_shap_tables(overview: Overview) -> str:
    def format_sums(title: str, groups: dict[str, Cumulative]) -> str:
        rows = (
            [name, f"{entry.positive:+.3f}", f"{entry.negative:+.3f}", f"{entry.share:.1%}"]
            for name, entry in groups.items()
        )
        return format_table([title, "Positive", "Negative", "Share"], rows)

    cues = ([c.cue, f"{c.strength:.4f}", f"{c.direction:+.2f}"] for c in overview.cues)
    clusters = ([c.resembles or "none", ", ".join(c.cues)] for c in overview.clusters)
    tables = [
        format_table(["Cue", "Strength", "Direction"], list(cues)[:_SHOWN_CUES]),
        format_sums("Source", overview.by_source),
        format_sums("Type", overview.by_type),
        format_sums("The paper's style", overview.styles),
        format_table(["Nearest style", "Cues whose SHAP values move together"], clusters),
    ]
    return "\n\n".join(tables)


def _format_cell(sample: Sample, scores: Floats) -> str:
    figures = compute_metrics(sample.labels, scores).values()
    return " / ".join("n/a" if np.isnan(figure) else f"{figure:.3f}" for figure in figures)
