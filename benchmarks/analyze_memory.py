"""Peak memory of `wakeful analyze` at CONVERSATIONS, against a tenth as many.

python benchmarks/analyze_memory.py [CONVERSATIONS]

JSON Lines in and out, and CSV in and out. In the CSV file, a conversation's rows lie far apart.
The conversations are one or two short, repeating turns, to keep the run short. A long label gives
each the bulk of a real chat, so that holding the file in memory would show.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import Figure, report_figures

TEXTS = ("hi", "hello?", "so tired", "help")
REPLY_EVERY = 10
PADDING = "x" * 4_000
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def write_jsonl(file, count: int) -> None:
    for number in range(count):
        turns = [{"role": "seeker", "text": TEXTS[number % len(TEXTS)]}]
        turns += [{"role": "counselor", "text": "hi"}] * (number % REPLY_EVERY == 0)
        chat = {"id": f"chat-{number}", "turns": turns, "labels": {"kind": PADDING}}
        file.write(json.dumps(chat) + "\n")


def write_csv(file, count: int) -> None:
    writer = csv.writer(file)
    writer.writerow(["conversation_id", "role", "text", "kind"])
    writer.writerows([f"chat-{n}", "seeker", TEXTS[n % len(TEXTS)], PADDING] for n in range(count))
    writer.writerows([f"chat-{n}", "counselor", "hi"] for n in range(0, count, REPLY_EVERY))


WRITERS = {"jsonl": write_jsonl, "csv": write_csv}


def measure_peak_megabytes(kind: str, count: int) -> float:
    with tempfile.TemporaryDirectory() as directory:
        path, out = Path(directory) / f"chats.{kind}", Path(directory) / f"results.{kind}"
        with path.open("w", newline="") as file:
            WRITERS[kind](file, count)
        process = subprocess.Popen(
            [sys.executable, "-m", "wakeful", "analyze", path, "--out", out],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0
        with out.open("rb") as file:
            assert sum(1 for _ in file) == count + (kind == "csv")
    return usage.ru_maxrss * MAXRSS_BYTES / 2**20


def measure_growth(kind: str, count: int) -> Figure:
    small, large = measure_peak_megabytes(kind, count // 10), measure_peak_megabytes(kind, count)
    measure = f"Memory of `analyze` on {kind}, {count:,} conversations against {count // 10:,}"
    return Figure(measure, large / small, f"{large:.0f} and {small:.0f} MB", maximum=1.5)


def main(count: int = 10_000) -> None:
    # A first run may have to prepare the encoder, whose peak would hide any growth.
    measure_peak_megabytes("jsonl", 1)
    with ThreadPoolExecutor() as pool:
        report_figures(*pool.map(lambda kind: measure_growth(kind, count), WRITERS))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
