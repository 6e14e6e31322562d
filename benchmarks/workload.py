"""Unique messages, and the PyTorch encoder that serves as the baseline."""

import os
import random
import time
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.files import analyze_file
from wakeful.analysis.source_summary import build_file_result
from wakeful.settings.root import Settings
from wakeful.workflows.sources import open_source
from wakeful_models.core.records import Conversation
from wakeful_models.encoder.spec import DEFAULT_ENCODER
from wakeful_models.training.examples import read_written_examples
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.source import read_conversations


@cache
def _load_texts() -> list[str]:
    if path := os.environ.get("TRANSCRIPTS"):
        chats = read_conversations(open_source(TranscriptLocation.parse(Path(path)), Settings()))
        return sorted({turn.text for _, chat in chats for turn in chat.turns})
    examples = read_written_examples(Path(__file__).parents[1] / "models/examples/train")
    return sorted({example.text for example in examples if example.language == "en"})


def generate_messages() -> Iterator[str]:
    """Yield the texts of the file in TRANSCRIPTS, or else the model-written English examples.

    After the last one they repeat, with a numeric suffix that keeps them unique.
    """
    shuffled = random.Random(0).sample(_load_texts(), len(_load_texts()))
    yield from shuffled
    for cycle in count(1):
        yield from (f"{text} {cycle}" for text in shuffled)


def build_conversations(texts: Iterator[str], conversation_count: int) -> list[Conversation]:
    """Build conversations of 30 turns each."""
    roles = ["seeker", "counselor"] * 15
    return [
        Conversation(id=str(n), turns=[{"role": role, "text": next(texts)} for role in roles])
        for n in range(conversation_count)
    ]


def write_jsonl(chats: list[Conversation], path: Path) -> Path:
    path.write_text("".join(chat.model_dump_json() + "\n" for chat in chats), "utf-8")
    return path


def analyze_to_jsonl(analyzer: Analyzer, path: Path) -> Path:
    """Do the work of `wakeful analyze` with a loaded `analyzer`. Return the path of the results."""
    source = open_source(TranscriptLocation.parse(path), Settings())
    output_path = path.with_suffix(".results.jsonl")
    analyze_file(
        analyzer, source, output_path, lambda a: build_file_result(analyzer, a).model_dump_json()
    )
    return output_path


class BaselineEncoder:
    """The default encoder as transformers loads it, one message a call, on every core."""

    def __init__(self) -> None:
        # Imported lazily: Dask's worker processes import the benchmark that started them.
        from wakeful_models.encoder.network import SentenceNetwork, load_base

        transformer, self._tokenizer = load_base(DEFAULT_ENCODER)
        transformer.set_attn_implementation("sdpa")
        self._network = SentenceNetwork(transformer).eval()

    def measure_rate(self, texts: list[str]) -> float:
        import torch

        started = time.perf_counter()
        with torch.inference_mode():
            for text in texts:
                self._network(torch.tensor([self._tokenizer.encode(text).ids]))
        return len(texts) / (time.perf_counter() - started)
