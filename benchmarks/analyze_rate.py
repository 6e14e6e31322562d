"""Messages a second through `wakeful analyze`, against sentence-transformers' batched `encode`.

python benchmarks/analyze_rate.py [CONVERSATIONS]

Both get the same messages, with their models already loaded, on every core. Wakeful's time covers
reading the file, every model and writing the results.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from statistics import median

from sentence_transformers import SentenceTransformer

from figures import Figure, report_figures
from wakeful.analysis.analyzer import Analyzer
from wakeful.settings.root import Settings
from workload import analyze_to_jsonl, build_conversations, generate_messages, write_jsonl

ROUNDS = 3


def measure_rates(
    analyzer: Analyzer, baseline: SentenceTransformer, texts: Iterator[str], count: int
):
    chats = build_conversations(texts, count)
    turn_texts = [turn.text for chat in chats for turn in chat.turns]
    with tempfile.TemporaryDirectory() as directory, redirect_stderr(StringIO()):
        path = write_jsonl(chats, Path(directory, "chats.jsonl"))
        started = time.perf_counter()
        out = analyze_to_jsonl(analyzer, path)
        between = time.perf_counter()
        baseline.encode(turn_texts, show_progress_bar=False)
        ended = time.perf_counter()
        assert len(out.read_bytes().splitlines()) == count
    return len(turn_texts) / (between - started), len(turn_texts) / (ended - between)


def main(conversation_count: int = 24) -> None:
    analyzer, texts = Analyzer(Settings()), generate_messages()
    baseline = SentenceTransformer(analyzer.bundle.encoder.metadata.name, device="cpu")
    measure_rates(analyzer, baseline, texts, 2)
    rounds = [measure_rates(analyzer, baseline, texts, conversation_count) for _ in range(ROUNDS)]
    details = "{:.0f} and {:.0f} a second".format(*map(median, zip(*rounds, strict=True)))
    ratio = median(actual / reference for actual, reference in rounds)
    report_figures(
        Figure("`analyze`, against batched sentence-transformers", ratio, details, minimum=3)
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
