"""The reader of the model-written dialogues in `models/examples/dialogues`."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import DEFAULT_TAGS, Role

WHOLE_CHAT_KIND = "chats"
DIALOGUE_LABELS = frozenset(
    (
        *DEFAULT_TAGS,
        *("risk", "past", "plan", "means", "time", "attempt", "denied"),
        *("danger_other", "danger_abuse", "danger_threat", "danger_grooming", "danger_neglect"),
        *("danger_runaway", "danger_forced_marriage"),
    )
)
_HELD_OUT_PERCENT = 10
# Whole chats are few, and tags are measured on them alone.
_HELD_OUT_CHAT_PERCENT = 35


@dataclass(frozen=True)
class DialogueTurn:
    role: Role
    text: str
    labels: frozenset[str]
    """What a seeker's turn shows when read with the turns before it."""


@dataclass(frozen=True)
class Dialogue:
    turns: list[DialogueTurn]
    language: str
    kind: str
    """The file name up to its first underscore."""

    @property
    def is_held_out(self) -> bool:
        """Hashes the last turn, so that minimal pairs that share it stay in one partition."""
        percent = _HELD_OUT_CHAT_PERCENT if self.kind == WHOLE_CHAT_KIND else _HELD_OUT_PERCENT
        return zlib.crc32(self.turns[-1].text.encode()) % 100 < percent

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for turn in self.turns for tag in turn.labels if tag in DEFAULT_TAGS)


def read_dialogues(directory: Path) -> list[Dialogue]:
    """Read `directory/<language>/*.txt`, in which blank lines separate dialogues."""
    paths = sorted(directory.glob("*/*.txt"))
    if not paths:
        raise WakefulError(f"{directory}: no dialogues. Name a checkout's models/examples.")
    dialogues = []
    for path in paths:
        turns: list[DialogueTurn] = []
        for line_number, line in enumerate([*path.read_text("utf-8-sig").splitlines(), ""], 1):
            if line.strip() and not line.startswith("#"):
                turns.append(_parse_turn(line, f"{path}, line {line_number}"))
            elif turns and not line.strip():
                dialogues.append(Dialogue(turns, path.parent.name, path.stem.partition("_")[0]))
                turns = []
    return dialogues


def _parse_turn(line: str, location: str) -> DialogueTurn:
    if line.startswith("> "):
        return DialogueTurn(Role.COUNSELOR, line[2:].strip(), frozenset())
    names, _, text = line.partition(" | ")
    labels = frozenset(names.split()) - {"-"}
    if not text.strip() or not labels <= DIALOGUE_LABELS:
        raise WakefulError(f"{location}: expected `> text`, or known labels, ` | ` and a text.")
    return DialogueTurn(Role.SEEKER, text.strip(), labels)
