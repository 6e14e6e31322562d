"""Prints a report as tables that fit a terminal."""

from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wakeful.workflows.evaluation.sweep.report import SweepReport
from wakeful.workflows.evaluation.sweep.tables import print_sweep
from wakeful_models.evaluation.results import Estimate, Report, Row

_BREAKDOWN_METRICS = (
    "precision",
    "recall",
    "f1",
    "auroc",
    "calm_alerted",
    "balanced_accuracy",
    "mae",
    "spearman",
)


def print_report(report: Report | SweepReport) -> None:
    if isinstance(report, SweepReport):
        print_sweep(report)
        return
    console = Console()
    for dimension, group in groupby(report.rows, key=lambda row: row.group.split()[0]):
        rows = list(group)
        console.print(
            _build_overall_table(report, rows)
            if dimension == "all"
            else _build_breakdown_table(dimension, rows)
        )
    for note in report.notes:
        console.print(note, highlight=False)


def _build_overall_table(report: Report, rows: list[Row]) -> Table:
    title = f"{report.task}, {rows[0].count} conversations"
    table = Table("", *(row.system for row in rows), title=title, box=box.SIMPLE)
    for name in rows[0].metrics:
        table.add_row(
            name.replace("_", " "), *(_format_cell(row.metrics.get(name)) for row in rows)
        )
    return table


def _build_breakdown_table(dimension: str, rows: list[Row]) -> Table:
    names = [name for name in _BREAKDOWN_METRICS if any(name in row.metrics for row in rows)]
    table = Table(dimension, "n", *(name.replace("_", " ") for name in names), box=box.SIMPLE)
    for row in rows:
        cells = (_format_cell(row.metrics.get(name)) for name in names)
        table.add_row(Text(row.group.partition(" ")[2]), str(row.count), *cells)
    return table


def _format_cell(estimate: Estimate | None) -> Text:
    if estimate is None:
        return Text()
    return Text.assemble(
        f"{estimate.value:.3f} ", (f"{estimate.low:.2f}-{estimate.high:.2f}", "dim")
    )
