"""Fine-tunes one stage's LoRA adapter and head."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from wakeful_models.risk.signals import DETECTOR_SIGNALS, Signal
from wakeful_models.training.detector.bags import Bag, build_batches
from wakeful_models.training.detector.stage import Stage
from wakeful_models.training.progress import track_progress

_HEAD_LEARNING_RATE = 1.5e-3
_WARM_UP_FRACTION = 0.04
_DECAY_FRACTION = 0.75
_CHECKPOINT_STEPS = 100
_SIGNAL_WEIGHTS = [2.5 if signal == Signal.RISK else 1.0 for signal in DETECTOR_SIGNALS]


def finetune(stage: Stage, bags: Sequence[Bag], checkpoint_path: Path) -> None:
    """Train for one pass over `bags`, resuming from `checkpoint_path` if it exists."""
    adapter = [parameter for parameter in stage.network.parameters() if parameter.requires_grad]
    groups = [{"params": adapter}, {"params": list(stage.head.parameters())}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99))
    rates = (stage.config.learning_rate, _HEAD_LEARNING_RATE)
    batches, first_step = build_batches(bags), 0
    if checkpoint_path.exists():
        checkpoint = torch.load(checkpoint_path, weights_only=True)
        stage.load_state_dict(checkpoint["parameters"], strict=False)
        optimizer.load_state_dict(checkpoint["optimizer"])
        first_step = checkpoint["step"] + 1
    for step in track_progress(range(first_step, len(batches)), f"Tuning {checkpoint_path.stem}"):
        progress = (step + 1) / (len(batches) + 1)
        factor = min(progress / _WARM_UP_FRACTION, 1, (1 - progress) / _DECAY_FRACTION)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * factor
        # Dividing by the mean batch size gives every sample the same weight.
        (_compute_loss(stage, batches[step]) * len(batches) / len(bags)).backward()
        torch.nn.utils.clip_grad_norm_(adapter, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % _CHECKPOINT_STEPS == 0 or step == len(batches) - 1:
            parameters = {name: x for name, x in stage.named_parameters() if x.requires_grad}
            state = {"parameters": parameters, "optimizer": optimizer.state_dict(), "step": step}
            torch.save(state, checkpoint_path.with_suffix(".partial"))
            checkpoint_path.with_suffix(".partial").replace(checkpoint_path)


def _compute_loss(stage: Stage, batch: list[Bag]) -> torch.Tensor:
    logits = stage([bag.windows for bag in batch])
    targets = torch.tensor([[s in bag.sample.labels for s in DETECTOR_SIGNALS] for bag in batch])
    known = torch.tensor([[s in bag.sample.known for s in DETECTOR_SIGNALS] for bag in batch])
    weights = known * torch.tensor(_SIGNAL_WEIGHTS)
    return binary_cross_entropy_with_logits(logits, targets.float(), weights, reduction="sum")
