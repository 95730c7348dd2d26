"""A graph laid out for questions: sorted files that are mapped into memory, and never read whole.

It is a cache. Arrow files hold what is shown, and NumPy files the numbers that a query walks.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

FORMAT = 1
Numbers = NDArray[Any]
# How a sentence or a passage bears on a node.
MENTIONS, STATES, IS_ABOUT, INTRODUCES = range(4)
NAME, CONCEPT, OWN = range(3)  # a node's kind; the last belongs to one document


class Records:
    """Rows by their numbers, or by a text in the sorted first column."""

    def __init__(self, path: Path) -> None:
        self.table = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
        self._batches = self.table.to_batches()
        self._starts = np.cumsum([0, *(batch.num_rows for batch in self._batches)])

    def __len__(self) -> int:
        return self.table.num_rows

    def take(
        self, numbers: Sequence[int] | Numbers, columns: Sequence[str] | None = None
    ) -> list[dict[str, Any]]:
        wanted, places = np.unique(np.asarray(numbers, np.int64), return_inverse=True)
        homes = np.searchsorted(self._starts, wanted, "right") - 1
        found: list[dict[str, Any]] = []
        for home in np.unique(homes):  # a table's own `take` would first copy all its batches
            batch = self._batches[home].select(columns) if columns else self._batches[home]
            found += batch.take(wanted[homes == home] - self._starts[home]).to_pylist()
        return [found[place] for place in places]

    def find(self, text: str, prefix: bool = False) -> range:
        column = self.table.column(0)
        first = bisect_left(column, text, key=pa.StringScalar.as_py)
        last = text + "\U0010ffff" * prefix
        return range(first, bisect_right(column, last, first, key=pa.StringScalar.as_py))


class Lists:
    """Columns of numbers in the order of their `owner`."""

    def __init__(self, folder: Path, name: str) -> None:
        self._columns = {
            path.name.split(".")[1]: np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
            for path in (folder / f"{name}.owner.npy", *folder.glob(f"{name}.*.npy"))
        }

    def __getitem__(self, column: str) -> Numbers:
        return self._columns[column]

    def of(self, owner: int, end: int | None = None) -> slice:
        """The rows of one owner, or of those before `end`."""
        bounds = np.array([owner, owner + 1 if end is None else end], self["owner"].dtype)
        return slice(*np.searchsorted(self["owner"], bounds).tolist())

    def of_all(self, owners: Numbers) -> Numbers:
        owners = owners.astype(self["owner"].dtype)
        first = np.searchsorted(self["owner"], owners)
        sizes = np.searchsorted(self["owner"], owners, "right") - first
        return np.repeat(first - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


class Index:
    """`indexing.py` makes these files, and says what each holds."""

    def __init__(self, folder: Path) -> None:
        self.nodes, self.edges, self.sentences, self.names, self.terms = (
            Records(folder / f"{name}.arrow")
            for name in ("nodes", "edges", "sentences", "names", "terms")
        )
        self.ends, self.postings, self.by_node, self.by_sentence, self.passages = (
            Lists(folder, name)
            for name in ("ends", "postings", "by_node", "by_sentence", "passages")
        )
        self.kinds = Lists(folder, "nodes")["kind"]
        self.passage_of = Lists(folder, "sentences")["passage"]

    @cached_property
    def length_norms(self) -> Numbers:
        """BM25's, for each passage."""
        lengths = self.passages["length"]
        return (1.2 * (0.25 + 0.75 * lengths / lengths.mean())).astype(np.float32)

    def sentences_of(self, passage: int) -> range:
        first = int(self.passages["first"][passage])
        return range(first, first + int(self.passages["sentences"][passage]))

    def named(self, key: str) -> list[int]:
        """The nodes with this name, the most mentioned first."""
        return [row["node"] for row in self.names.take(self.names.find(key)[:100])]
