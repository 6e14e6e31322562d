"""Reads a BERT or (XLM-)RoBERTa checkpoint and merges its LoRA adapter, one tensor at a time."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, PositiveInt, ValidationError
from safetensors import safe_open
from safetensors.numpy import load_file

from wakeful_models.core.arrays import Floats
from wakeful_models.core.errors import WakefulError, format_field_errors
from wakeful_models.encoder.spec import ADAPTER_CONFIG_FILE, ADAPTER_FILE

_KEY_PREFIX = re.compile(r"^(base_model\.model\.)?((bert|roberta)\.)?")
_ROWS_PER_CHUNK = 4_096


class TransformerConfig(BaseModel):
    """The fields of config.json that determine the graph, with their supported values."""

    model_type: Literal["bert", "roberta", "xlm-roberta"]
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    hidden_size: PositiveInt
    num_attention_heads: PositiveInt
    num_hidden_layers: PositiveInt
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 1

    @property
    def position_offset(self) -> int:
        """The position ID of the first token. RoBERTa numbers from `pad_token_id` + 1."""
        return 0 if self.model_type == "bert" else self.pad_token_id + 1


class _LoraConfig(BaseModel):
    peft_type: Literal["LORA"]
    r: PositiveInt
    lora_alpha: float
    use_rslora: bool = False
    use_dora: Literal[False] = False
    rank_pattern: dict[str, int] = Field(default={}, max_length=0)
    alpha_pattern: dict[str, float] = Field(default={}, max_length=0)

    @property
    def scale(self) -> float:
        return self.lora_alpha / (math.sqrt(self.r) if self.use_rslora else self.r)


def read_config[Config: BaseModel](config_class: type[Config], path: Path) -> Config:
    try:
        return config_class.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise WakefulError(
            f"{path}: {format_field_errors(error.errors())}. "
            "Use a BERT or XLM-RoBERTa encoder with a plain LoRA adapter."
        ) from None


class Checkpoint:
    """Float32 tensors by their names in transformers' `BertModel`.

    The weights file is reopened for each read, so that its mapped pages do not stay resident.
    """

    def __init__(self, weights_path: Path, adapter_directory: Path) -> None:
        self._weights_path = weights_path
        self._adapter_path = adapter_directory / ADAPTER_FILE
        with safe_open(weights_path, "numpy") as file:
            keys: list[str] = file.offset_keys()
        self._keys = {_normalize_key(key): key for key in keys}
        self._unmerged: dict[str, Floats] = {}
        self._lora_scale = 0.0
        if self._adapter_path.exists():
            self._unmerged = {
                _normalize_key(key): tensor for key, tensor in load_file(self._adapter_path).items()
            }
            config_path = adapter_directory / ADAPTER_CONFIG_FILE
            self._lora_scale = read_config(_LoraConfig, config_path).scale

    def read_tensor(self, name: str) -> Floats:
        with safe_open(self._weights_path, "numpy") as file:
            return np.asarray(file.get_tensor(self._get_key(name)), np.float32)

    def iter_row_chunks(self, name: str) -> Iterator[Floats]:
        key = self._get_key(name)
        with safe_open(self._weights_path, "numpy") as file:
            row_count = file.get_slice(key).get_shape()[0]
        for start in range(0, row_count, _ROWS_PER_CHUNK):
            with safe_open(self._weights_path, "numpy") as file:
                rows = file.get_slice(key)[start : min(start + _ROWS_PER_CHUNK, row_count)]
            yield np.asarray(rows, np.float32)

    def merge_linear_weight(self, module: str) -> Floats:
        """Return the (outputs, inputs) weight plus its LoRA update. Call once per `module`."""
        weight = self.read_tensor(f"{module}.weight")
        keys = f"{module}.lora_A.weight", f"{module}.lora_B.weight"
        if not all(key in self._unmerged for key in keys):
            return weight
        down, up = (self._unmerged.pop(key).astype(np.float32) for key in keys)
        return np.asarray(weight + (up @ down) * np.float32(self._lora_scale))

    def check_adapter_merged(self) -> None:
        """Raise if an adapter tensor that affects the vectors was not merged."""
        for name in self._unmerged:
            if not name.startswith(("pooler.", "classifier.")):
                raise WakefulError(
                    f"{self._adapter_path}: {name} is not a LoRA matrix of one of the encoder's "
                    "linear layers. Train the adapter on those layers only."
                )

    def _get_key(self, name: str) -> str:
        if name not in self._keys:
            raise WakefulError(
                f"{self._weights_path} has no tensor {name}. Use the weights of its config.json."
            )
        return self._keys[name]


def _normalize_key(key: str) -> str:
    """Remove the task-model prefix, and rename the LayerNorm parameters of early checkpoints."""
    name = _KEY_PREFIX.sub("", key)
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
