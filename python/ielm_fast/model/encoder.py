"""Opens a model folder's weights in the native encoder."""

import json
import mmap
import re
import struct
from pathlib import Path

from ielm_fast import _core
from ielm_fast.errors import ModelError
from ielm_fast.model.folder import GRAPH, WEIGHTS

Tensors = dict[str, tuple[str, list[int], memoryview]]

# In a graph of format 1: a constant that is one float32, with its name, as protobuf writes it.
_SCALAR = re.compile(rb"\x10\x01B.constant\d+J\x04(....)", re.DOTALL)
_LEVELS = {"qkv": 127, "mix": 127, "up": 127, "down": 255, "scores": 127}


def open_encoder(folder: Path, instruction_set: str | None = None) -> _core.Encoder | None:
    """None where there are no kernels for this processor or for the model's shape.

    `instruction_set` is one of `Encoder.instruction_sets()`, and the best of them by default.
    """
    available = _core.Encoder.instruction_sets()
    if not available:
        return None
    try:
        tensors = mapped_tensors(folder / WEIGHTS)
        if "scores.range" not in tensors:
            tensors |= _ranges_in_graph(folder / GRAPH, tensors)
        return _core.Encoder(tensors, instruction_set or available[-1])
    except _core.UnsupportedByEncoder:
        return None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, struct.error) as error:
        raise ModelError(f"the model in {folder} is damaged: {error}") from error


def mapped_tensors(path: Path) -> Tensors:
    """A safetensors file's tensors. Processes share their pages, and read only those they use."""
    with path.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    start = 8 + struct.unpack_from("<Q", content)[0]
    return {
        name: (entry["dtype"], entry["shape"], content[start:][slice(*entry["data_offsets"])])
        for name, entry in json.loads(bytes(content[8:start])).items()
        if name != "__metadata__"
    }


def _ranges_in_graph(graph: Path, tensors: Tensors) -> Tensors:
    """Format 1 holds the scale of each product's input only in its graph, in the order of use."""
    depth = sum(name.endswith(".qkv.matrix") for name in tensors)
    names = [f"layers.{n}.{part}" for n in range(depth) for part in ("qkv", "mix", "up", "down")]
    ranges = {}
    for name, scale in zip([*names, "scores"], _SCALAR.findall(graph.read_bytes()), strict=False):
        value = struct.unpack("<f", scale)[0] * _LEVELS[name.rpartition(".")[2]]
        ranges[f"{name}.range"] = ("F32", [1], memoryview(struct.pack("<f", value)))
    return ranges
