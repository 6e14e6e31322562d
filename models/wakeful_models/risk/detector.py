"""A cascade of two fine-tuned encoders that scores a seeker's turn in its context.

The small stage reads every window. The base stage, which costs four times as much, reads only the
windows that the small one cannot clear, which then get a weighted mean of both logits.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from wakeful_models.core.arrays import Floats, sigmoid
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.metadata import Metadata
from wakeful_models.encoder.runtime import Encoder, load_network, load_windower
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.encoder.windows import Windower
from wakeful_models.heads.linear import WEIGHTS_FILE
from wakeful_models.risk.inputs import ContextTurn, DetectorInput, InputBuilder
from wakeful_models.risk.signals import ALERTING_SIGNALS, Findings, Signal, select_findings

logger = logging.getLogger(__name__)

STAGE_NAMES = ("small", "base")
_CLEAR_LOGIT = -3.5
_BASE_WEIGHT = 0.6
# Bounds the cost of a long message. Its other windows keep the small stage's scores.
_MAX_BASE_INPUTS = 6
# Each sentence is another chance of a false alert, and is read without its context.
_SENTENCE_LOGIT_OFFSET = -0.5


class DetectorMetadata(Metadata):
    signals: tuple[Signal, ...]
    context_tokens: int
    """The number of tokens before a window that the stages were trained to read."""


@dataclass(frozen=True)
class StageModel:
    encoder: EncoderSpec
    weight: Floats
    bias: Floats


@dataclass(frozen=True)
class DetectorModel:
    metadata: DetectorMetadata
    stages: dict[str, StageModel]

    @classmethod
    def load(cls, directory: Path) -> Self:
        metadata, path = DetectorMetadata.read(directory), directory / WEIGHTS_FILE
        try:
            tensors = load_file(path)
            stages = {
                name: StageModel(
                    EncoderSpec(directory / name),
                    tensors[f"{name}.weight"],
                    tensors[f"{name}.bias"],
                )
                for name in STAGE_NAMES
            }
        except OSError, SafetensorError, KeyError:
            raise WakefulError(f"{path} is missing or corrupt. Copy the bundle again.") from None
        signal_count = len(metadata.signals)
        if any(len(x) != signal_count or not np.isfinite(x).all() for x in tensors.values()):
            raise WakefulError(f"{path} does not match its model.json. Copy the bundle again.")
        return cls(metadata, stages)


class _Stage:
    def __init__(self, model: StageModel, windower: Windower) -> None:
        self._model, self._network = model, load_network(model.encoder, windower)

    def compute_logits(self, inputs: Sequence[DetectorInput]) -> Floats:
        vectors = self._network.encode_cached([window.token_ids for window in inputs])
        return np.asarray(vectors @ self._model.weight.T + self._model.bias)


class Detector:
    def __init__(self, model: DetectorModel, shared_encoder: Encoder) -> None:
        # Both stages have the small stage's vocabulary.
        spec = model.stages["small"].encoder
        has_same_tokenizer = shared_encoder.model_name == spec.metadata.name
        windower = shared_encoder.windower if has_same_tokenizer else load_windower(spec)
        self._small = _Stage(model.stages["small"], windower)
        self._base: _Stage | None = None
        try:
            self._base = _Stage(model.stages["base"], windower)
        except WakefulError as error:
            # An upgrade must not stop a service that has no network for the second download.
            logger.error("Risk is scored by the detector's less accurate small stage. %s", error)
        self._builder = InputBuilder(windower, model.metadata.context_tokens)
        self._signals = model.metadata.signals
        self._is_alerting = [signal in ALERTING_SIGNALS for signal in self._signals]

    @property
    def has_base_stage(self) -> bool:
        return self._base is not None

    def find_signals(
        self, context: Sequence[ContextTurn], text: str, has_disclosed: bool = False
    ) -> Findings:
        """Return each signal's highest-scoring window in `text`; nothing if it has no tokens."""
        if not (inputs := self._builder.build_inputs(context, text, has_disclosed)):
            return {}
        findings = self._score_inputs(inputs, 0)
        # Ordinary sentences in the same window dilute a disclosure, so each is also scored alone.
        if sentences := self._builder.build_sentence_inputs(text):
            finding = self._score_inputs(sentences, _SENTENCE_LOGIT_OFFSET)[Signal.RISK]
            findings[Signal.RISK] = max(findings[Signal.RISK], finding, key=lambda x: x.score)
        return findings

    def _score_inputs(self, inputs: list[DetectorInput], logit_offset: float) -> Findings:
        logits = self._small.compute_logits(inputs)
        peaks = logits[:, self._is_alerting].max(axis=1) + logit_offset
        rows = [row for row in np.argsort(-peaks)[:_MAX_BASE_INPUTS] if peaks[row] > _CLEAR_LOGIT]
        if rows and self._base:
            base_logits = self._base.compute_logits([inputs[row] for row in rows])
            logits[rows] += _BASE_WEIGHT * (base_logits - logits[rows])
        spans = [(window.start, window.end) for window in inputs]
        return select_findings(self._signals, sigmoid(logits + logit_offset), spans)
