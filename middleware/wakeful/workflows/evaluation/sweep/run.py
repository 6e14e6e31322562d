"""Runs a sweep, and writes its optional page and sample."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from wakeful.analysis.analyzer import Analyzer
from wakeful.workflows.evaluation.sweep.page import render_page
from wakeful.workflows.evaluation.sweep.report import SweepReport, build_sweep_report
from wakeful.workflows.evaluation.sweep.scoring import read_optional_labels, score_system
from wakeful_models.core.errors import WakefulError
from wakeful_models.evaluation.strata import assign_bands, draw_stratified_sample
from wakeful_models.transcripts.source import Source


@dataclass(frozen=True)
class SweepOptions:
    sessions_per_shift: int
    sample_size: int
    html_path: Path | None = None
    sample_path: Path | None = None

    def __post_init__(self) -> None:
        """Validate the output paths before the slow analysis."""
        for option, path, suffix in (
            ("--html", self.html_path, ".html"),
            ("--sample", self.sample_path, ".xlsx"),
        ):
            if path and (path.suffix.lower() != suffix or path.is_dir()):
                raise WakefulError(f"{path}: {option} must name a file that ends in {suffix}.")
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
        if self.sample_path and self.sample_path.exists():
            raise WakefulError(
                f"{self.sample_path} exists, and may hold labels. Give --sample a new name, "
                "or read the file with --labels."
            )


def run_sweep(
    analyzers: Mapping[str, Analyzer], source: Source, options: SweepOptions
) -> SweepReport:
    """Sweep each of `analyzers`. The first one's scores stratify the sample and its labels."""
    data = read_optional_labels(source)
    systems = [score_system(name, x, data.conversations) for name, x in analyzers.items()]
    report = build_sweep_report(data, systems, options.sessions_per_shift)
    if options.html_path:
        page = render_page(Path(source.name).name, report, systems, data.conversations)
        with _create_private_file(options.html_path) as file:
            file.write(page.encode())
    if options.sample_path:
        from wakeful.workflows.evaluation.sweep.sample import write_sample

        indices = draw_stratified_sample(assign_bands(systems[0].scores), options.sample_size)
        with _create_private_file(options.sample_path) as file:
            write_sample((data.conversations[index] for index in indices), file)
        report.notes.append(
            f"{options.sample_path} has {len(indices)} sessions to label. Fill in its risk column, "
            f"then repeat this command with --labels {options.sample_path} in place of --sample."
        )
    return report


@contextmanager
def _create_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Yield an owner-only file that replaces `path` atomically if the block succeeds."""
    with TemporaryDirectory(dir=path.parent) as directory:
        temporary_path = Path(directory) / path.name
        temporary_path.touch(0o600)
        with temporary_path.open("wb") as file:
            yield file
        os.replace(temporary_path, path)
