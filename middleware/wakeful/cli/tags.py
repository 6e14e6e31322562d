"""`wakeful train tags` and `wakeful evaluate tags`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
    skip_rare_tags: Annotated[
        bool, typer.Option("--skip-rare-tags", help="Leave out new tags with too few examples.")
    ] = False,
    long_context: Annotated[
        str, typer.Option(metavar="ENCODER", help="Also fine-tune the paper's ensemble from it.")
    ] = "",
    learning_rate: Annotated[float, typer.Option(min=0, help="For --long-context.")] = 2e-5,
) -> Path:
    """Learn issue tags, a helpline's own too, from labels.tags."""
    from wakeful.workflows.training.heads import train_tags

    recipe = None
    if long_context:
        from wakeful_models.training.long_context import Recipe

        recipe = Recipe(long_context, learning_rate)
        # Validate the encoder name before the slow analysis of the transcripts.
        recipe.load_tokenizer()
    return train_tags(settings, source, output_directory, skip_rare_tags, recipe)


@create_evaluate_command
def evaluate_model(inputs: TaskInputs) -> Report:
    """Measure tags against labels.tags."""
    from wakeful.workflows.evaluation.tasks import evaluate_tags_source

    return evaluate_tags_source(inputs.create_analyzer(), inputs.source)
