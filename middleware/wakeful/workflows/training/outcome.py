"""Trains the outcome model on a helpline's questionnaires or labels."""

import logging
from datetime import UTC, datetime
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.files import analyze_all
from wakeful.schemas.result import Result
from wakeful.settings.root import Settings
from wakeful.workflows.training.components import create_base_analyzer, stage_component
from wakeful_models.evaluation.metrics import compute_auroc
from wakeful_models.outcome.message import read_messages
from wakeful_models.training.outcome.card import (
    compute_validation_scores,
    format_results_table,
    write_card,
)
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.labels import Outcomes
from wakeful_models.training.outcome.sessions import Sample, Session

logger = logging.getLogger(__name__)

_NO_BETTER = "In validation it did no better than length alone. Label more conversations."
_METHOD = """\
Five-fold cross-validation. The mix of the four views was fitted on these same scores, so measure
on other conversations with `wakeful evaluate outcome`."""
_LIMITS = """\
Seekers who answer a questionnaire differ from those who leave. Its weights reflect the wording of
the transcripts, so guard it as you guard them."""


def train_outcome(settings: Settings, data: Outcomes, output_directory: Path) -> Path:
    analyzer = create_base_analyzer(settings, output_directory, "outcome")
    sample, _, notes = analyze_sample(analyzer, data)
    fit = fit_outcome(sample, analyzer.bundle.encoder.fingerprint)
    scores = compute_validation_scores(fit, sample)
    if compute_auroc(sample.improved, fit.logits) <= compute_auroc(
        sample.improved, scores["Length alone"]
    ):
        notes.append(_NO_BETTER)
    for note in notes:
        logger.warning(note)
    origin = (
        f"Trained on {datetime.now(UTC):%Y-%m-%d} from {len(sample.sessions)} conversations in "
        f"`{Path(data.name).name}`, with the labels given there.\n{sample.improved.sum()} of them "
        f"improved. It uses the encoder `{analyzer.bundle.encoder.metadata.name}`."
    )
    with stage_component(analyzer.bundle, output_directory / "outcome") as staging_directory:
        fit.model.save(staging_directory)
        results = f"{_METHOD}\n\n{format_results_table(sample.improved, scores)}"
        card = write_card(staging_directory, "\n\n".join([origin, *notes]), results, _LIMITS)
    return output_directory / "outcome" / card.name


def analyze_sample(analyzer: Analyzer, data: Outcomes) -> tuple[Sample, list[Result], list[str]]:
    """The usable sessions, the bundle's result for each, and notes on what was left out."""
    sessions, results = [], []
    for analyzed in analyze_all(analyzer, data.conversations):
        sessions.append(Session.from_messages(list(read_messages(analyzed.turns).values())))
        if sessions[-1]:
            results.append(analyzed.result)
    notes = list(data.notes)
    if one_sided_count := len(sessions) - len(results):
        notes.append(f"Left out, as the seeker or the counselor never wrote: {one_sided_count}.")
    return Sample.from_outcomes(data, sessions), results, notes
