"""Builds the early-warning model from a helpline's own conversations."""

import logging
from datetime import UTC, datetime
from pathlib import Path

from wakeful.settings.root import Settings
from wakeful.workflows.training.components import create_base_analyzer, stage_component
from wakeful.workflows.training.early_warning_chats import read_chats
from wakeful_models.early_warning.model import EarlyWarningModel
from wakeful_models.early_warning.network import MAX_VOCABULARY_SIZE
from wakeful_models.training.early_warning.card import write_card
from wakeful_models.training.early_warning.examples import Limits
from wakeful_models.training.early_warning.fit import fit_early_warning
from wakeful_models.training.early_warning.statistics import MIN_USABLE_AUROC
from wakeful_models.transcripts.source import Source

logger = logging.getLogger(__name__)


def train_early_warning(
    settings: Settings,
    source: Source,
    output_directory: Path,
    min_specificity: float,
    max_calm_share: float,
) -> Path:
    analyzer = create_base_analyzer(settings, output_directory, "early-warning")
    marked_chats, base = read_chats(analyzer, source), analyzer.bundle
    trained = fit_early_warning(
        source.name,
        marked_chats.chats,
        analyzer.turn_pipeline,
        Limits(MAX_VOCABULARY_SIZE),
        min_specificity,
        max_calm_share,
    )
    model = trained.model
    verdict = f"It is switched on, as it reached AUROC {MIN_USABLE_AUROC} in cross-validation."
    # Retraining may run unattended, and a near-chance signal only causes alert fatigue.
    if trained.auroc < MIN_USABLE_AUROC:
        verdict = (
            f"The early warning is switched off: it reached AUROC {trained.auroc:.2f} in training, "
            f"and needs {MIN_USABLE_AUROC}. Train it again with more conversations."
        )
        model = EarlyWarningModel.create_disabled(model.metadata.encoder, verdict)
        logger.warning(verdict)
    data = (
        f"Trained on {datetime.now(UTC):%Y-%m-%d} from {len(marked_chats.chats)} conversations in "
        f"`{Path(source.name).name}`. The disclosures {marked_chats.disclosure_origin}. It uses "
        f"the encoder and the risk model of bundle `{base.version}`, whose cards credit their data."
    )
    with stage_component(base, output_directory / "early_warning") as staging_directory:
        model.save(staging_directory)
        card = write_card(staging_directory, trained, data, verdict)
    return output_directory / "early_warning" / card.name
