"""A model's vocabulary. `cpp/core/text/lexicon.cpp` cuts words into its subwords."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ielm_fast import _core

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Lexicon(_core.Lexicon):
    """`stop_words` says how far other languages' commonest words speak for English. `fixed_names`
    has the words on either side of the "and" in names such as Trinidad and Tobago.
    """

    def __init__(
        self, pieces: list[str], stop_words: Mapping[str, int], fixed_names: Sequence[str] = ()
    ) -> None:
        super().__init__(pieces, dict(stop_words), list(fixed_names))
        self.pieces, self.stop_words, self.fixed_names = pieces, stop_words, fixed_names

    def look_up(self, words: Iterable[str]) -> "NDArray[np.void]":
        """For each word its `shape`, its `count` of subwords, and those `pieces`."""
        import numpy as np

        entry = [("shape", np.int32), ("count", np.int32), ("pieces", np.int32, _core.MOST_PIECES)]
        return np.frombuffer(self.entries(words), entry)


def subwords(entries: "NDArray[np.void]") -> "tuple[NDArray[np.int32], NDArray[np.int32]]":
    """The subwords of a run of words, and the `Shape` of each."""
    used = entries["count"][:, None] > range(_core.MOST_PIECES)
    shapes = entries["pieces"] * 0
    shapes[:, 0] = entries["shape"]
    return entries["pieces"][used], shapes[used]
