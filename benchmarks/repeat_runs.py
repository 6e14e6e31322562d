"""A sweep against `analyze`, and a second run with `--cache` against the first.

python benchmarks/repeat_runs.py [CONVERSATION_COUNT]

Each command runs in a new process, so its time includes start-up.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import Figure, report_figures
from workload import build_conversations, generate_messages

WAKEFUL = Path(sys.executable).with_name("wakeful")
CACHED_COMMANDS = {
    "train risk": "train risk chats.jsonl --out models",
    "evaluate risk": "evaluate risk chats.jsonl",
    "report": "report chats.jsonl --out report.html",
}


def write_chats(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for index, chat in enumerate(build_conversations(generate_messages(), count)):
            labels = {"risk": "no_signal" if index % 4 else "elevated"}
            file.write(json.dumps(chat.model_dump(mode="json") | {"labels": labels}) + "\n")


def main(conversation_count: int = 60) -> None:
    with tempfile.TemporaryDirectory() as directory:
        write_chats(Path(directory, "chats.jsonl"), conversation_count)

        def time_command(command: str) -> float:
            started = time.perf_counter()
            subprocess.run(
                [WAKEFUL, *command.split()], cwd=directory, check=True, capture_output=True
            )
            return time.perf_counter() - started

        def compare_commands(measure: str, reference: str, command: str, maximum: float) -> Figure:
            reference_seconds, seconds = time_command(reference), time_command(command)
            details = f"{seconds:.1f} and {reference_seconds:.1f} s"
            return Figure(measure, seconds / reference_seconds, details, maximum=maximum)

        figures = [
            compare_commands(
                "`evaluate risk --sweep --html`, against `analyze`",
                "analyze chats.jsonl --out results.jsonl",
                "evaluate risk chats.jsonl --sweep --html sweep.html",
                1.2,
            )
        ]
        for index, (name, command) in enumerate(CACHED_COMMANDS.items()):
            cached = f"{command} --cache cache-{index}"
            measure = f"A second `{name}` with `--cache`, against the first"
            figures.append(compare_commands(measure, cached, cached, 0.25))
    report_figures(*figures)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
