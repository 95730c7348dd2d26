"""Opens ONNX Runtime sessions."""

from collections.abc import Mapping
from typing import Any

import onnxruntime
from numpy.typing import NDArray


class Session:
    """Runs on the calling thread alone and releases the GIL, so a thread per core shares one."""

    def __init__(
        self, graph: str | bytes, weights: Mapping[str, NDArray[Any]] | None = None
    ) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        options.log_severity_level = 3
        # The session may go on reading these.
        self._weights = [
            onnxruntime.OrtValue.ortvalue_from_numpy(w) for w in (weights or {}).values()
        ]
        if weights:
            options.add_external_initializers(list(weights), self._weights)
        # On the CPU that fused operator is scalar, and eight times as slow as its two parts.
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))
