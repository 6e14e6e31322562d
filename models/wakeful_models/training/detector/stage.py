"""One stage of the detector in torch: an encoder with a LoRA adapter, and a linear head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch.nn.utils.rnn import pad_sequence

from wakeful_models.encoder.network import SentenceNetwork, load_base
from wakeful_models.encoder.runtime import TokenIds
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.risk.signals import DETECTOR_SIGNALS
from wakeful_models.training.adapter import LORA_CONFIG

BASE_ENCODER = "intfloat/multilingual-e5-base"
_INITIAL_BIAS = -3


@dataclass(frozen=True)
class StageConfig:
    frozen_layer_count: int
    learning_rate: float
    head_scale: float
    """Unit vectors are too short for a linear layer to learn from at an ordinary rate."""


class Stage(torch.nn.Module):
    center: torch.Tensor
    """Subtracted from each vector. E5's vectors share a large component that slows learning."""

    def __init__(self, model_name: str, transformer: Any, config: StageConfig) -> None:
        super().__init__()
        self.model_name, self.config = model_name, config
        transformer.encoder.layer[: config.frozen_layer_count].requires_grad_(False)
        self.network = SentenceNetwork(transformer)
        self.head = torch.nn.Linear(transformer.config.hidden_size, len(DETECTOR_SIGNALS))
        torch.nn.init.zeros_(self.head.weight)
        torch.nn.init.constant_(self.head.bias, _INITIAL_BIAS)
        self.register_buffer("center", torch.zeros(self.head.in_features))
        # Evaluation mode disables dropout, which is slow on a CPU.
        self.eval()

    @classmethod
    def create_small(cls, bundle: Bundle) -> Self:
        """Start from the shared encoder's adapter and the linear risk head of `bundle`."""
        model_name, signals = bundle.encoder.metadata.name, bundle.risk.metadata.signals
        transformer = PeftModel.from_pretrained(
            load_base(model_name)[0], bundle.encoder.directory, is_trainable=True
        )
        stage = cls(model_name, transformer, StageConfig(3, 6e-4, 16))
        prior = bundle.risk.head.select_columns(
            [signals.index(signal) if signal in signals else None for signal in DETECTOR_SIGNALS]
        )
        with torch.no_grad():
            stage.head.weight.copy_(torch.tensor(prior.vector_weights.T) / stage.config.head_scale)
        return stage

    @classmethod
    def create_base(cls, model_name: str, sample_windows: Sequence[TokenIds]) -> Self:
        torch.manual_seed(0)
        transformer = get_peft_model(load_base(model_name)[0], LoraConfig(**LORA_CONFIG))  # type: ignore[arg-type]
        stage = cls(model_name, transformer, StageConfig(5, 5e-4, 32))
        with torch.no_grad():
            stage.center = stage.encode_windows(sample_windows).mean(dim=0)
        return stage

    def encode_windows(self, windows: Sequence[TokenIds]) -> torch.Tensor:
        """Return unit vectors that are pooled from each window's first separator on."""
        pad_id = self.network.transformer.config.pad_token_id
        padded = pad_sequence([torch.tensor(window) for window in windows], True, -1)
        mask = padded >= 0
        is_pooled = mask & ((padded == windows[0][-1]).cumsum(dim=1) > 0)
        states = self.network.transformer(padded.where(mask, pad_id), mask).last_hidden_state
        return torch.nn.functional.normalize((states * is_pooled[..., None]).sum(dim=1))

    def forward(self, bags: Sequence[Sequence[TokenIds]]) -> torch.Tensor:
        """Return each bag's logits. As in serving, a signal scores as its highest window."""
        vectors = self.encode_windows([window for bag in bags for window in bag])
        logits = self.head((vectors - self.center) * self.config.head_scale)
        return torch.stack([part.amax(dim=0) for part in logits.split([len(bag) for bag in bags])])

    def get_head_tensors(self) -> dict[str, torch.Tensor]:
        """Return the head for plain unit vectors, with the scale and the center folded in."""
        weight = self.head.weight.detach() * self.config.head_scale
        return {"weight": weight, "bias": self.head.bias.detach() - weight @ self.center}
