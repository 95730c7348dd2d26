"""The dimensions of the default model."""

from dataclasses import dataclass

MOST_SUBWORDS = 128  # in a window, with the start token
REACH = 16  # position biases tell distances apart up to this
POINTER_WIDTH = 32
ROTARY_BASE = 200.0
NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class Dimensions:
    layers: int = 5
    width: int = 256
    heads: int = 8
    feed_forward: int = 512
    vocabulary: int = 30522

    @property
    def parameters(self) -> int:
        """Of the matrices and the subwords' vectors, which is all but about 2%."""
        return self.vocabulary * self.width + self.matrix_cells

    @property
    def matrix_cells(self) -> int:
        return self.layers * self.width * (4 * self.width + 2 * self.feed_forward)
