"""Builds the int8 ONNX graph of a mean-pooled transformer encoder.

ONNX Runtime's dynamic quantization uses one activation scale per batch, which makes a vector depend
on the other rows of its batch. This graph uses one scale per token. It has no attention mask, so
all rows of a batch must have the same unpadded length.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.helper import make_tensor_value_info

from wakeful_models.core.arrays import Floats
from wakeful_models.encoder.checkpoint import Checkpoint, TransformerConfig
from wakeful_models.encoder.graph_builder import CONTRIB_DOMAIN, GraphBuilder
from wakeful_models.encoder.spec import INPUT_NAME

# Seven bits: with eight, the 16-bit accumulators saturate on processors without VNNI.
_MAX_WEIGHT = 63
_MAX_INT8 = 127


class TransformerGraph:
    def __init__(
        self, builder: GraphBuilder, config: TransformerConfig, checkpoint: Checkpoint
    ) -> None:
        self._builder, self._config, self._checkpoint = builder, config, checkpoint
        self._unit_scale = builder.add_constant(np.float32(1))
        self._zero_point = builder.add_constant(np.uint8(128))
        self._inverse_max_int8 = builder.add_constant(np.float32(1 / _MAX_INT8))

    def build_model(self, pools_last_segment: bool) -> onnx.ModelProto:
        """Return a model from token IDs (windows, tokens) to unit vectors (windows, width)."""
        builder = self._builder
        states = self._add_embeddings()
        for index in range(self._config.num_hidden_layers):
            states = self._add_layer(states, f"encoder.layer.{index}")
        if pools_last_segment:
            states = builder.add_node("Mul", states, self._add_last_segment_mask())
        # After normalization the sum equals the mean.
        total = builder.add_node("ReduceSum", states, builder.add_constant([1]), keepdims=0)
        output_shape: list[str | int] = ["windows", self._config.hidden_size]
        return builder.build_model(
            make_tensor_value_info(INPUT_NAME, onnx.TensorProto.INT64, ["windows", "tokens"]),
            make_tensor_value_info("vectors", onnx.TensorProto.FLOAT, output_shape),
            builder.add_node("LpNormalization", total, axis=1, p=2),
        )

    def _add_last_segment_mask(self) -> str:
        """Return 1 for each token that at most one separator follows, and 0 for the others."""
        add_node, add_constant = self._builder.add_node, self._builder.add_constant
        separators = add_node("Gather", INPUT_NAME, add_constant([-1]), axis=1)
        is_separator = add_node("Equal", INPUT_NAME, separators)
        flags = add_node("Cast", is_separator, to=onnx.TensorProto.INT64)
        counts = add_node("CumSum", flags, add_constant(1), exclusive=1, reverse=1)
        mask = add_node("Less", counts, add_constant(2))
        weights = add_node("Cast", mask, to=onnx.TensorProto.FLOAT)
        return add_node("Unsqueeze", weights, add_constant([2]))

    def _add_embeddings(self) -> str:
        builder, read_tensor = self._builder, self._checkpoint.read_tensor
        row_scales: list[Floats] = []

        def quantize_chunks() -> Iterator[NDArray[Any]]:
            for chunk in self._checkpoint.iter_row_chunks("embeddings.word_embeddings.weight"):
                values, scales = _quantize_rows(chunk, _MAX_INT8)
                row_scales.append(scales)
                yield values

        rows = builder.add_node(
            "Gather", builder.add_external_tensor(quantize_chunks()), INPUT_NAME
        )
        words = builder.add_node(
            "Mul",
            builder.add_node("Cast", rows, to=onnx.TensorProto.FLOAT),
            builder.add_node("Gather", builder.add_external_tensor(row_scales), INPUT_NAME),
        )
        token_type = builder.add_constant(read_tensor("embeddings.token_type_embeddings.weight")[0])
        position_table = read_tensor("embeddings.position_embeddings.weight")
        positions = builder.add_node(
            "Slice",
            builder.add_external_tensor([position_table[self._config.position_offset :]]),
            builder.add_constant([0]),
            builder.add_node("Shape", INPUT_NAME, start=1),
        )
        total = builder.add_node("Add", builder.add_node("Add", words, token_type), positions)
        return self._add_layer_norm(total, "embeddings")

    def _add_layer(self, states: str, layer: str) -> str:
        builder = self._builder
        projections = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
        quantized = self._add_quantization(states)
        biases = [self._checkpoint.read_tensor(f"{module}.bias") for module in projections]
        context = builder.add_node(
            "MultiHeadAttention",
            *(self._add_matmul(quantized, module) for module in projections),
            builder.add_constant(np.concatenate(biases)),
            num_heads=self._config.num_attention_heads,
            domain=CONTRIB_DOMAIN,
        )
        states = self._add_residual_output(context, states, f"{layer}.attention.output")
        intermediate = builder.add_node(
            "BiasGelu",
            self._add_matmul(self._add_quantization(states), f"{layer}.intermediate.dense"),
            *self._add_parameters(f"{layer}.intermediate.dense.bias"),
            domain=CONTRIB_DOMAIN,
        )
        return self._add_residual_output(intermediate, states, f"{layer}.output")

    def _add_residual_output(self, activations: str, residual: str, module: str) -> str:
        # On CPU these three nodes are faster than the fused SkipLayerNormalization.
        add_node = self._builder.add_node
        product = self._add_matmul(self._add_quantization(activations), f"{module}.dense")
        output = add_node("Add", product, *self._add_parameters(f"{module}.dense.bias"))
        return self._add_layer_norm(add_node("Add", output, residual), module)

    def _add_layer_norm(self, states: str, module: str) -> str:
        return self._builder.add_node(
            "LayerNormalization",
            states,
            *self._add_parameters(f"{module}.LayerNorm.weight", f"{module}.LayerNorm.bias"),
            epsilon=self._config.layer_norm_eps,
        )

    def _add_quantization(self, activations: str) -> tuple[str, str]:
        """Return the uint8 activations and their per-token scales."""
        add_node = self._builder.add_node
        peaks = add_node("ReduceMax", add_node("Abs", activations), axes=[-1])
        scales = add_node("Mul", peaks, self._inverse_max_int8)
        scaled = add_node("Div", activations, scales)
        return add_node("QuantizeLinear", scaled, self._unit_scale, self._zero_point), scales

    def _add_matmul(self, quantized: tuple[str, str], module: str) -> str:
        """Apply the linear layer `module` without its bias, which the caller adds."""
        builder, (activations, token_scales) = self._builder, quantized
        weights, scales = _quantize_rows(self._checkpoint.merge_linear_weight(module), _MAX_WEIGHT)
        product = builder.add_node(
            "MatMulIntegerToFloat",
            activations,
            builder.add_external_tensor([weights.T]),
            self._unit_scale,
            builder.add_constant(scales[:, 0]),
            self._zero_point,
            domain=CONTRIB_DOMAIN,
        )
        return builder.add_node("Mul", product, token_scales)

    def _add_parameters(self, *names: str) -> list[str]:
        return [self._builder.add_constant(self._checkpoint.read_tensor(name)) for name in names]


def _quantize_rows(matrix: Floats, max_value: int) -> tuple[NDArray[Any], Floats]:
    """Return symmetric int8 values within ±`max_value`, and a column of per-row scales."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / max_value
    if not np.isfinite(scales).all():
        raise ValueError("a weight is NaN or infinite")
    return np.round(matrix / scales).astype(np.int8), scales.astype(np.float32)
