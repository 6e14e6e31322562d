"""The model card sections of a risk or tag head that a helpline has trained."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from sklearn.metrics import f1_score, roc_auc_score

from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.training.adaptation import HeldOutScores
from wakeful_models.training.model_card import format_table, write_model_card


def format_results_table(thresholds: Mapping[str, float], held_out: HeldOutScores) -> str:
    rows = []
    for column, (label, threshold) in enumerate(thresholds.items()):
        y_true, scores = held_out.y_true[:, column], held_out.scores[:, column]
        auroc = f"{roc_auc_score(y_true, scores):.3f}" if 0 < y_true.mean() < 1 else "n/a"
        f1 = f1_score(y_true, scores >= threshold, zero_division=0)
        rows.append((label, int(y_true.sum()), threshold, f"{f1:.3f}", auroc))
    return format_table(["Label", "Conversations", "Threshold", "F1", "AUROC"], rows)


def write_card(
    directory: Path,
    base: Bundle,
    source_name: str,
    thresholds: Mapping[str, float],
    held_out: HeldOutScores,
) -> Path:
    return write_model_card(
        directory,
        name=directory.name,
        summary="A linear head on the shared encoder, adapted to a helpline's own labels.",
        data=f"Trained on {datetime.now(UTC):%Y-%m-%d} from {len(held_out.y_true)} conversations "
        f"in `{Path(source_name).name}`, with the labels given there.\nIt starts from bundle "
        f"`{base.version}`, with the encoder `{base.encoder.metadata.name}`.\nThe starter "
        "bundle's cards credit the data behind those.",
        results="Three-fold cross-validation of the model alone, without phrase packs. Calibration "
        "and thresholds\nwere fitted on these same scores, so measure on other conversations with "
        f"`wakeful evaluate`.\n\n{format_results_table(thresholds, held_out)}",
        limits="It repeats the habits and the gaps of its labels. Its weights\nreflect the wording "
        "of the transcripts, so guard it as you guard them.",
    )
