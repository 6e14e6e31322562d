"""Prints the sweep as terminal tables."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wakeful.workflows.evaluation.sweep.report import SweepReport, SystemSweep
from wakeful_models.evaluation.results import Estimate

_MAX_PRINTED_DIFFERENCES = 20


def print_sweep(report: SweepReport) -> None:
    console = Console(markup=False, highlight=False)
    for system in report.systems:
        console.print(_build_table(report, system))
    if len(report.systems) > 1:
        console.print(f"Sessions with different levels: {len(report.differences)}.")
        for session in report.differences[:_MAX_PRINTED_DIFFERENCES]:
            label = f", labelled {session.label}" if session.label else ""
            console.print(f"  {session.id!r}: {' and '.join(session.levels)}{label}")
        if len(report.differences) > _MAX_PRINTED_DIFFERENCES:
            console.print("  --html and --json list the rest.")
    console.print(
        f"Rates are per 100 sessions, and a shift is {report.sessions_per_shift} sessions. "
        "* marks the configured risk.threshold.",
        *report.notes,
        sep="\n",
    )


def _build_table(report: SweepReport, system: SystemSweep) -> Table:
    name = system.name if len(report.systems) > 1 else "risk"
    title = f"{name}, {report.session_count} sessions, {report.labelled_count} labelled"
    error_headings = ("misses", "false alerts") if system.current_point.misses_per_100 else ()
    table = Table("threshold", *error_headings, "alerts", "a shift", title=title, box=box.SIMPLE)
    for point in system.points:
        rates = (point.misses_per_100, point.false_alerts_per_100, point.alerts_per_100)
        table.add_row(
            f"{point.threshold:g}{' *' * (point.threshold == system.threshold)}",
            *(_format_rate(rate) for rate in rates if rate),
            f"{point.alerts_per_shift:.1f}",
        )
    return table


def _format_rate(rate: Estimate) -> Text:
    return Text.assemble(f"{rate.value:.1f} ", (f"{rate.low:.1f}-{rate.high:.1f}", "dim"))
