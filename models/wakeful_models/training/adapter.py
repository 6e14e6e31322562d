"""Tunes the shared encoder with a LoRA adapter, for the labels of every head at once."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from rich.progress import track
from safetensors.torch import save
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from wakeful_models.encoder.network import SentenceNetwork, load_base
from wakeful_models.encoder.spec import ADAPTER_FILE, PROBE_TEXT, EncoderMetadata
from wakeful_models.encoder.windows import Windower
from wakeful_models.endings.model import SEEKER_ENDINGS
from wakeful_models.risk.signals import SIGNALS, Signal
from wakeful_models.text.folding import fold
from wakeful_models.training.examples import LABELS, Example

LORA_CONFIG = {"r": 16, "lora_alpha": 32, "target_modules": "all-linear"}
# For the adapter, and for the head that is thrown away afterwards.
_LEARNING_RATES = (8e-4, 2e-3)
_WARM_UP = 0.06
_BATCH_EXAMPLES = 32
# Unit vectors are too short for a linear layer to learn from at an ordinary rate.
_HEAD_SCALE = 12
# Holds vectors near the base encoder's, which a helpline's own tags and other methods rely on.
_ANCHOR_WEIGHT = 0.7
_LABEL_WEIGHTS = [4.0 if x == Signal.RISK else 1.5 if x in SIGNALS else 1.0 for x in LABELS]
# The large, weakly labelled sets would take most of the time, so each epoch samples them.
_PER_EPOCH = {
    "reddit": 350,
    "sad": 300,
    "sentences": 700,
    "counsel_chat": 200,
    "therapists_questions": 200,
    "endings": 1_000,
    "closings": 600,
}
_MINING_POOL_SIZE = 5_000
_HARD_NEGATIVE_COUNT = 500
_MAX_WINDOWS = 3
_PADDED_PER_EPOCH = 700


@dataclass(frozen=True)
class _Bag:
    example: Example
    windows: list[tuple[int, ...]]


def tune_encoder(name: str, examples: Sequence[Example], directory: Path, epochs: int) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    transformer, tokenizer = load_base(name)
    windower = Windower(tokenizer)
    # Left in eval mode: dropout's random numbers cost a fifth of a step on a CPU.
    network = SentenceNetwork(get_peft_model(transformer, LoraConfig(**LORA_CONFIG))).eval()  # type: ignore[arg-type]
    head = torch.nn.Linear(transformer.config.hidden_size, len(LABELS))
    torch.nn.init.zeros_(head.weight)
    torch.nn.init.constant_(head.bias, -3)
    tuned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([{"params": tuned}, {"params": list(head.parameters())}])
    anchors: dict[tuple[int, ...], torch.Tensor] = {}
    for epoch in range(epochs):
        hard_negatives = (
            _mine_hard_negatives(network, head, examples, windower, rng) if epoch else []
        )
        batches = _build_batches(_sample_epoch(examples, rng) + hard_negatives, windower, rng)
        for step, batch in enumerate(track(batches, f"Tuning, epoch {epoch + 1} of {epochs}")):
            progress = (epoch + (step + 1) / (len(batches) + 1)) / epochs
            for group, rate in zip(optimizer.param_groups, _LEARNING_RATES, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            windows = [window for bag in batch for window in bag.windows]
            if new := [window for window in windows if window not in anchors]:
                with torch.no_grad(), network.transformer.disable_adapter():
                    anchors.update(zip(new, encode_window_batch(network, new), strict=True))
            vectors = encode_window_batch(network, windows)
            drift = 1 - (vectors * torch.stack([anchors[window] for window in windows])).sum(dim=1)
            logits = head(torch.nn.functional.dropout(vectors, 0.1) * _HEAD_SCALE)
            (_compute_label_loss(logits, batch) + _ANCHOR_WEIGHT * drift.mean()).backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            optimizer.zero_grad()
    save_adapter(network, windower, name, directory)


@torch.no_grad()
def _mine_hard_negatives(
    network: SentenceNetwork,
    head: torch.nn.Linear,
    examples: Sequence[Example],
    windower: Windower,
    rng: random.Random,
) -> list[Example]:
    """Return the negatives with the highest current risk logit (hard negative mining)."""
    calm = [example for example in examples if example.source in {"sentences", "sad"}]
    scored: list[tuple[float, _Bag]] = []
    for batch in _build_batches(rng.sample(calm, min(len(calm), _MINING_POOL_SIZE)), windower, rng):
        logits = head(encode_window_batch(network, [bag.windows[0] for bag in batch]) * _HEAD_SCALE)
        scored += zip(logits[:, LABELS.index(Signal.RISK)].tolist(), batch, strict=True)
    return [
        bag.example for _, bag in sorted(scored, key=lambda pair: -pair[0])[:_HARD_NEGATIVE_COUNT]
    ]


def encode_window_batch(network: SentenceNetwork, windows: list[tuple[int, ...]]) -> torch.Tensor:
    ids = pad_sequence([torch.tensor(window) for window in windows], True, padding_value=-1)
    vectors: torch.Tensor = network(ids.clamp(min=0), (ids >= 0).long())
    return vectors


def _compute_label_loss(logits: torch.Tensor, batch: list[_Bag]) -> torch.Tensor:
    """As in serving, a text's score is that of its strongest window."""
    parts = logits.split([len(bag.windows) for bag in batch])
    peaks = torch.stack([part.amax(dim=0) for part in parts])
    targets = torch.tensor([[x in bag.example.labels for x in LABELS] for bag in batch]).float()
    known = torch.tensor([[x in bag.example.known for x in LABELS] for bag in batch])
    weights = known * torch.tensor(_LABEL_WEIGHTS)
    return binary_cross_entropy_with_logits(peaks, targets, weights, reduction="sum") / len(batch)


def _sample_epoch(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    by_source = defaultdict(list)
    for example in examples:
        by_source[example.source].append(example)
    chosen = [
        example
        for source, group in by_source.items()
        for example in rng.sample(group, min(len(group), _PER_EPOCH.get(source, len(group))))
    ]
    # Real messages labelled by people are scarce, so their disclosures count twice.
    repeated = [example for example in by_source["psysuicide"] if example.labels]
    return chosen + repeated + _add_small_talk(by_source["written"], rng)


def _build_batches(
    examples: list[Example], windower: Windower, rng: random.Random
) -> list[list[_Bag]]:
    bags = []
    for example in examples:
        windows = [window.token_ids for window in windower.split_text(fold(example.text))[0]]
        if windows and (len(windows) <= _MAX_WINDOWS or Signal.RISK not in example.labels):
            bags.append(_Bag(example, windows[:_MAX_WINDOWS]))
    # Similar lengths share a batch, to spend little on padding.
    bags.sort(key=lambda bag: max(map(len, bag.windows)) + 3 * rng.random())
    batches = [bags[i : i + _BATCH_EXAMPLES] for i in range(0, len(bags), _BATCH_EXAMPLES)]
    return rng.sample(batches, len(batches))


def _add_small_talk(written: list[Example], rng: random.Random) -> list[Example]:
    """Examples with small talk before or after, so that what surrounds a disclosure hides none."""
    small_talk = defaultdict(list)
    for example in written:
        if not example.labels:
            small_talk[example.language].append(example.text)
    padded = []
    for example in rng.sample(written, min(len(written), _PADDED_PER_EPOCH)):
        if others := small_talk[example.language]:
            parts = [rng.choice(others), example.text]
            text = rng.choice([" ", ". ", ", "]).join(parts[:: rng.choice([1, 1, -1])])
            known = example.known - {Signal.YES, Signal.NO, "did_not_engage", "testing", "prank"}
            padded.append(replace(example, text=text, known=known - set(SEEKER_ENDINGS)))
    return padded


def save_adapter(
    network: SentenceNetwork,
    windower: Windower,
    name: str,
    directory: Path,
    pools_last_segment: bool = False,
) -> None:
    with torch.no_grad():
        probe = encode_window_batch(
            network, [windower.split_text(fold(PROBE_TEXT))[0][0].token_ids]
        )[0]
    EncoderMetadata(
        name=name,
        probe=[round(x, 4) for x in probe.tolist()],
        pools_last_segment=pools_last_segment,
    ).write(directory)
    weights = get_peft_model_state_dict(network.transformer, save_embedding_layers=False)
    (directory / ADAPTER_FILE).write_bytes(save({key: x.half() for key, x in weights.items()}))
    config = json.dumps({"peft_type": "LORA", **LORA_CONFIG}, indent=1)
    (directory / "adapter_config.json").write_text(config + "\n", "utf-8")
