"""The issue-tagging paper's own model: an ensemble that reads a whole conversation.

It needs PyTorch and seconds of work, so it runs only at the close, and only where it was trained.
"""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from wakeful_models.core.arrays import Floats
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.metadata import Metadata
from wakeful_models.core.records import Priority
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.tags.document import format_document


class LongContextMetadata(Metadata):
    name: str
    members: list[str]
    max_tokens: int
    thresholds: dict[str, float]


class LongContextTags:
    def __init__(self, directory: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.metadata = LongContextMetadata.read(directory)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._lock = threading.Lock()
        load = transformers.AutoModelForSequenceClassification.from_pretrained
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(directory)
            self._members = [
                load(directory / name, use_safetensors=True).to(self._device).eval()
                for name in self.metadata.members
            ]
        except OSError, ValueError:
            raise WakefulError(f"{directory} is damaged. Copy the whole bundle again.") from None

    def predict_probabilities(self, document: str) -> Floats:
        max_tokens = self.metadata.max_tokens
        with self._lock, torch.inference_mode():
            inputs = self._tokenizer(
                document, truncation=True, max_length=max_tokens, return_tensors="pt"
            )
            logits = torch.cat(
                [member(**inputs.to(self._device)).logits for member in self._members]
            )
        return np.asarray(logits.sigmoid().mean(dim=0).float().cpu())

    def compute_scores(self, turns: Iterable[EncodedTurn], priority: Priority) -> dict[str, float]:
        row = self.predict_probabilities(format_document(turns, priority))
        return dict(zip(self.metadata.thresholds, row.tolist(), strict=True))
