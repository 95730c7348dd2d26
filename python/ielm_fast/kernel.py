"""Merge and search over attention tensors of your own.

Each function takes any DLPack tensor `[batch, heads, T, T]` of float32, float16 or bfloat16, with
any strides, reads it in place, and makes one native call that releases the GIL.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ielm_fast import _core
from ielm_fast.config import Heads, SearchOptions, check_choice
from ielm_fast.runtime import devices

__all__ = [
    "Kind",
    "Labelling",
    "Layout",
    "Node",
    "Path",
    "Paths",
    "SearchOptions",
    "label",
    "merge",
    "search",
]

WORD = np.dtype(_core.WORD)  # what the default model says of a word
_PATH = np.dtype(
    [(name, np.int32) for name in ("sentence", "subject", "object", "rank", "relation", "length")]
    + [("confidence", np.float64)]
)


class Tensor(Protocol):
    """Anything that speaks DLPack, such as a NumPy, torch, JAX or CuPy array."""

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class Kind(IntEnum):
    WORD = 0
    CHUNK = 1
    PUNCTUATION = 2


class Node(NamedTuple):
    """A word or a noun chunk, made of the subwords `[first, last)`. It may have none."""

    first: int
    last: int
    kind: Kind = Kind.WORD


@dataclass(frozen=True)
class Layout:
    """A batch's nodes: sentence `i` has rows `offsets[i]` up to `offsets[i + 1]` of `nodes`."""

    nodes: NDArray[np.int32]
    offsets: NDArray[np.int32]

    @classmethod
    def of(cls, sentences: Sequence[Sequence[tuple[int, int, int]]]) -> Self:
        offsets = np.cumsum([0, *map(len, sentences)], dtype=np.int32)
        try:
            nodes = np.fromiter(chain.from_iterable(chain.from_iterable(sentences)), np.int32)
        except OverflowError as error:
            raise IndexError(f"a node is out of range: {error}") from error
        if len(nodes) != 3 * offsets[-1]:
            raise ValueError("each node must be (first, last, kind)")
        return cls(nodes.reshape(-1, 3), offsets)

    def squares(self, flat: NDArray[Any]) -> list[NDArray[Any]]:
        """Cuts values stored sentence after sentence into one nodes-by-nodes matrix for each."""
        sizes = np.diff(self.offsets).astype(np.int64)
        ends = np.cumsum(sizes**2)
        return [flat[end - n * n : end].reshape(n, n) for n, end in zip(sizes, ends, strict=True)]


class Path(NamedTuple):
    """A path between two noun chunks, as numbers of the nodes of one sentence of the batch."""

    sentence: int
    subject: int
    relation: tuple[int, ...]
    object: int
    confidence: float


@dataclass(frozen=True)
class Paths:
    """Paths in flat arrays, by sentence, pair, direction and rank. Iterate to get each `Path`."""

    table: NDArray[np.void]
    relations: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Path]:
        nodes = self.relations.tolist()
        for sentence, subject, object_, _, first, length, confidence in self.table.tolist():
            yield Path(sentence, subject, tuple(nodes[first : first + length]), object_, confidence)

    def by_sentence(self, sentences: int) -> list[list[Path]]:
        found: list[list[Path]] = [[] for _ in range(sentences)]
        for path in self:
            found[path.sentence].append(path)
        return found


@dataclass(frozen=True)
class Labelling:
    """A `WORD` for each node, and each sentence's square of `labels.Cell`s, flat."""

    words: NDArray[np.void]
    cells: NDArray[np.uint8]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        words = b"".join(part.words.view(np.uint8).data for part in parts)
        cells = b"".join(part.cells.data for part in parts)
        return cls(np.frombuffer(words, WORD), np.frombuffer(cells, np.uint8))


Nodes = Layout | Sequence[Sequence[tuple[int, int, int]]]


def merge(
    attention: Tensor, nodes: Nodes, heads: Heads = "mean", *, threads: int | None = None
) -> list[NDArray[np.float64]]:
    """For each sentence, the attention between its nodes.

    Heads are reduced first. A node's subwords are then averaged as queries and summed as keys.
    """
    check_choice("heads", heads, Heads)
    layout = _layout(nodes)
    module, (capsule,), place = _hand_over([attention], threads, heads)
    flat = module.merge(capsule, layout.nodes, layout.offsets, heads == "max", place)
    return layout.squares(flat.view(np.float64))


def search(
    attention: Tensor,
    nodes: Nodes,
    options: SearchOptions = SearchOptions(),  # noqa: B008 (immutable)
    *,
    threads: int | None = None,
) -> Paths:
    """Merges, then runs the paper's beam search between each pair of noun chunks."""
    layout = _layout(nodes)
    module, (capsule,), place = _hand_over([attention], threads, options.heads)
    table, relations = module.search(capsule, layout.nodes, layout.offsets, options, place)
    return Paths(table.view(_PATH), relations.view(np.int32))


def label(
    attention: Tensor, scores: Tensor, nodes: Nodes, *, threads: int | None = None
) -> Labelling:
    """The default preset's search: finds the anchors, and the best labelling around each.

    `attention` holds the logits of `labels.HEADS` heads; `scores` is `[batch, T, labels.COLUMNS]`.
    """
    layout = _layout(nodes)
    module, capsules, place = _hand_over([attention, scores], threads, None)
    words, cells = module.label(*capsules, layout.nodes, layout.offsets, place)
    return Labelling(words.view(WORD), cells)


def _layout(nodes: Nodes) -> Layout:
    return nodes if isinstance(nodes, Layout) else Layout.of(nodes)


def _hand_over(
    tensors: Sequence[Any], threads: int | None, heads: Heads | None
) -> tuple[Any, list[Any], tuple[int, int, int]]:
    """The back end for these tensors, their capsules, and (threads, device, stream)."""
    for tensor in tensors:
        if not hasattr(tensor, "__dlpack__"):
            raise TypeError(f"expected a DLPack tensor, not {type(tensor).__name__}")
    tensors = [_plain(tensor) for tensor in tensors]
    places = {tensor.__dlpack_device__() for tensor in tensors}
    if len(places) > 1:
        raise ValueError("attention and scores are on different devices")
    device_type, index = places.pop()
    if device_type == devices.DLPACK_CUDA:
        if cuda := devices.cuda_extension():
            with devices.cuda_stream(tensors[0], index) as stream:
                return cuda, _capsules(tensors, stream=stream), (1, index, stream)
        tensors = [devices.to_host(tensor, heads) for tensor in tensors]
    elif device_type not in devices.DLPACK_HOST:
        raise ValueError(f"attention is on an unsupported device (DLPack type {int(device_type)})")
    return _core, _capsules(tensors), (devices.thread_count(threads), 0, 0)


def _plain(tensor: Any) -> Any:
    """torch will not export a tensor that needs gradients, and drops a lazy negation's sign."""
    return tensor.detach().resolve_neg() if hasattr(tensor, "resolve_neg") else tensor


def _capsules(tensors: Iterable[Tensor], **stream: int) -> list[Any]:
    try:
        return [tensor.__dlpack__(max_version=(1, 0), **stream) for tensor in tensors]
    except TypeError:  # DLPack's way to meet a producer from before version 1
        return [tensor.__dlpack__(**stream) for tensor in tensors]
