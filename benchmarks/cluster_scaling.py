"""`analyze --workers 2` against one single-threaded worker, and a projection to a large archive.

python benchmarks/cluster_scaling.py [CONVERSATIONS]

The timed run follows a warm-up that loads the models in every worker. It covers reading the file,
the transfers, every model and writing the results.
"""

import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from figures import Figure, report_figures
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.cluster import use_cluster
from wakeful.settings.root import Settings
from workload import analyze_to_jsonl, build_conversations, generate_messages, write_jsonl

ARCHIVE_TURNS = 700_000 * 50
WARM_UP_CONVERSATIONS = 12


def main(conversation_count: int = 72) -> None:
    analyzer, rates = Analyzer(Settings()), {}
    warm_up_count = min(conversation_count, WARM_UP_CONVERSATIONS)
    chats = build_conversations(generate_messages(), conversation_count + warm_up_count)
    turn_count = sum(len(chat.turns) for chat in islice(chats, conversation_count))
    with tempfile.TemporaryDirectory() as directory:
        timed = write_jsonl(chats[:conversation_count], Path(directory, "timed.jsonl"))
        warm_up = write_jsonl(chats[conversation_count:], Path(directory, "warm-up.jsonl"))
        outputs = set()
        for worker_count in (1, 2):
            with use_cluster(worker_count, None):
                analyze_to_jsonl(analyzer, warm_up)
                started = time.perf_counter()
                outputs.add(analyze_to_jsonl(analyzer, timed).read_bytes())
                rates[worker_count] = turn_count / (time.perf_counter() - started)
        assert len(outputs) == 1
    speedup, hours = rates[2] / rates[1], ARCHIVE_TURNS / rates[2] / 3_600
    report_figures(
        Figure(
            "`analyze --workers 2`, against one single-threaded worker",
            speedup,
            f"{rates[2]:.0f} and {rates[1]:.0f} turns a second",
            minimum=1.8,
        ),
        Figure(
            "Projection, not measured: 700,000 conversations of 50 turns, on 2 workers",
            hours,
            f"{hours / min(speedup, 2) ** 4:.1f} hours on 32, if each doubling gains as much",
            unit="hours",
        ),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
