"""`wakeful analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from wakeful.cli.cluster import add_cluster_options
from wakeful.cli.options import Config, Models, Transcripts
from wakeful.runtime.garbage_collection import freeze_allocated_objects


@add_cluster_options
def analyze_transcripts(
    file: Transcripts,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Where the results go: .jsonl, .csv or .xlsx.")
    ],
    models: Models = None,
    config: Config = None,
) -> None:
    """Give each conversation in a file its result, as one closed session.

    If it is interrupted, the same command resumes it.
    """
    with freeze_allocated_objects():
        from wakeful.analysis.analyzer import Analyzer
        from wakeful.analysis.checkpoint import build_run_fingerprint
        from wakeful.analysis.files import analyze_file, check_paths
        from wakeful.analysis.source_summary import build_file_result
        from wakeful.settings.root import load_settings
        from wakeful.workflows.sources import open_source

        check_paths(file, out, tables=True)
        settings = load_settings(config, models)
        source, analyzer = open_source(file, settings), Analyzer(settings)
    fingerprint = build_run_fingerprint("analyze", analyzer)
    analyze_file(
        analyzer,
        source,
        out,
        lambda analyzed: build_file_result(analyzer, analyzed).model_dump_json(),
        fingerprint,
    )
