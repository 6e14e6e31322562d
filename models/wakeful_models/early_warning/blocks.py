"""The paper's blocks of ten seeker messages, and their three types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate

from wakeful_models.core.records import MarkedTurn, Role
from wakeful_models.text.folding import is_blank

BLOCK_MESSAGES = 10


class BlockType(StrEnum):
    DISCLOSURE = "disclosure"
    """The paper's ISSB: it holds the session's first disclosure."""
    PRIOR = "prior"
    """PISSB: the block just before that."""
    OTHER = "other"
    """NISSB."""


@dataclass(frozen=True, eq=False)
class Chat:
    """The seeker's side of a session, without blank messages."""

    id: str
    """The same for all of one seeker's sessions, where that is known."""
    texts: list[str]
    disclosure: int | None = None
    """The index of the first disclosure in `texts`."""
    feedback: dict[int, bool] = field(default_factory=dict)
    """Whether a counselor found the signal useful, keyed by the message count at that time."""


def build_chat(
    chat_id: str,
    turns: Sequence[MarkedTurn],
    blocks: int | None = None,
    feedback: Mapping[int, bool] | None = None,
) -> Chat:
    """Use `disclosure_turn`, or else the first marked turn. `feedback` is keyed by turn index."""
    is_counted = [turn.role == Role.SEEKER and not is_blank(turn.text) for turn in turns]
    counted_before = [0, *accumulate(map(int, is_counted))]
    if blocks is None:
        blocks = next((index for index, turn in enumerate(turns) if turn.disclosure), None)
    return Chat(
        chat_id,
        [turn.text for turn, counted in zip(turns, is_counted, strict=True) if counted],
        None if blocks is None else counted_before[blocks],
        {counted_before[index + 1]: useful for index, useful in (feedback or {}).items()},
    )


@dataclass(frozen=True)
class Window:
    """Up to ten consecutive messages."""

    chat: Chat
    start: int
    end: int

    @classmethod
    def ending_at(cls, chat: Chat, end: int) -> Window:
        return cls(chat, max(0, end - BLOCK_MESSAGES), end)

    @classmethod
    def starting_at(cls, chat: Chat, start: int) -> Window:
        return cls(chat, start, min(len(chat.texts), start + BLOCK_MESSAGES))

    @property
    def texts(self) -> list[str]:
        return self.chat.texts[self.start : self.end]

    def overlaps(self, other: Window) -> bool:
        return self.chat is other.chat and self.start < other.end and other.start < self.end


def split_blocks(chat: Chat) -> list[tuple[BlockType, Window]]:
    """Return the typed blocks of `chat`, up to and including its first disclosure.

    A final block of under ten messages is dropped unless it contains the disclosure.
    """
    if chat.disclosure is None:
        types = [BlockType.OTHER] * (len(chat.texts) // BLOCK_MESSAGES)
    else:
        preceding_count = chat.disclosure // BLOCK_MESSAGES
        types = [BlockType.OTHER] * (preceding_count - 1) + [BlockType.PRIOR] * min(
            preceding_count, 1
        )
        types.append(BlockType.DISCLOSURE)
    return [
        (block_type, Window.starting_at(chat, n * BLOCK_MESSAGES))
        for n, block_type in enumerate(types)
    ]


def group_blocks_by_type(chats: list[Chat]) -> dict[BlockType, list[Window]]:
    blocks: dict[BlockType, list[Window]] = {block_type: [] for block_type in BlockType}
    for chat in chats:
        for block_type, block in split_blocks(chat):
            blocks[block_type].append(block)
    return blocks
