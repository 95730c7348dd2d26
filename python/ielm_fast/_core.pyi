from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ielm_fast.config import SearchOptions

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int32]
_Place = tuple[int, int, int]

def merge(
    attention: Any, nodes: _Ints, offsets: _Ints, maximum: bool, place: _Place, /
) -> _Bytes: ...
def search(
    attention: Any, nodes: _Ints, offsets: _Ints, options: SearchOptions, place: _Place, /
) -> tuple[_Bytes, _Bytes]: ...
def label(
    attention: Any, scores: Any, nodes: _Ints, offsets: _Ints, place: _Place, /
) -> tuple[_Bytes, _Bytes]: ...
def compose(
    words: _Bytes,
    cells: _Bytes,
    tokens: _Ints,
    offsets: _Ints,
    windows: NDArray[np.int64],
    sentences: list[str],
    binary: bool,
    threshold: float,
    weights: Sequence[float],
    names: tuple[Any, ...],
    /,
) -> tuple[list[list[tuple[Any, ...]]], _Bytes]: ...
def instruction_sets() -> list[str]: ...
def use_instruction_set(name: str, /) -> None: ...

class UnsupportedByEncoder(Exception): ...

class Encoder:
    def __init__(
        self, tensors: dict[str, tuple[str, list[int], memoryview]], instruction_set: str
    ) -> None: ...
    @staticmethod
    def instruction_sets() -> list[str]: ...
    def run(
        self, pieces: NDArray[np.int32], shapes: NDArray[np.int32]
    ) -> list[NDArray[np.float32]]: ...
