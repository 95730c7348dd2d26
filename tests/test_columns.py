"""Objects, Arrow and JSON all come from the same columns."""

import gc
import json
from dataclasses import asdict, dataclass

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast import Extractor, Triple, to_arrow
from ielm_fast.runtime.columns import Unsigned, kind_of, table_of


@dataclass
class Inner:
    key: Unsigned
    flag: bool | None


@dataclass
class Row:
    text: str | None
    number: int | None
    real: float
    pairs: list[tuple[int, int]] | None
    inner: Inner | None
    items: list[Inner]


numbers = st.integers(-(2**63), 2**63 - 1)
inner = st.builds(Inner, st.integers(0, 2**64 - 1), st.none() | st.booleans())
rows = st.builds(
    Row,
    st.none() | st.text(),
    st.none() | numbers,
    st.floats(allow_nan=False, allow_infinity=False),
    st.none() | st.lists(st.tuples(numbers, numbers), max_size=2),
    st.none() | inner,
    st.lists(inner, max_size=2),
)


@given(st.lists(rows, max_size=20))
def test_every_way_out_gives_the_rows_that_went_in(given_rows):
    table = table_of(Row, given_rows)
    plain = json.loads(json.dumps(list(map(asdict, given_rows))))
    assert table.objects(kind_of(Row)) == given_rows
    assert list(map(json.loads, bytes(table.json_lines()).split(b"\n")[:-1])) == plain
    batch = pa.record_batch(table)
    del table
    batch.validate(full=True)
    assert batch.to_pylist() == plain


def test_a_kept_column_must_fit():
    table = table_of(Inner, [Inner(1, True)] * 3)
    wider = table.with_text("url", [("a", 2), ("b", 0), (None, 1)])
    assert pa.record_batch(wider)["url"].to_pylist() == ["a", "a", None]
    with pytest.raises(ValueError, match="size"):
        table.with_text("url", [("a", 2)])


def test_record_batches_are_the_rows_of_pipe(extractor, prose):
    texts = [prose, "", 'Ada owns "boats".\x07'] * 9
    expected = to_arrow(triple for found in extractor.pipe(texts) for triple in found)
    assert pa.Table.from_batches(Extractor(threads=3).record_batches(texts)) == expected


def test_record_batches_make_no_triple_objects(extractor, prose, monkeypatch):
    monkeypatch.delattr(Triple, "__init__")
    batches = list(extractor.record_batches([prose]))
    gc.collect()
    assert "Robert Stevenson" in batches[0]["subject"].to_pylist()
