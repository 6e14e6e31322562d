"""Tunes the shared encoder on a helpline's own chats with a triplet loss, as the paper does.

The paper does not say how it drew triplets. Here a message should lie nearer to its reply than to
the same speaker's message in another conversation. That reads no outcome, so the model that is
fitted afterwards can still be validated on the same conversations.
"""

import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import torch
from peft import PeftModel
from rich.console import Console
from rich.progress import track
from torch.nn.functional import triplet_margin_loss

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.encoder.network import SentenceNetwork, load_base
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.encoder.windows import Windower
from wakeful_models.outcome.message import SPEAKERS
from wakeful_models.text.folding import fold, is_blank
from wakeful_models.training.adapter import encode_window_batch, save_adapter

_MAX_TRIPLETS = 8_000
_BATCH_TRIPLETS = 8
_LEARNING_RATE = 2e-4
_MARGIN = 0.3
# Risk reads these vectors too, so they are held near where they were.
_ANCHOR_WEIGHT = 2.0

Triplet = tuple[str, str, str]


def draw_triplets(conversations: Sequence[Conversation]) -> list[Triplet]:
    """A message, its reply, and a reply from another conversation."""
    rng = random.Random(0)
    triplets = []
    for speaker in SPEAKERS:
        pairs = [
            (conversation_index, first.text, reply.text)
            for conversation_index, conversation in enumerate(conversations)
            for first, reply in pairwise(
                turn for turn in conversation.turns if turn.role in SPEAKERS
            )
            if first.role != reply.role == speaker
            and not (is_blank(first.text) or is_blank(reply.text))
        ]
        triplets += [
            (first, reply, other)
            for (conversation_index, first, reply), (other_index, _, other) in zip(
                pairs, rng.sample(pairs, len(pairs)), strict=True
            )
            if conversation_index != other_index and reply != other
        ]
    if not triplets:
        raise WakefulError(
            "The conversations have no differing replies to tune the encoder on. "
            "Check that turns have the roles `seeker` and `counselor`."
        )
    return rng.sample(triplets, min(len(triplets), _MAX_TRIPLETS))


def tune_on_triplets(
    spec: EncoderSpec, triplets: Sequence[Triplet], directory: Path
) -> list[float]:
    """Continue from `spec`'s adapter and write the new encoder. Return each step's loss."""
    torch.manual_seed(0)
    transformer, tokenizer = load_base(spec.metadata.name)
    windower = Windower(tokenizer)
    adapted = PeftModel.from_pretrained(transformer, spec.directory, is_trainable=True)
    network = SentenceNetwork(adapted).eval()
    starts = range(0, len(triplets), _BATCH_TRIPLETS)
    texts = [[t for group in triplets[i : i + _BATCH_TRIPLETS] for t in group] for i in starts]
    batches = [
        [windower.split_text(fold(text))[0][0].token_ids for text in group] for group in texts
    ]
    console = Console(stderr=True)
    with torch.no_grad():
        anchors = [
            encode_window_batch(network, b) for b in track(batches, "Reading", console=console)
        ]
    optimizer = torch.optim.AdamW(
        [p for p in network.parameters() if p.requires_grad], _LEARNING_RATE
    )
    losses = []
    for step in track(range(len(batches)), "Tuning the encoder", console=console):
        vectors = encode_window_batch(network, batches[step])
        loss = triplet_margin_loss(vectors[::3], vectors[1::3], vectors[2::3], _MARGIN)
        drift = 1 - (vectors * anchors[step]).sum(dim=1).mean()
        (loss + _ANCHOR_WEIGHT * drift).backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    save_adapter(network, windower, spec.metadata.name, directory)
    return losses
