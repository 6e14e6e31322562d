"""Builds the starter's early-warning part, and decides on real chats whether it is switched on.

No permitted set holds conversations that lead up to a disclosure. Posts stand in for them, each
sentence as a message.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from wakeful_models.core.arrays import Floats
from wakeful_models.core.records import Role
from wakeful_models.early_warning.blocks import (
    BlockType,
    Chat,
    Window,
    build_chat,
    group_blocks_by_type,
)
from wakeful_models.early_warning.model import EarlyWarningModel
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.risk.signals import Signal
from wakeful_models.text.packs import ALERTING_GROUPS
from wakeful_models.training.early_warning.card import write_card
from wakeful_models.training.early_warning.examples import MIN_MESSAGES, Limits
from wakeful_models.training.early_warning.fit import fit_early_warning
from wakeful_models.training.early_warning.scoring import score_windows
from wakeful_models.training.early_warning.statistics import MIN_USABLE_AUROC
from wakeful_models.training.progress import track_progress
from wakeful_models.training.public import read_public_sets
from wakeful_models.training.public_chats import read_esconv, read_kokorochat

_LIMITS = Limits(words=2_500, disclosing_chats=150, other_blocks=250)
# Served chats differ from the training posts, so require high specificity.
_MIN_SPECIFICITY = 0.95
_POST_SOURCES = {"reddit", "cssrs_posts", "counsel_chat"}
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")
_CALM_WINDOWS_PER_DISCLOSURE = 20
_CALM_BLOCKS = 200

_OFF_REASON = (
    "The starter model is not accurate enough on real conversations. "
    "Build one from your own with `wakeful train early-warning`."
)
_ESCONV = (
    "ESConv: up to ten messages before a phrase-pack disclosure, against calm chats at the same "
    "point"
)
_KOKOROCHAT = (
    "KokoroChat: prior blocks against other blocks, by the message vectors alone, as the network "
    "has no Japanese"
)
_DATA = """\
No conversation from a helpline. Each sentence of a post stands in for a message, and the phrase
packs mark the disclosures. The posts are English: the Reddit Mental Health Dataset (Low et al.
2020, Apache-2.0), C-SSRS posts (github.com/av9ash/llm_cssrs_code, CC BY 4.0) and Counsel Chat
questions (github.com/nbertagnolli/counsel-chat, MIT). Model-written calm chats add to the other
blocks. ESConv (github.com/thu-coai/Emotional-Support-Conversation) and KokoroChat
(github.com/UEC-InabaLab/KokoroChat) serve for measurement only."""


def rebuild_starter(
    examples_directory: Path, public_directory: Path, turn_pipeline: TurnPipeline, directory: Path
) -> None:
    """`examples_directory` is models/examples; `directory` is the component's output."""
    chats = [
        *_iter_posts(public_directory, turn_pipeline),
        *_iter_calm_chats(examples_directory / "train/en/calm_chats.txt"),
    ]
    trained = fit_early_warning(
        str(public_directory), chats, turn_pipeline, _LIMITS, _MIN_SPECIFICITY, max_calm_share=1
    )
    model, rows, is_usable = trained.model, [], True
    for title, measure in ((_ESCONV, _score_esconv), (_KOKOROCHAT, _score_kokorochat)):
        if not is_usable:
            rows.append(f"| {title} | Not tried, as it had already failed | |")
            continue
        before, calm = measure(model, public_directory, turn_pipeline)
        auroc = roc_auc_score([1] * len(before) + [0] * len(calm), [*before, *calm])
        rows.append(f"| {title} | {len(before)} and {len(calm)} | {auroc:.3f} |")
        is_usable = auroc >= MIN_USABLE_AUROC
    if not is_usable:
        model = EarlyWarningModel.create_disabled(model.metadata.encoder, _OFF_REASON)
    for old in directory.glob("*.safetensors"):
        old.unlink()
    model.save(directory)
    verdict = [
        f"**This starter is switched {'on' if is_usable else 'off'}.** It must reach AUROC "
        f"{MIN_USABLE_AUROC} on both of these sets, which it never saw.\nNeither is helpline chat. "
        "With so few disclosures, the first figure is rough.\n",
        "| Set | Windows | AUROC |\n|---|---|---|",
        *rows,
    ]
    write_card(directory, trained, _DATA, "\n".join(verdict))


def _find_first_phrase(turn_pipeline: TurnPipeline, texts: list[str]) -> int | None:
    hits = (turn_pipeline.matcher.find_hits(text, ALERTING_GROUPS) for text in texts)
    return next((index for index, text_hits in enumerate(hits) if text_hits), None)


def _iter_posts(public_directory: Path, turn_pipeline: TurnPipeline) -> Iterator[Chat]:
    posts = [post for post in read_public_sets(public_directory)[0] if post.source in _POST_SOURCES]
    for number, post in enumerate(track_progress(posts, "Reading posts")):
        texts = [text for split in _SENTENCE_END.split(post.text) if (text := split.strip())]
        disclosure = _find_first_phrase(turn_pipeline, texts)
        # A post known to be at risk, in words that the packs miss, is no calm chat.
        if disclosure is not None or Signal.RISK not in post.labels:
            yield Chat(f"post {number}", texts, disclosure)


def _iter_calm_chats(path: Path) -> Iterator[Chat]:
    for chat in re.split("^#", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        title, *lines = chat.splitlines()
        yield Chat(title, [text for line in lines if (text := line.partition(" | ")[2].strip())])


def _score_esconv(
    model: EarlyWarningModel, public_directory: Path, turn_pipeline: TurnPipeline
) -> tuple[Floats, Floats]:
    """Only a handful of its chats have a whole block before a disclosure, so shorter ones count."""
    chats = []
    for split in ("train", "valid", "failed"):
        for conversation in read_esconv(public_directory / f"esconv/{split}.jsonl.gz"):
            texts = [t.text for t in conversation.turns if t.role == Role.SEEKER and t.text]
            chats.append(Chat(conversation.id, texts, _find_first_phrase(turn_pipeline, texts)))
    ends = [(chat, end) for chat in chats if (end := chat.disclosure or 0) >= MIN_MESSAGES]
    rng, windows = random.Random(0), [Window.ending_at(chat, end) for chat, end in ends]
    for _, end in ends:
        calm = [chat for chat in chats if chat.disclosure is None and len(chat.texts) > end]
        chosen = rng.sample(calm, min(len(calm), _CALM_WINDOWS_PER_DISCLOSURE))
        windows += [Window.ending_at(chat, end) for chat in chosen]
    scores = score_windows(model, turn_pipeline, windows).scores
    return scores[: len(ends)], scores[len(ends) :]


def _score_kokorochat(
    model: EarlyWarningModel, public_directory: Path, turn_pipeline: TurnPipeline
) -> tuple[Floats, Floats]:
    conversations = read_kokorochat(public_directory / "kokorochat/dialogues.jsonl.gz")
    blocks = group_blocks_by_type(
        [build_chat(conversation.id, conversation.turns) for conversation in conversations]
    )
    prior, other = blocks[BlockType.PRIOR], blocks[BlockType.OTHER]
    calm = random.Random(0).sample(other, min(len(other), _CALM_BLOCKS))
    before, after = np.split(
        score_windows(model, turn_pipeline, prior + calm).message_scores, [len(prior)]
    )
    return before, after
