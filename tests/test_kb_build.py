"""What a build makes of awkward sources, and what a damaged file says."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from html import escape
from pathlib import Path

import pytest

from ielm_fast import IelmError
from ielm_fast.kb import KnowledgeBase, Linker, rows, wiki_sources
from ielm_fast.kb.build import build
from ielm_fast.tac.index import Index

STORED = Path(__file__).parent / "stored/0.1.0"


def built(ielm, files, *options, status=0):
    for name, content in files.items():
        Path(name).write_text(content, "utf-8")
    result = ielm("kb", "build", *files, "--out", "kb", *options, status=status)
    return result.stderr if status == 1 else KnowledgeBase("kb")


def ids(kb, name):
    return sorted(candidate.id for candidate in kb.candidates(name))


def dump(pages):
    page = "<page><title>{}</title><revision><text>{}</text></revision></page>"
    return f"<mediawiki>{''.join(page.format(t, escape(x)) for t, x in pages.items())}</mediawiki>"


def item(id_, labels, **times):
    claims = {
        name: [{"mainsnak": {"datavalue": {"type": "time", "value": value}}}]
        for name, (time, precision) in times.items()
        for value in [{"time": f"{time}T00:00:00Z", "precision": precision}]
    }
    labels = {language: {"value": text} for language, text in labels.items()}
    return json.dumps({"type": "item", "id": id_, "labels": labels, "claims": claims}) + "\n"


def test_lists_whose_ids_clash_are_never_merged(ielm):
    lists = {"ships.csv": "id,name\n1,Fram\n", "crew.csv": "id,name\n1,Ida Berg\n"}
    message = built(ielm, lists, status=1)
    assert "crew.csv: line 2: the id 1 of Ida Berg is also that of Fram in ships.csv" in message
    kb = built(ielm, lists, "--prefix-ids")
    assert (ids(kb, "Fram"), ids(kb, "Ida Berg")) == (["ships:1"], ["crew:1"])
    namesakes = {"a.csv": "id,name,type\n1,Lyon,city\n1,Lyon,person\n"}
    assert "Lyon (PER) is also that of Lyon (city)" in built(ielm, namesakes, status=1)


def test_namesakes_in_lists_stay_apart(ielm):
    kb = built(
        ielm,
        {
            "a.csv": "name,type,description\nLyon,city,\nLyon,person,a poet\nLyon,person,a judge\n",
            "b.csv": "name,type,description,aliases\nLyon,,,Lugdunum\nLyon,PER,a poet,Bard\n",
        },
    )
    assert ids(kb, "Lyon") == ["Lyon", "Lyon (person 2)", "Lyon (person)"]
    assert (ids(kb, "Lugdunum"), ids(kb, "Bard")) == (["Lyon"], ["Lyon (person)"])
    assert Linker(kb).link("Lyon", "Lyon lies on a river.", kind="LOC") == "Lyon"


@pytest.mark.parametrize("type_", ["item", "property"])
def test_a_list_may_use_wikidatas_words(ielm, type_):
    row = {"id": "Q7", "type": type_, "labels": ["old"], "name": "Korva House"}
    assert ids(built(ielm, {"a.jsonl": json.dumps(row)}), "Korva House") == ["Q7"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "name,aliases,count\nKorva\xa0Ltd,KV|Korva,1.2E+03\nOslo,,NA\n"),
        ("a.csv", "name;aliases;count\nKorva Ltd;['Korva', 'KV'];1.200\nOslo;[];\n"),
        ("a.json", '[\n{"name": "Korva Ltd", "aliases": ["KV"], "count": 1200.0}\n]'),
    ],
)
def test_lists_as_spreadsheets_and_pandas_save_them(ielm, name, content):
    kb = built(ielm, {name: content})
    assert (ids(kb, "KV"), kb.entity("Korva Ltd").links) == (["Korva Ltd"], 1200)


def test_freebase_opens_with_its_own_schema(tmp_path):
    ns = "http://rdf.freebase.com/ns/"
    lines = [("boats.ship.hull", "Hull"), ("m.0b1", "Fram")]
    text = "".join(f'<{ns}{id_}>\t<{ns}type.object.name>\t"{name}"@en\t.\n' for id_, name in lines)
    (tmp_path / "freebase-rdf.gz").write_bytes(gzip.compress(text.encode()))
    kb = build([tmp_path / "freebase-rdf.gz"], tmp_path / "kb")
    assert (ids(kb, "Fram"), ids(kb, "Hull")) == (["m.0b1"], [])


def test_a_broken_record_is_named_and_the_rest_are_kept(ielm):
    Path("a.xml").write_text(dump({"Tangle": "{{a|" * 2000, "Oslo": "Oslo is a city."}))
    Path("b.json").write_text(f"[\n{item('Q1', {'en': 'Fram'})}{{oops\n{item(7, {})}]\n")
    problems = ielm("kb", "build", "a.xml", "b.json", "--out", "kb", status=3).stderr
    assert all(place in problems for place in ("a.xml: the page 'Tangle'", "line 3", "line 4"))
    kb = KnowledgeBase("kb")
    assert [ids(kb, name) for name in ("Tangle", "Oslo", "Fram")] == [["Tangle"], ["Oslo"], ["Q1"]]
    rubbish = {"c.json": item("Q1", {"en": "Fram"}) + "oops\n" * 2000}
    assert "most of its records are broken: line 2" in built(ielm, rubbish, status=1)


def test_disambiguation_pages_are_no_entities(ielm):
    lists = {
        "Fram": "Fram is usually:\n* [[Fram (ship)]]\n{{Disambiguation|ship}}",
        "Holt": "Holt is a surname.\n{{ surname }}",
        "Berg": "Places:\n{{Place name disambiguation}}",
        "Lind": "'''Lind''' may refer to:\n* [[Mara Lind]]",
    }
    articles = {
        "Korva": "Korva is a town. Its name may refer to an ear.",
        "Tay": "Tay is a river near [[Perth]]{{disambiguation needed|date=May}}. <!-- {{dab}} -->",
        "Saga": "{{Italic disambiguation}}{{Distinguish|Sago}} Saga is a ship.",
    }
    kb = built(ielm, {"a.xml": dump(lists | articles)})
    assert [title for title in lists | articles if kb.entity(title)] == list(articles)


def test_wikidatas_labels_and_dates(ielm):
    dates = {
        "19XX": ("+2000-00-00", 7),
        "18XX": ("+1801-00-00", 7),
        "196X": ("+1965-00-00", 8),
        "1XXX": ("+1500-00-00", 6),
        "1961": ("+1961-01-01", 9),
        "0800-12": ("+0800-12-25", 10),
        "-0043-03-15": ("-0044-03-15", 11),
    }
    first = item("Q1", {"zh": "弗拉姆", "mul": "Fram"}, **dates, vague=("-13000000-00-00", 3))
    kb = built(ielm, {"a.json": first + item("Q2", {"mul": "Norge", "en": "Norway"})})
    assert (kb.entity("Q1").title, kb.entity("Q2").title) == ("Fram", "Norway")
    assert sorted(kb.claims("Q1")) == sorted(zip(dates, dates, strict=True))


def test_worker_processes_build_the_same_store(dumps, kb, tmp_path, monkeypatch):
    for module in (rows, wiki_sources):
        monkeypatch.setattr(module, "BATCH_BYTES", 50)
    assert build([dumps], tmp_path, threads=2).meta == KnowledgeBase(kb).meta


@pytest.mark.parametrize(
    ("name", "table", "use"),
    [
        ("kb", "names", lambda folder: KnowledgeBase(folder).candidates("Oslo")),
        ("kb", "entities", lambda folder: Linker(KnowledgeBase(folder)).link("Oslo")),
        ("kb", "meta", KnowledgeBase),
        ("index", "documents", lambda folder: Index(folder).text("a.txt")),
        ("index", "facts", lambda folder: Index(folder).facts(["mara lind"], [])),
    ],
)
def test_a_damaged_page_is_named(name, table, use, tmp_path):
    path = Path(shutil.copy(STORED / name / f"{name}.sqlite", tmp_path))
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = database.execute(query, [table]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with pytest.raises(IelmError, match=f"{name}.sqlite is damaged"):
        use(tmp_path)
