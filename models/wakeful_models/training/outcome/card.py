"""The model card sections of the outcome model."""

from collections.abc import Mapping
from pathlib import Path

from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.training.model_card import format_table, write_model_card
from wakeful_models.training.outcome.comparisons import cross_validate, predict_from_length
from wakeful_models.training.outcome.fit import VIEWS, Fit
from wakeful_models.training.outcome.sessions import Sample

_SUMMARY = """\
It gives the probability that a seeker would report less distress after a session. It follows "The
Most Effective Interventions for Classification Model Development to Predict Chat Outcomes" (113
Suicide Prevention), and adds recency, words, length and timing."""
_LIMITS = """\
It says nothing about safety: a seeker who has decided to die may
sound calmer. Its influential messages go with an outcome, and need not have caused it. Do not rank
counselors by it, as the hardest chats score lowest."""


def compute_validation_scores(fit: Fit, sample: Sample) -> dict[str, Floats]:
    views = {f"Its {name} alone": view for name, view in zip(VIEWS, fit.views.T, strict=True)}
    length_scores = cross_validate(predict_from_length, sample)
    return {"This model": fit.logits, **views, "Length alone": length_scores}


def format_results_table(improved: Mask, scores_by_model: Mapping[str, Floats]) -> str:
    rows = (
        (
            name,
            f"{roc_auc_score(improved, x):.3f}",
            f"{balanced_accuracy_score(improved, x > 0):.3f}",
        )
        for name, x in scores_by_model.items()
    )
    return format_table(["Model", "AUROC", "Balanced accuracy"], rows)


def write_card(directory: Path, data: str, results: str, limits: str) -> Path:
    limits = f"{_LIMITS}\n\n{limits}"
    return write_model_card(
        directory, name="outcome", summary=_SUMMARY, data=data, results=results, limits=limits
    )
