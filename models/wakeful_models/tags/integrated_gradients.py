"""The issue-tagging paper's layer integrated gradients. Requires the `train` extra."""

from collections.abc import Sequence

import torch
from captum.attr import LayerIntegratedGradients

from wakeful_models.encoder.network import load_network
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.tags.keywords import Span
from wakeful_models.tags.model import TagModel

_STEP_COUNT = 12


class IntegratedGradientsAttributor:
    def __init__(self, model: TagModel, spec: EncoderSpec) -> None:
        network, self._tokenizer = load_network(spec)
        self._tokenizer.no_padding()
        self._model = model
        weights = torch.tensor(model.head.vector_weights)
        self._gradients = LayerIntegratedGradients(
            lambda ids, columns: (network(ids) @ weights[:, columns]).amax(dim=1),
            network.transformer.get_input_embeddings(),
        )

    def attribute_spans(self, tag: str, folded_text: str, spans: Sequence[Span]) -> list[float]:
        encoding = self._tokenizer.encode(folded_text)
        ids = torch.tensor([encoding.ids])
        is_special = torch.tensor(encoding.special_tokens_mask) > 0
        baseline = torch.where(is_special, ids, self._tokenizer.token_to_id("<pad>") or 0)
        attributions = self._gradients.attribute(
            ids,
            baseline,
            additional_forward_args=(self._model.get_columns(tag),),
            n_steps=_STEP_COUNT,
        )
        tokens = list(zip(encoding.offsets, attributions.sum(dim=2)[0].tolist(), strict=True))
        return [
            sum(value for (left, right), value in tokens if left < end and start < right)
            for start, end in spans
        ]
