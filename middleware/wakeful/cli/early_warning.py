"""`wakeful train early-warning`, `wakeful evaluate early-warning` and `wakeful word-network`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.cli.options import Config, Models
from wakeful.cli.task_commands import TaskInputs, create_evaluate_command, create_train_command

if TYPE_CHECKING:
    from wakeful.settings.root import Settings
    from wakeful_models.evaluation.results import Report
    from wakeful_models.transcripts.source import Source


@create_train_command
def train_model(
    settings: Settings,
    source: Source,
    output_directory: Path,
    *,
    min_specificity: Annotated[
        float,
        typer.Option(min=0, max=1, help="Leave at least this share of other blocks unraised."),
    ] = 0,
    max_calm_share: Annotated[
        float,
        typer.Option(
            min=0.001,
            max=1,
            help="Raise in at most this share of calm chats. 1 is the paper's rule.",
        ),
    ] = 0.05,
) -> Path:
    """Learn what comes before a disclosure. It needs no labels."""
    from wakeful.workflows.training.early_warning import train_early_warning

    return train_early_warning(settings, source, output_directory, min_specificity, max_calm_share)


@create_evaluate_command
def evaluate_model(inputs: TaskInputs) -> Report:
    """Measure how well the blocks before a disclosure are told from the others."""
    from wakeful.workflows.evaluation.early_warning import evaluate_early_warning_source

    return evaluate_early_warning_source(inputs.create_analyzer(), inputs.source)


def export_network(
    out: Annotated[Path, typer.Option(metavar="FILE.gexf", help="Where the network goes.")],
    models: Models = None,
    config: Config = None,
) -> None:
    """Export the early warning's word network for Gephi."""
    from wakeful.settings.root import load_settings
    from wakeful_models.core.errors import WakefulError
    from wakeful_models.early_warning.model import EarlyWarningModel
    from wakeful_models.pipeline.bundle import Bundle
    from wakeful_models.training.early_warning.gephi import write_gexf

    if out.suffix.lower() != ".gexf":
        raise WakefulError(f"{out}: Gephi needs a name that ends in .gexf.")
    model = Bundle.load(load_settings(config, models).models).get_predictor(EarlyWarningModel)
    if model is None or model.extractor is None:
        raise WakefulError(
            "These models have no word network. Build one with `wakeful train early-warning`, "
            "and name its directory with --models."
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_gexf(model.extractor.network, model.metadata.disclosure_words, out)
    print(f"Done. Open {out} in Gephi.")
