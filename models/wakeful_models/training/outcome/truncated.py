"""The paper's two flat baselines: the encoder tuned on a session's first or last 512 tokens."""

from collections.abc import Sequence
from functools import partial

import torch
from peft import LoraConfig, get_peft_model

from wakeful_models.core.arrays import Floats
from wakeful_models.encoder.network import SentenceNetwork, load_network
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.text.folding import fold
from wakeful_models.training.adapter import encode_window_batch
from wakeful_models.training.outcome.comparisons import Comparison
from wakeful_models.training.outcome.networks import predict_logits, train_module
from wakeful_models.training.outcome.sessions import Sample, Session

_MAX_TOKENS = 512
_EPOCHS = 2
_LEARNING_RATE = 1e-3
# Training keeps about 0.4 GB for each session in a batch.
_BATCH_SESSIONS = 4
_HEAD_SCALE = 10


def build_truncated_comparisons(spec: EncoderSpec) -> dict[str, Comparison]:
    """A LoRA adapter stands in for tuning every weight."""
    base, tokenizer = load_network(spec)
    tokenizer.no_padding()

    def compare(direction: str, train: Sample, test: Sequence[Session]) -> Floats:
        torch.manual_seed(0)
        tokenizer.enable_truncation(_MAX_TOKENS, direction=direction)
        adapted = get_peft_model(base.transformer, LoraConfig(r=8, target_modules="all-linear"))
        network = SentenceNetwork(adapted).eval()
        head = torch.nn.Linear(len(spec.metadata.probe), 1)

        def compute_logits(sessions: list[Session]) -> torch.Tensor:
            windows = [tuple(tokenizer.encode(fold(session.text)).ids) for session in sessions]
            outputs: torch.Tensor = head(encode_window_batch(network, windows) * _HEAD_SCALE)
            return outputs[:, 0]

        module = torch.nn.ModuleList([network, head])
        train_module(module, compute_logits, train, _LEARNING_RATE, _EPOCHS, _BATCH_SESSIONS)
        scores = predict_logits(compute_logits, test, _BATCH_SESSIONS)
        base.transformer = adapted.unload()
        return scores

    return {
        "encoder, end cut": partial(compare, "right"),
        "encoder, start cut": partial(compare, "left"),
    }
