"""`wakeful train helpfulness`, `wakeful evaluate helpfulness` and `wakeful coach`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.cli.cluster import add_cluster_options
from wakeful.cli.options import AsJson, Config, Models, ResultsOut, Transcripts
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
    liwc: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.dic", help="A LIWC dictionary that you license. Repeatable."),
    ] = None,
) -> Path:
    """Learn perceived helpfulness from labels.helpfulness."""
    from wakeful.workflows.training.helpfulness import train_helpfulness

    return train_helpfulness(settings, source, output_directory, liwc or [])


@create_evaluate_command
def evaluate_model(inputs: TaskInputs) -> Report:
    """Measure helpfulness against labels.helpfulness."""
    from wakeful.workflows.evaluation.helpfulness import evaluate_helpfulness_source

    return evaluate_helpfulness_source(inputs.create_analyzer(), inputs.source)


@add_cluster_options
def coach_counselors(
    file: Transcripts,
    out: ResultsOut,
    replies: Annotated[
        bool, typer.Option("--replies", help="Also explain each reply of a session alone.")
    ] = False,
    models: Models = None,
    config: Config = None,
    as_json: AsJson = False,
) -> None:
    """Show which ways of writing raised or lowered helpfulness. For coaching, not for ranking."""
    from wakeful.analysis.analyzer import Analyzer
    from wakeful.analysis.files import check_paths
    from wakeful.settings.root import load_settings
    from wakeful.workflows.evaluation.helpfulness_coaching import coach_source, print_overview
    from wakeful.workflows.sources import open_source

    check_paths(file, out)
    settings = load_settings(config, models)
    source = open_source(file, settings)
    overview = coach_source(Analyzer(settings), source, out, replies)
    if as_json:
        print(overview.model_dump_json(indent=1))
    else:
        print_overview(overview)
