"""Writes ONNX graphs, node by node."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_CONTRIBUTED = {
    "FusedMatMul",
    "MatMulIntegerToFloat",
    "QGemm",
    "RotaryEmbedding",
}
# Without VNNI, a processor adds pairs of 8-bit products in 16 bits. Weights of seven bits cannot
# overflow that, so every processor gives the same sums.
_WEIGHT_LEVELS = 63


class Graph:
    """Values go by name. Weights stay outside the graph, in `weights`, so it has no size limit."""

    def __init__(self) -> None:
        self.weights: dict[str, NDArray[Any]] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def weight(self, values: Any, name: str | None = None) -> str:
        name = name or f"weight{len(self.weights)}"
        self.weights[name] = np.ascontiguousarray(values)
        return name

    def constant(self, values: Any, dtype: type = np.int64) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, dtype), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, count: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        domain = "com.microsoft" if kind in _CONTRIBUTED else ""
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def steps(self, ids: str) -> str:
        """0 to T - 1, for an input of shape `[batch, T]`."""
        length = self.op("Gather", self.op("Shape", ids), self.constant(1))
        return self.op("Range", self.constant(0), length, self.constant(1))

    def products(self, query: str, key: str, heads: int) -> str:
        """Each head's dot products, `[batch, heads, T, T]`, from `[batch, T, heads * width]`."""
        shape = self.constant([0, 0, heads, -1])
        query = self.op("Transpose", self.op("Reshape", query, shape), perm=[0, 2, 1, 3])
        key = self.op("Transpose", self.op("Reshape", key, shape), perm=[0, 2, 3, 1])
        return self.op("MatMul", query, key)

    def serialise(
        self,
        inputs: list[str],
        outputs: list[str],
        file: str,
        offsets: dict[str, int] | None = None,
    ) -> bytes:
        """The graph, whose inputs are `[batch, T]` of int32 and whose weights lie in `file`."""
        stored = []
        used = {name for node in self._nodes for name in node.input}
        for name, values in self.weights.items():
            if name not in used:
                continue
            kind = helper.np_dtype_to_tensor_dtype(values.dtype)
            tensor = TensorProto(name=name, dims=values.shape, data_type=kind)
            tensor.data_location = TensorProto.EXTERNAL
            place = {
                "location": file,
                "offset": (offsets or {}).get(name, 0),
                "length": values.nbytes,
            }
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            stored.append(tensor)
        graph = helper.make_graph(
            self._nodes,
            "attention",
            [helper.make_tensor_value_info(n, TensorProto.INT32, ["batch", "T"]) for n in inputs],
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in outputs],
            self._constants + stored,
        )
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        )


def quantise(
    matrix: NDArray[np.float32], levels: int = _WEIGHT_LEVELS
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and a scale for each column."""
    scales = (np.maximum(np.abs(matrix).max(axis=0), 1e-8) / levels).astype(np.float32)
    return np.round(matrix / scales).astype(np.int8), scales
