"""`wakeful train outcome` and `wakeful evaluate outcome`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.cli.task_commands import TaskInputs, create_evaluate_command, create_train_command

if TYPE_CHECKING:
    from wakeful.settings.root import Settings
    from wakeful_models.evaluation.results import Report
    from wakeful_models.transcripts.source import Source

LowestAnswer = Annotated[
    float | None,
    typer.Option(help="The best answer on your scale. Otherwise 1, or any lower answer given."),
]


@create_train_command
def train_model(
    settings: Settings,
    source: Source,
    output_directory: Path,
    *,
    lowest_answer: LowestAnswer = None,
    tune_encoder: Annotated[
        bool,
        typer.Option("--tune-encoder", help="First tune the encoder, and fit every head again."),
    ] = False,
    public: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The public sets, for --tune-encoder.")
    ] = None,
    examples: Annotated[
        Path, typer.Option(metavar="DIR", help="The written examples, for --tune-encoder.")
    ] = Path("models/examples/train"),
) -> Path:
    """Learn which sessions help, from labels.survey or labels.improved."""
    from wakeful.workflows.training.outcome import train_outcome
    from wakeful_models.core.errors import WakefulError
    from wakeful_models.training.outcome.labels import read_outcomes

    if tune_encoder != (public is not None):
        raise WakefulError(
            "Give --tune-encoder and --public together: risk and tags must be fitted again on a "
            "tuned encoder. docs/training.md lists the public sets."
        )
    data = read_outcomes(source, lowest_answer)
    if public:
        from wakeful.workflows.training.outcome_tuning import start_tuned_bundle

        start_tuned_bundle(settings, data, examples, public, output_directory)
        settings = settings.model_copy(update={"models": output_directory})
    return train_outcome(settings, data, output_directory)


@create_evaluate_command
def evaluate_model(
    inputs: TaskInputs,
    *,
    lowest_answer: LowestAnswer = None,
    include_truncated: Annotated[
        bool,
        typer.Option("--truncated-encoders", help="Add the paper's two tuned encoders. Very slow."),
    ] = False,
) -> Report:
    """Measure outcome prediction against labels.survey or labels.improved."""
    from wakeful.workflows.evaluation.outcome import evaluate_outcome_source

    return evaluate_outcome_source(
        inputs.create_analyzer(), inputs.source, lowest_answer, include_truncated
    )
