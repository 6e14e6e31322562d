"""Runs a source of conversations through the analysis, showing progress."""

import logging
import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, TextColumn, track

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import AnalyzedConversation, analyze_conversations
from wakeful.analysis.checkpoint import Journal, open_journal
from wakeful.analysis.result_tables import ResultReader, write_csv, write_xlsx
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.reader import UNSUPPORTED_SPREADSHEET_SUFFIXES, is_sqlite
from wakeful_models.transcripts.source import Source
from wakeful_models.transcripts.tables import TABLE_SUFFIXES

logger = logging.getLogger(__name__)

_MAX_REPORTED_PROBLEMS = 20
_LOG_INTERVAL_SECONDS = 30
_TABLE_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}

# A conversation, and the fraction of the source read so far.
ConversationProgress = tuple[Conversation, float | None]


@dataclass
class RunSummary:
    written: int = 0
    reused: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)


def check_paths(location: TranscriptLocation, output_path: Path, tables: bool = False) -> None:
    """Validate the paths. Call before loading the models, so that a typo fails fast."""
    file = location.path
    is_input = output_path.exists() and file and file.exists() and output_path.samefile(file)
    if is_input or is_sqlite(output_path) or (output_path.exists() and not output_path.is_file()):
        raise WakefulError(
            f"{output_path}: --out must name a file other than the input or a database."
        )
    suffix = output_path.suffix.lower()
    if suffix in (TABLE_SUFFIXES | UNSUPPORTED_SPREADSHEET_SUFFIXES) - {
        ".txt",
        *(_TABLE_WRITERS if tables else ()),
    }:
        suffixes = ".jsonl, .csv or .xlsx" if tables else ".jsonl"
        raise WakefulError(
            f"{output_path}: these results cannot be {suffix}. End the name in {suffixes}."
        )


def analyze_file(
    analyzer: Analyzer,
    source: Source,
    output_path: Path,
    render: Callable[[AnalyzedConversation], str],
    run_fingerprint: str | None = None,
) -> None:
    """Write the result of each valid conversation, then raise an error that lists invalid ones.

    `render` returns one line of JSON. Results of an interrupted run with the same `run_fingerprint`
    are reused. `output_path` is replaced atomically.
    """
    counts, console = RunSummary(), Console(stderr=True)
    with open_journal(output_path, run_fingerprint or secrets.token_hex()) as journal:
        with show_progress(console) as update_progress:
            for fraction in _fill_journal(
                journal, analyzer, _read_valid_conversations(source, counts), render, counts
            ):
                counts.written += 1
                update_progress(counts.written, fraction)
        if counts.written:
            _TABLE_WRITERS.get(output_path.suffix.lower(), _write_lines)(
                journal.read_results, journal.temporary_path
            )
            os.replace(journal.temporary_path, output_path)
            journal.clear()
    reuse_note = f", {counts.reused} of them from the interrupted run" if counts.reused else ""
    summary = f"Results written to {output_path}: {counts.written}{reuse_note}."
    if counts.skipped:
        last_line = (
            f"Skipped for such problems: {counts.skipped}. {summary if counts.written else ''}"
        )
        raise WakefulError("\n".join([*counts.problems, last_line.strip()]))
    if not counts.written:
        raise WakefulError(f"{source}: empty, with no conversation in it. Check the export.")
    console.print(summary, markup=False, highlight=False, soft_wrap=True)


def analyze_all(
    analyzer: Analyzer, conversations: Sequence[Conversation]
) -> Iterator[AnalyzedConversation]:
    analyzed = analyze_conversations(analyzer, conversations)
    yield from track(analyzed, "Analysing", len(conversations), console=Console(stderr=True))


def _read_valid_conversations(source: Source, counts: RunSummary) -> Iterator[ConversationProgress]:
    for line in source.read_records():
        if line.conversation:
            yield line.conversation, line.progress
            continue
        counts.skipped += 1
        if len(counts.problems) < _MAX_REPORTED_PROBLEMS:
            counts.problems.append(str(line.build_error(line.error_message)))


def _fill_journal(
    journal: Journal,
    analyzer: Analyzer,
    conversations: Iterator[ConversationProgress],
    render: Callable[[AnalyzedConversation], str],
    counts: RunSummary,
) -> Iterator[float | None]:
    """Append the missing results to `journal`, yielding the progress after each conversation."""
    first_new = []
    for conversation, fraction in conversations:
        if not journal.skip_if_stored(conversation):
            first_new.append((conversation, fraction))
            break
        counts.reused += 1
        yield fraction
    if first_new or counts.reused:
        journal.truncate()
    in_flight = deque[ConversationProgress]()

    def read_remaining() -> Iterator[Conversation]:
        for item in chain(first_new, conversations):
            in_flight.append(item)
            yield item[0]

    for analyzed in analyze_conversations(analyzer, read_remaining()):
        conversation, fraction = in_flight.popleft()
        journal.append_result(conversation, render(analyzed))
        yield fraction


@contextmanager
def show_progress(console: Console) -> Iterator[Callable[[int, float | None], None]]:
    """Show a progress bar on a terminal; otherwise log every _LOG_INTERVAL_SECONDS."""
    columns = (*Progress.get_default_columns(), TextColumn("{task.fields[count]:,} conversations"))
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task, logged_at = bar.add_task("Reading", total=None, count=0), time.monotonic()

        def update_progress(count: int, fraction: float | None) -> None:
            nonlocal logged_at
            total = 1 if fraction else None
            bar.update(task, description="Analysing", total=total, completed=fraction, count=count)
            if bar.disable and time.monotonic() - logged_at > _LOG_INTERVAL_SECONDS:
                logged_at = time.monotonic()
                logger.info(
                    "Analysed %d conversations%s.", count, f", {fraction:.0%}" if fraction else ""
                )

        yield update_progress


def _write_lines(read_results: ResultReader, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(read_results())
