"""`wakeful report`."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wakeful.cli.cluster import add_cluster_options
from wakeful.cli.options import Config, Labels, Models, Transcripts
from wakeful.cli.store import open_store
from wakeful.report.scope import KEYWORD_TURNS, MIN_GROUP_SIZE, Scope
from wakeful_models.core.errors import WakefulError

if TYPE_CHECKING:
    from wakeful.settings.root import Settings


def _build_date_option(name: str, help_text: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help_text)


@add_cluster_options
def write_report(
    file: Transcripts,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where the report goes.")],
    xlsx: Annotated[
        Path | None, typer.Option(metavar="FILE.xlsx", help="Also write every table here.")
    ] = None,
    first: Annotated[datetime | None, _build_date_option("--from", "The first day.")] = None,
    last: Annotated[datetime | None, _build_date_option("--to", "The last day.")] = None,
    sections: Annotated[
        str | None, typer.Option(metavar="A,B", help="The sections to include, in order.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Break down by it. Repeatable.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The report's heading.")] = None,
    logo: Annotated[Path | None, typer.Option(metavar="IMAGE", help="The helpline's logo.")] = None,
    starter_plots: Annotated[
        bool, typer.Option("--starter-plots", help="Plot the starter's outcome and helpfulness.")
    ] = False,
    labels: Labels = None,
    models: Models = None,
    config: Config = None,
    min_group_size: Annotated[
        int, typer.Option("--smallest-group", min=MIN_GROUP_SIZE, help="Smaller groups are hidden.")
    ] = MIN_GROUP_SIZE,
    keyword_turns: Annotated[
        int, typer.Option(min=0, help="Turns searched for keywords, the slow part. 0 skips it.")
    ] = KEYWORD_TURNS,
    quotes: Annotated[
        bool, typer.Option("--quotes", help="Quote the counselor messages of each outcome theme.")
    ] = False,
) -> None:
    """Write a service report, as one printable HTML file.

    FILE may also be the .jsonl results of `wakeful analyze`; nothing is then analysed again.
    """
    from rich.console import Console

    from wakeful.analysis.files import show_progress
    from wakeful.report.build import Report, ResultsSource, StoreSource
    from wakeful.report.file_records import is_results_file, reject_result_table
    from wakeful.settings.root import load_settings
    from wakeful.workflows.sources import open_source

    _check_outputs([file.path, labels], out, xlsx)
    days = (first.date() if first else None, last.date() if last else None)
    scope = Scope(*days, min_group_size, keyword_turns, quotes)
    settings = _override_settings(
        load_settings(config, models),
        sections=sections and sections.replace(",", " ").split(),
        by=by,
        title=title,
        logo=logo,
        starter_plots=starter_plots,
    )
    if file.is_store:
        report = Report(settings, StoreSource(open_store(settings), labels), scope)
    elif is_results_file(file.path):
        report = Report(settings, ResultsSource(file.name, labels), scope)
    else:
        reject_result_table(file.path)
        report = Report(settings, open_source(file, settings, labels), scope)
    console, mode = Console(stderr=True, soft_wrap=True), 0o600 if quotes else 0o666
    with ExitStack() as stack:
        # Created first, so that an unwritable directory fails before the analysis.
        html_draft = stack.enter_context(_stage_file(out, mode))
        xlsx_draft = xlsx and stack.enter_context(_stage_file(xlsx, mode))
        with show_progress(console) as update_progress:
            report.collect(update_progress)
        console.print("Building the sections. Keywords can take a few minutes.")
        page = report.build_page()
        html_draft.write_text(page.render_html(), "utf-8", "replace")
        if xlsx_draft:
            xlsx_draft.write_bytes(page.workbook)
    summary = f"Report written to {out}. Conversations: {report.record_count}."
    if (omissions := report.omissions).problems:
        skipped = f"{omissions.unreadable} conversations and {omissions.bad_labels} labels"
        raise WakefulError("\n".join([*omissions.problems, f"Left out: {skipped}. {summary}"]))
    console.print(summary, markup=False, highlight=False)


def _check_outputs(inputs: list[Path | None], out: Path, xlsx: Path | None) -> None:
    if out.suffix.lower() not in {".html", ".htm"}:
        raise WakefulError(f"{out}: the report is a web page. End the name in .html.")
    if xlsx and xlsx.suffix.lower() != ".xlsx":
        raise WakefulError(f"{xlsx}: --xlsx writes a workbook. End the name in .xlsx.")
    for path in filter(os.path.exists, filter(None, (out, xlsx))):
        if not path.is_file() or any(i and i.exists() and path.samefile(i) for i in inputs):
            raise WakefulError(f"{path}: the output must be a file other than the input.")


def _override_settings(settings: Settings, **options: Any) -> Settings:
    from pydantic import ValidationError

    from wakeful.settings.report import ReportSettings
    from wakeful_models.core.errors import format_field_errors

    values = dict(settings.report) | {name: value for name, value in options.items() if value}
    try:
        return settings.model_copy(update={"report": ReportSettings.model_validate(values)})
    except ValidationError as error:
        raise WakefulError(f"--{format_field_errors(error.errors())}.") from None


@contextmanager
def _stage_file(path: Path, mode: int) -> Iterator[Path]:
    """Yield a draft that atomically replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".report-", dir=path.parent) as directory:
        draft = Path(directory, "draft")
        draft.touch(mode=mode)
        yield draft
        os.replace(draft, path)
