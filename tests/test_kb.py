import json
import pickle
import sqlite3
from pathlib import Path

import pytest

from ielm_fast import IelmError
from ielm_fast.kb import FactExtractor, KnowledgeBase, Linker
from ielm_fast.kb.build import build
from ielm_fast.kb.schema import Schema
from tiny_dumps import wikidata, wikipedia


def shown(facts):
    return sorted(map(str, facts))


def test_the_store_joins_both_dumps(kb):
    store = KnowledgeBase(kb)
    assert [(c.id, c.links) for c in store.candidates("PERTH")] == [("Q10", 3), ("Q11", 1)]
    assert store.candidates("珀斯")[0].id == store.by_title("perth_City") == "Q10"
    assert [store.entity(id_).kind for id_ in ("Q1", "Q10", "Q12")] == ["PER", "LOC", "ORG"]
    assert "River Tay" in store.entity("Q11").context
    assert store.properties("Q1", "Q11") == ["P19"]


def test_real_dumps(data, tmp_path):
    files = list((data / "wikidata").glob("*.json.*"))
    store = build([*files, data / "mediawiki_xml/enwiki-table-markup.xml.bz2"], tmp_path)
    assert store.candidates("Douglas Noel Adams")[0].id == "Q42"
    assert store.properties("Q42", "1952-03-11") == ["P569"]
    assert store.entity(store.by_title("Angola")).labels["zh"] == "安哥拉"


def test_the_linker_weighs_context_and_kind(kb):
    prior, context = (Linker(KnowledgeBase(kb), method) for method in ("prior", "context"))
    text = "Perth lies on the River Tay, in Scotland."
    assert (prior.link("Perth", text), context.link("Perth", text)) == ("Q10", "Q11")
    assert context.link("Perth", "Perth has beaches on the Indian Ocean.") == "Q10"
    assert context.link("Korva", "Korva spoke.", kind="PER") is context.link("Oslo") is None
    assert [spot.id for spot in prior.spot("The town of Perth City hired Mara Lind's son.")] == [
        "Q10",
        "Q1",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.csv",
            "\ufeffOur firms\r\nID;Name;Aliases;Type\r\n007;Korva Ltd;Korva|KV;company\r\n;\r\n",
        ),
        ("a.jsonl", '{"id": "007", "name": "Korva Ltd", "aliases": ["Korva"], "type": "ORG"}\n'),
    ],
)
def test_a_list_of_ones_own_entities(ielm, name, content):
    Path(name).write_text(content, newline="")
    assert "entities" in ielm("kb", "build", name, "--out", "kb").stdout
    Path("a.txt").write_text("Mara Lind founded Korva.")
    rows = ielm("kb", "facts", "a.txt", "--schema", "tac2013", "--kb", "kb").rows
    assert ("org:founded_by", "007", None) in [
        (r["predicate"], r["subject_id"], r["object_id"]) for r in rows
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", wikidata()[:-2], "closing ] is missing"),
        ("a.json", wikidata()[:400], "cut short, or line 2 is not a Wikidata entity"),
        ("a.xml", wikipedia()[:-30], "cut short"),
        ("a.csv", "id,name\n1,A\n1,B", "line 3: the id 1"),
        ("a.csv", "id,name\n", "no entity"),
        ("a.txt", "A", "is not a Wikipedia dump"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_source_leaves_no_store(ielm, name, content, cause):
    Path(name).write_text(content)
    assert cause in ielm("kb", "build", name, "--out", "kb", status=1).stderr
    assert list(Path("kb").iterdir()) == []


def test_a_store_of_an_unknown_version_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "kb.sqlite").execute("PRAGMA user_version = 9").connection.close()
    with pytest.raises(IelmError, match="store format 9"):
        KnowledgeBase(tmp_path)


def test_facts_have_tight_spans_links_and_antecedents(kb):
    text = (
        "The chemist Mara Lind studied whisky on the River Tay in Scotland. She was born in Perth."
    )
    extractor = pickle.loads(pickle.dumps(FactExtractor("wikidata", kb)))
    (fact,) = [fact for fact in extractor(text) if fact.predicate == "P19"]
    assert (text[slice(*fact.subject_spans[0])], fact.subject_resolved) == ("She", "Mara Lind")
    assert (fact.subject_id, fact.object, fact.object_id, fact.phrase) == (
        "Q1",
        "Perth",
        "Q11",
        "bear in",
    )


def test_a_mapping_is_learned_from_claims(ielm, dumps, kb):
    ielm("kb", "map", dumps / "enwiki.xml.bz2", "--kb", kb, "-o", "learned.toml")
    coach = Schema.load("learned.toml").predicates["P6087"]
    assert (coach.phrases, coach.subject) == (["coach"], ["PER"])


def test_facts_in_a_corpus_run_and_its_exports(ielm, kb):
    Path("a.txt").write_text("Jon Holt was born in Perth. Holt was born in Perth City.")
    ielm(
        "corpus",
        "run",
        "a.txt",
        "--out",
        "run",
        "--schema",
        "knowledgenet",
        "--kb",
        kb,
        "--workers",
        1,
    )
    ielm("corpus", "export", "run", "-o", "a.jsonl", "--merge", "--asserted-only")
    rows = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert [(r["object_id"], r["count"]) for r in rows if r["predicate"] == "PLACE_OF_BIRTH"] == [
        ("Q10", 2)
    ]
    ielm("corpus", "export", "run", "-o", "a.nt")
    assert "<urn:ielm:relation:PLACE_OF_BIRTH>" in Path("a.nt").read_text()
