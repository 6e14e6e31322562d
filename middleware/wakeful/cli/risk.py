"""`wakeful train risk` and `wakeful evaluate risk`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.cli.task_commands import TaskInputs, create_evaluate_command, create_train_command

if TYPE_CHECKING:
    from wakeful.settings.root import Settings
    from wakeful.workflows.evaluation.sweep.report import SweepReport
    from wakeful_models.evaluation.results import Report
    from wakeful_models.transcripts.source import Source


@create_train_command
def train_model(settings: Settings, source: Source, output_directory: Path) -> Path:
    """Learn suicide risk from labels.risk."""
    from wakeful.workflows.training.heads import train_risk

    return train_risk(settings, source, output_directory)


@create_evaluate_command
def evaluate_model(
    inputs: TaskInputs,
    *,
    sweep: Annotated[
        bool,
        typer.Option(
            "--sweep",
            help="Give alerts, misses and false alerts at each threshold. Labels are optional.",
        ),
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Plot the sweep, and quote each error's words."),
    ] = None,
    sessions_per_shift: Annotated[
        int, typer.Option(min=1, help="The sessions in one of your shifts, for the sweep.")
    ] = 40,
    compare_models: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also sweep this bundle, or `starter`."),
    ] = None,
    compare_config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also sweep these settings.")
    ] = None,
    sample: Annotated[
        Path | None,
        typer.Option(metavar="FILE.xlsx", help="Write sessions for staff to label, for --labels."),
    ] = None,
    sample_size: Annotated[int, typer.Option(min=10, max=5_000, help="For --sample.")] = 140,
) -> Report | SweepReport:
    """Measure risk against labels.risk, or choose a threshold with --sweep."""
    if not (sweep or html or sample or compare_models or compare_config):
        from wakeful.workflows.evaluation.tasks import evaluate_risk_source

        return evaluate_risk_source(inputs.create_analyzer(), inputs.source)

    from wakeful.analysis.analyzer import Analyzer
    from wakeful.settings.root import load_settings
    from wakeful.workflows.evaluation.sweep.run import SweepOptions, run_sweep

    options = SweepOptions(sessions_per_shift, sample_size, html, sample)
    analyzers = {"Current": inputs.create_analyzer()}
    if compare_models or compare_config:
        settings = load_settings(compare_config or inputs.config, compare_models or inputs.models)
        if compare_models == Path("starter") and not compare_models.exists():
            settings = settings.model_copy(update={"models": None})
        analyzers["Compared"] = Analyzer(settings)
    return run_sweep(analyzers, inputs.source, options)
