"""Chooses the windows that training reads. Only these are encoded."""

import random
from dataclasses import dataclass

from wakeful_models.early_warning.blocks import (
    BLOCK_MESSAGES,
    BlockType,
    Chat,
    Window,
    split_blocks,
)

FEEDBACK, NEAR = "feedback", "near"
MIN_MESSAGES = 3


@dataclass(frozen=True)
class Limits:
    """Upper bounds on the training data, which bound time and memory."""

    words: int
    disclosing_chats: int = 800
    other_blocks: int = 2_000
    feedback_windows: int = 1_000
    calm_chats: int = 400


@dataclass(frozen=True)
class Example:
    window: Window
    label: bool
    origin: str
    """A block's type, FEEDBACK, or NEAR for any other window close to a disclosure."""


def choose_examples(chats: list[Chat], limits: Limits) -> list[Example]:
    rng = random.Random(0)
    feedback, negatives, positives_by_chat = [], [], []
    for chat in chats:
        chat_feedback = _build_feedback_examples(chat)
        feedback += chat_feedback
        blocks = [
            Example(w, block_type != BlockType.OTHER, block_type)
            for block_type, w in split_blocks(chat)
        ]
        # Counselor feedback overrides the label of an overlapping window.
        chat_examples = [
            example
            for example in blocks + _build_near_examples(chat)
            if example.origin == BlockType.DISCLOSURE
            or not any(
                e.label != example.label and e.window.overlaps(example.window)
                for e in chat_feedback
            )
        ]
        negatives += [example for example in chat_examples if not example.label]
        if chat.disclosure is not None:
            positives_by_chat.append([example for example in chat_examples if example.label])
    positives_by_chat = rng.sample(
        positives_by_chat, min(len(positives_by_chat), limits.disclosing_chats)
    )
    return [
        *(example for chat_examples in positives_by_chat for example in chat_examples),
        *rng.sample(negatives, min(len(negatives), limits.other_blocks)),
        *feedback[-limits.feedback_windows :],
    ]


def _build_feedback_examples(chat: Chat) -> list[Example]:
    """Skip feedback on windows that already include the disclosure."""
    last = len(chat.texts) if chat.disclosure is None else chat.disclosure
    return [
        Example(Window.ending_at(chat, end), useful, FEEDBACK)
        for end, useful in chat.feedback.items()
        if 0 < end <= last
    ]


def _build_near_examples(chat: Chat) -> list[Example]:
    """Return positive windows around the disclosure, as most seekers disclose within a block."""
    if chat.disclosure is None:
        return []
    after = chat.disclosure + 1
    windows = [
        Window.ending_at(chat, chat.disclosure),
        Window.starting_at(chat, after),
        Window.starting_at(chat, after + BLOCK_MESSAGES),
    ]
    return [Example(w, True, NEAR) for w in windows if len(w.texts) >= MIN_MESSAGES]
