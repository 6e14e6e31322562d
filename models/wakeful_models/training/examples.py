"""A labelled text for training, and the reader of the model-written ones."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.endings.model import COUNSELOR_ENDINGS, SEEKER_ENDINGS
from wakeful_models.risk.signals import FACETS, QUESTIONS, SIGNALS, Signal

LABELS: tuple[str, ...] = (*SIGNALS, *DEFAULT_TAGS, *SEEKER_ENDINGS, *COUNSELOR_ENDINGS)

_SEEKER_LABELS = frozenset({*SIGNALS, *DEFAULT_TAGS}) - set(QUESTIONS)
_FRAGMENT_LABELS = {Signal.PLAN, Signal.MEANS, Signal.ATTEMPT}
_POSSIBLE_ENDING_LABELS = {"did_not_engage", "testing", "prank", Signal.YES, Signal.NO}
# What each file's lines are labelled for. Any other file holds a seeker's messages.
_KNOWN_LABELS_BY_FILE: dict[str, frozenset[str]] = {
    "questions": frozenset({*QUESTIONS, *COUNSELOR_ENDINGS}),
    "closings": frozenset(COUNSELOR_ENDINGS),
    "answers": _SEEKER_LABELS,
    "endings": frozenset(SEEKER_ENDINGS),
}

_HELD_OUT_PERCENT = 12


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[str]
    known: frozenset[str]
    """The labels for which absence from `labels` means negative. The rest are masked."""
    source: str
    language: str = "en"

    @property
    def held_out(self) -> bool:
        """Whether it is excluded from encoder tuning and used for calibration, by a text hash."""
        return zlib.crc32(self.text.encode()) % 100 < _HELD_OUT_PERCENT


def read_written_examples(directory: Path) -> list[Example]:
    paths = sorted(directory.glob("*/*.txt"))
    if not paths:
        raise WakefulError(
            f"{directory}: no examples here. Name a checkout's models/examples/train."
        )
    return [example for path in paths for example in _read_file(path)]


def _read_file(path: Path) -> Iterator[Example]:
    for line_number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
        if not line.strip() or line.startswith("#"):
            continue
        names, _, text = line.partition(" | ")
        labels = frozenset(names.split()) - {"-"}
        if not text.strip() or not labels <= set(LABELS):
            raise WakefulError(
                f"{path}, line {line_number}: expected known labels, ` | ` and a text."
            )
        kind = path.stem.partition("_")[0]
        source = kind if kind in _KNOWN_LABELS_BY_FILE else "written"
        yield Example(
            text.strip(), labels, _get_known_labels(source, labels), source, path.parent.name
        )


def _get_known_labels(source: str, labels: frozenset[str]) -> frozenset[str]:
    known = _KNOWN_LABELS_BY_FILE.get(source, _SEEKER_LABELS)
    if source == "endings" and labels:
        # An ordinary goodbye is no plan, however final it sounds.
        known |= {Signal.RISK, *FACETS}
    if source == "written" and labels and not labels & _POSSIBLE_ENDING_LABELS:
        known |= set(SEEKER_ENDINGS)
    if Signal.RISK not in labels and labels & _FRAGMENT_LABELS:
        # Alone, such a fragment may or may not be a disclosure.
        known -= {Signal.RISK, "suicide"}
    return known
