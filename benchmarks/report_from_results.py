"""A report from the results of `analyze`, against one from the transcripts.

python benchmarks/report_from_results.py [CONVERSATIONS]

Both times include loading any models but not imports. Both reports have the same sections.
"""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from figures import Figure, report_figures
from wakeful.analysis.analyzer import Analyzer
from wakeful.cli.report import write_report
from wakeful.settings.root import Settings
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.transcripts.location import TranscriptLocation
from workload import analyze_to_jsonl, build_conversations, generate_messages, write_jsonl

SECTIONS = "people,volume,outcomes,risk,waits,tags,endings,models"


def time_report(path: Path) -> tuple[float, int]:
    """Return the seconds taken and the number of texts encoded."""
    with patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        started = time.perf_counter()
        write_report(TranscriptLocation.parse(path), path.with_suffix(".html"), sections=SECTIONS)
        seconds = time.perf_counter() - started
    return seconds, sum(len(call.args[1]) for call in encode.call_args_list)


def main(conversation_count: int = 60) -> None:
    import_module("wakeful.report.build")
    with tempfile.TemporaryDirectory() as directory:
        chats = build_conversations(generate_messages(), conversation_count)
        path = write_jsonl(chats, Path(directory, "chats.jsonl"))
        seconds, text_count = time_report(analyze_to_jsonl(Analyzer(Settings()), path))
        full_seconds, full_text_count = time_report(path)
    report_figures(
        Figure(
            "Texts encoded by a report from results",
            text_count,
            f"{full_text_count:,} from transcripts",
            maximum=0,
            unit="",
        ),
        Figure(
            "A report from results, against one from transcripts",
            seconds / full_seconds,
            f"{seconds:.1f} and {full_seconds:.1f} s",
            maximum=0.25,
        ),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
