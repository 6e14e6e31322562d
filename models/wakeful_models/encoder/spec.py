"""Identifies the encoder that a bundle's models were trained on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wakeful_models.core.metadata import Metadata

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PROBE_TEXT = "i could not sleep again. 今晚又睡不着"
ADAPTER_FILE = "adapter_model.safetensors"
ADAPTER_CONFIG_FILE = "adapter_config.json"

# The files of an export, and the name of its graph input.
MODEL_FILE = "encoder.onnx"
WEIGHTS_FILE = "encoder.weights"
TOKENIZER_FILE = "tokenizer.json"
INPUT_NAME = "ids"


class EncoderMetadata(Metadata):
    name: str
    """A Hugging Face model name, or a local directory."""
    probe: list[float]
    """The vector of PROBE_TEXT at training time."""
    pools_last_segment: bool = False
    """If true, `<s> context </s> text </s>` is pooled from the first `</s>` on."""


@dataclass(frozen=True)
class EncoderSpec:
    directory: Path
    """Contains model.json and, optionally, a LoRA adapter."""

    @cached_property
    def metadata(self) -> EncoderMetadata:
        return EncoderMetadata.read(self.directory)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the model name and the adapter, stored in every model trained on them."""
        digest = hashlib.sha256(self.metadata.name.encode())
        if (adapter := self.directory / ADAPTER_FILE).exists():
            digest.update(adapter.read_bytes())
        return digest.hexdigest()[:16]
