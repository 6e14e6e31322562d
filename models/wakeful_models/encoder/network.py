"""The encoder in torch, for fine-tuning and attribution. Requires the `train` extra."""

from typing import Any

import torch
import transformers
from peft import PeftModel
from tokenizers import Tokenizer

from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.checkpoint import TransformerConfig, read_config
from wakeful_models.encoder.download import fetch_model_file
from wakeful_models.encoder.spec import ADAPTER_FILE, TOKENIZER_FILE, EncoderSpec


class SentenceNetwork(torch.nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        # After normalization the sum equals the mean.
        total = (states if mask is None else states * mask[..., None]).sum(dim=1)
        return torch.nn.functional.normalize(total, dim=1)


def load_base(name: str) -> tuple[Any, Tokenizer]:
    """Return the pretrained transformer `name`, without an adapter, and its tokenizer."""
    # Reject an architecture that cannot be exported before any time is spent training it.
    read_config(TransformerConfig, fetch_model_file(name, "config.json"))
    tokenizer = Tokenizer.from_file(str(fetch_model_file(name, TOKENIZER_FILE)))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        transformer = transformers.AutoModel.from_pretrained(
            name, attn_implementation="eager", use_safetensors=True
        )
    except OSError as error:
        raise WakefulError(
            f"Loading the encoder {name} failed. Check the connection to huggingface.co "
            f"and the free disk space. ({str(error).splitlines()[0]})"
        ) from None
    return transformer, tokenizer


def load_network(spec: EncoderSpec) -> tuple[SentenceNetwork, Tokenizer]:
    transformer, tokenizer = load_base(spec.metadata.name)
    if (spec.directory / ADAPTER_FILE).exists():
        transformer = PeftModel.from_pretrained(transformer, spec.directory).merge_and_unload()
    return SentenceNetwork(transformer).eval().requires_grad_(False), tokenizer
