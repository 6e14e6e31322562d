"""Accumulates an ONNX graph, and streams its weights to an external data file."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

CONTRIB_DOMAIN = "com.microsoft"

_ONNX_OPSET = 17
_IR_VERSION = 8
_ALIGNMENT_BYTES = 4_096


class GraphBuilder:
    """Each `add_*` method returns the generated name of the tensor that it adds."""

    def __init__(self, weights_file: BinaryIO) -> None:
        self._weights_file = weights_file
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: list[onnx.TensorProto] = []
        self._names = (f"t{index}" for index in itertools.count())

    def add_node(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        output = next(self._names)
        self._nodes.append(helper.make_node(op_type, inputs, [output], **attributes))
        return output

    def add_constant(self, value: Any) -> str:
        """Store `value` inside the model file."""
        self._initializers.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self._initializers[-1].name

    def add_external_tensor(self, row_chunks: Iterable[NDArray[Any]]) -> str:
        """Append the concatenation of `row_chunks` to the file, which ONNX Runtime memory-maps."""
        file = self._weights_file
        file.write(bytes(-file.tell() % _ALIGNMENT_BYTES))
        offset, row_count = file.tell(), 0
        for chunk in row_chunks:
            file.write(chunk.tobytes())
            row_count += len(chunk)
        tensor = onnx.TensorProto(
            name=next(self._names),
            dims=[row_count, *chunk.shape[1:]],
            data_type=helper.np_dtype_to_tensor_dtype(chunk.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        tensor.external_data.add(key="location", value=Path(file.name).name)
        tensor.external_data.add(key="offset", value=str(offset))
        tensor.external_data.add(key="length", value=str(file.tell() - offset))
        self._initializers.append(tensor)
        return tensor.name

    def build_model(
        self, graph_input: onnx.ValueInfoProto, graph_output: onnx.ValueInfoProto, result: str
    ) -> onnx.ModelProto:
        """Return a model whose `graph_output` is the tensor named `result`."""
        nodes = [*self._nodes, helper.make_node("Identity", [result], [graph_output.name])]
        graph = helper.make_graph(
            nodes, "encoder", [graph_input], [graph_output], self._initializers
        )
        opsets = [helper.make_opsetid("", _ONNX_OPSET), helper.make_opsetid(CONTRIB_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
