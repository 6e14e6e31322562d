"""Decorators that add the shared arguments and steps of `wakeful train` and `wakeful evaluate`.

A decorated function declares only its own options, as keyword-only parameters.
"""

import inspect
from annotationlib import Format
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from wakeful.cli.options import AsJson, BundleOut, Config, Labels, Models, Transcripts

if TYPE_CHECKING:
    from wakeful.analysis.analyzer import Analyzer
    from wakeful.settings.root import Settings
    from wakeful.workflows.evaluation.sweep.report import SweepReport
    from wakeful_models.evaluation.results import Report
    from wakeful_models.transcripts.source import Source

type Command = Callable[..., None]


@dataclass(frozen=True)
class TaskInputs:
    """The loaded settings and source, and the options that the settings came from."""

    settings: Settings
    source: Source
    models: Path | None
    config: Path | None

    def create_analyzer(self) -> Analyzer:
        from wakeful.analysis.analyzer import Analyzer

        return Analyzer(self.settings)


def create_train_command(train: Callable[..., Path]) -> Command:
    """Wrap `train(settings, source, output_directory, **options)`, which returns the card path."""

    def run_command(
        file: Transcripts,
        out: BundleOut,
        labels: Labels = None,
        models: Models = None,
        config: Config = None,
        **options: Any,
    ) -> None:
        from wakeful.settings.root import load_settings
        from wakeful.workflows.sources import open_source

        settings = load_settings(config, models)
        card = train(settings, open_source(file, settings, labels), out, **options)
        print(f"Done. Use it with --models {out}. Its results are in {card}.")

    return _merge_options(run_command, train)


def create_evaluate_command(evaluate: Callable[..., Report | SweepReport]) -> Command:
    """Wrap `evaluate(inputs, **options)`, and print its report."""

    def run_command(
        file: Transcripts,
        labels: Labels = None,
        models: Models = None,
        config: Config = None,
        as_json: AsJson = False,
        **options: Any,
    ) -> None:
        from wakeful.settings.root import load_settings
        from wakeful.workflows.evaluation.tables import print_report
        from wakeful.workflows.sources import open_source

        settings = load_settings(config, models)
        source = open_source(file, settings, labels)
        report = evaluate(TaskInputs(settings, source, models, config), **options)
        if as_json:
            print(report.model_dump_json(indent=1))
        else:
            print_report(report)

    return _merge_options(run_command, evaluate)


def _merge_options(command: Any, task: Callable[..., object]) -> Command:
    """Replace `**options` in the signature that Typer reads with `task`'s keyword-only options."""
    *shared, _ = inspect.signature(command).parameters.values()
    declared = inspect.signature(task, annotation_format=Format.FORWARDREF).parameters.values()
    parameters = [*shared, *(p for p in declared if p.kind == p.KEYWORD_ONLY)]
    command.__signature__, command.__doc__ = inspect.Signature(parameters), task.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return cast(Command, command)
