"""Each format is read back by a reader that shares no code with its writer."""

import csv
import json
from pathlib import Path

import networkx
import pyarrow.parquet as pq
import pytest

from ielm_fast import IelmError, Qualifier, Triple, to_arrow
from ielm_fast.io import formats
from ielm_fast.io.export import Reduction, export_files, merging

ODD = "=1+1 \"<&'>\\\n;é😀"


def triple(subject="Ada", relation="owns", doc="d1", confidence=0.9, when=None, **stance):
    qualifiers = [Qualifier(when, [(0, 1)], "time")] if when else []
    stance = {"negated": False, "modality": "asserted"} | stance
    place = (doc, "f", 0, "A sentence.", 0)
    return Triple(
        *place, subject, relation, "boats", [(0, 1)], [], [(2, 3)], qualifiers, confidence, **stance
    )


TRIPLES = [
    triple(confidence=0.5),
    triple(doc="d2"),
    triple(when="in May"),
    triple("Bob", negated=True),
    triple("Bob", modality="conditional"),
    triple("Bob", attribution="Eve"),
    triple("She"),
    triple("she"),
    triple("She", doc="d2"),
    triple(ODD, ODD, confidence=0.1),
]


@pytest.fixture
def export(tmp_path):
    folder = tmp_path / "it's [odd]=1"
    folder.mkdir()
    shards = [str(folder / name) for name in ("shard.parquet", "other.parquet")]
    pq.write_table(to_arrow(TRIPLES[:1]), shards[0])
    pq.write_table(to_arrow(TRIPLES[1:]), shards[1])

    def export(format, **asked):
        path = folder / f"out.{format}"
        export.removed = export_files(shards, path, format, Reduction(**asked))
        return path

    return export


def jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_tables_hold_everything(export):
    expected = to_arrow(TRIPLES).to_pylist()
    parquet = pq.ParquetFile(export("parquet")).read()
    assert jsonl(export("jsonl")) == parquet.to_pylist() == expected
    rows = table(export("csv"))
    assert json.loads(rows[2]["qualifiers"]) == expected[2]["qualifiers"]
    assert (rows[3]["negated"], rows[-1]["subject"]) == ("true", "'" + ODD)


def test_each_filter_reports_what_it_removed(export):
    path = export(
        "jsonl", min_confidence=0.05, drop_negated=True, asserted_only=True, min_relation_count=2
    )
    assert export.removed.by == {
        "confidence": 0,
        "negated": 1,
        "not asserted": 2,
        "rare relation": 1,
    }
    assert len(jsonl(path)) == export.removed.written == 6


@pytest.mark.parametrize("share", [1, 1000])
def test_merging_joins_only_equal_facts(export, monkeypatch, share):
    monkeypatch.setattr(merging, "_ROWS_IN_SHARE", share)
    rows = jsonl(export("jsonl", merge=True))
    merged = {row["subject"].lower(): row for row in rows if row["count"] > 1}
    assert (len(rows), merged.keys()) == (8, {"ada", "she"})
    assert [source["doc_id"] for source in merged["ada"]["sources"]] == ["d1", "d2"]
    assert merged["ada"]["confidence"] == 0.9


@pytest.mark.parametrize(
    ("slots", "rows"),
    [
        ({"subject": "shares of their company"}, 2),
        ({"subject": "a friend of hers"}, 2),
        ({"subject": "the owner of that ship"}, 2),
        ({"relation": "told him about"}, 2),
        ({"when": "on the day of his birth"}, 2),
        ({"attribution": "a man close to her"}, 2),
        ({"subject": "the head of IT in the US"}, 1),
        ({"subject": "a ship that sank in World War I"}, 1),
        ({"subject": "the hermit's shelves"}, 1),
        ({"subject": "a coal mine"}, 1),
    ],
)
def test_a_pronoun_anywhere_keeps_a_fact_to_its_document(tmp_path, slots, rows):
    shard = tmp_path / "shard.parquet"
    pq.write_table(to_arrow([triple(doc=doc, **slots) for doc in ("d1", "d1", "d2")]), shard)
    merged = export_files([str(shard)], tmp_path / "a.jsonl", "jsonl", Reduction(merge=True))
    assert merged.written == rows


@pytest.mark.parametrize(
    "format", [name for name in formats.exported() if not formats.FORMATS[name].graph]
)
def test_nothing_left_is_still_a_file(export, format):
    assert export(format, min_confidence=1, merge=True).exists()
    assert export.removed.written == 0


def test_a_failed_export_leaves_the_old_file(export):
    path = export("csv")
    before = path.read_bytes()
    path.with_name("shard.parquet").write_bytes(b"damaged")
    with pytest.raises(IelmError, match="export failed"):
        export("csv")
    assert path.read_bytes() == before
    assert len(list(path.parent.iterdir())) == 3


def test_extract_writes_the_same_formats(ielm):
    Path("a.txt").write_text("Ada owns boats.")
    ielm("extract", "a.txt", "-o", "a.graphml")
    assert networkx.read_graphml("a.graphml").number_of_edges() == 1
    assert ",Ada,owns,boats," in ielm("extract", "a.txt", "--format", "csv").stdout
