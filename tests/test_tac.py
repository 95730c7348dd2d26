"""Each TAC task, end to end on the invented collection."""

from pathlib import Path

import pytest

from ielm_fast import Document, read
from ielm_fast.kb.build import build
from ielm_fast.tac.languages import language_of
from ielm_fast.tac.linking import fuller_names, place_of
from ielm_fast.tac.queries import Query, read_queries
from ielm_fast.tac.strings import places
from ielm_fast.tac.validation import check_slots

TAC = Path(__file__).parent.parent / "examples/tac"
DOCUMENTS, ANSWERS = TAC / "documents", TAC / "answers"


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    build([TAC / "kb.xml", TAC / "more-names.csv"], folder := tmp_path_factory.mktemp("kb"))
    return folder


def score(ielm, task, key, run, *more):
    return ielm("score", task, "--gold", ANSWERS / key, "--predictions", run, "--json", *more).rows[
        0
    ]


def test_documents_keep_their_offsets(tmp_path):
    quoted = "<quote>x <quote>y</quote> z</quote>"
    source = f'<doc id="a">\r\n<post author="Bo">R&D {quoted}<a>Oslo</a></post>'
    (tmp_path / "stream").write_bytes(
        f"<?xml version='1.0'?>\n{source}<DOC><DOCID> b </DOCID>Hi</DOC>".encode()
    )
    first, second = read(tmp_path)
    assert (first.id, first.text.split(), second.id, second.text.split()) == (
        "a",
        ["Bo", "R&D", "Oslo"],
        "b",
        ["Hi"],
    )
    assert (len(first.text), first.text.index("Oslo")) == (len(source), source.index("Oslo"))


def test_freebase_triples(tmp_path):
    node, name = "<http://rdf.basekb.com/ns/m.01>", "<http://rdf.basekb.com/ns/type.object.name>"
    (tmp_path / "a.nt").write_text(
        f'{node}\t{name}\t"Londres"@es\t.\n{node} {name} "London \\"\\U0001F600\\""@en .\n'
        f"{node} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://rdf.basekb.com/ns/location.location>.\n"
    )
    kb = build([tmp_path / "a.nt"], tmp_path / "kb")
    assert kb.entity(kb.candidates("londres")[0].id)[:3] == ("m.01", 'London "😀"', "LOC")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("F.D.A.", ["Food and Drug Administration"]), ("Holt", ["Jon Holt"]), ("Oslo", [])],
)
def test_fuller_names(name, expected):
    text = "In Oslo, President Jon Holt met the US Food and Drug Administration."
    assert list(fuller_names(name, text)) == expected


def test_queries_may_have_comments_and_cdata(tmp_path):
    (tmp_path / "q").write_text(
        '<!-- <query id="A"><name>Old</name></query> -->\n'
        '<query id="B"><name><![CDATA[AT&T]]></name><beg>7</beg></query>'
    )
    assert read_queries(tmp_path / "q") == [Query("B", "AT&T", start=7)]


@pytest.mark.parametrize(
    ("id_", "text", "language"),
    [
        ("a", "The harbour of La Coruña is in the north.", "eng"),
        ("a", "El puerto de la ciudad está en el norte, y es muy grande.", "spa"),
        ("a", "这个港口在城市的北部。", "cmn"),
        ("SPA_DF_1", "Thanks for the link!", "spa"),
    ],
)
def test_a_documents_language(id_, text, language):
    assert language_of(Document(text, id_)) == language


def test_a_name_is_found_as_its_document_writes_it():
    source = "Holts &amp; Holt &#38;\nSons; Holt &amp; Sons"
    found = [source[start:end] for start, end in places("Holt & Sons", source)]
    assert found == ["Holt &#38;\nSons", "Holt &amp; Sons"]
    assert [place_of(Query("", "Holt", start=at), source) for at in (0, 27)] == [12, 29]
    assert list(fuller_names("H&S", "Holt &amp; Sons (H&amp;S)")) == ["Holt & Sons"]


def test_escaped_names_and_authors_stay_whole(ielm):
    author = "Dr. Q. Fan! No. 1 &amp; co."
    Path("a.sgm").write_text(
        f'<doc id="ENG_1"><post author="{author}">\n'
        "Ida Berg left AT&amp;T for Procter &amp; Gamble in Oslo.</post></doc>"
    )
    Path("a.csv").write_text("id,name,type\nE1,AT&T,ORG\nE2,Procter & Gamble,ORG\n")
    ielm("kb", "build", "a.csv", "--out", "kb")
    assert ielm("tac", "link", "a.sgm", "--kb", "kb", "--name", "AT&T").stdout == "ENG_1 E1\n"
    ielm("tac", "edl", "a.sgm", "--kb", "kb", "-o", "run", "--threads", 1)
    ielm("tac", "validate", "edl", "run", "--sources", "a.sgm")
    rows = [line.split("\t") for line in Path("run").read_text().splitlines()]
    assert [row[2] for row in rows] == [
        author, "Ida Berg", "AT&amp;T", "Procter &amp; Gamble", "Oslo",
    ]  # fmt: skip
    assert [row[4] for row in rows[2:4]] == ["E1", "E2"]


@pytest.mark.parametrize(
    ("written", "filler", "problem"),
    [
        ("4 May 1961", "1961-05-04", None),
        ("May 1961", "1961-05-XX", None),
        ("May 4", "1961-05-04", None),
        ("Tuesday", "1961-05-02", None),
        ("4 May 1961", "1961-04-05", "the offsets hold '4 May 1961'"),
        ("4 May 1961", "4 May 1961", "a date must be normalised"),
    ],
)
def test_the_dates_of_2013_are_normalised(written, filler, problem, tmp_path):
    cells = ["Q", "per:date_of_birth", "r", "D", filler, f"0-{len(written) - 1}", "0-1", "0-1"]
    (tmp_path / "run").write_text("\t".join([*cells, "0.5"]))
    found = check_slots(tmp_path / "run", 2013, [Query("Q", "Ida", kind="PER")], {"D": written})
    assert [text[: len(problem or text)] for line, text in found if line] == [problem] * bool(
        problem
    )


def test_entity_linking(ielm, reference):
    queries = TAC / "link-queries.xml"
    ielm("tac", "link", DOCUMENTS, "--kb", reference, "--queries", queries, "-o", "run")
    ielm("tac", "validate", "link", "run", "--queries", queries)
    assert score(ielm, "link", "link.txt", "run") == {"micro": 1, "macro": 1}
    assert (
        ielm("tac", "link", DOCUMENTS, "--kb", reference, "--name", "Perth").stdout
        == "ENG_WB_002 E0000005\n"
    )
    lacking = ielm(
        "tac", "link", DOCUMENTS / "spanish.xml", "--kb", reference, "--queries", queries, status=3
    )
    assert "EL3: the document 'ENG_WB_002' is missing" in lacking.stderr
    assert lacking.stdout.split()[1::2] == ["NIL"] * 4


@pytest.mark.parametrize(("year", "options"), [(2009, []), (2013, ["--edl", ANSWERS / "edl.tsv"])])
def test_slot_filling(ielm, reference, year, options):
    queries, task = TAC / "slot-queries.xml", f"slots-{year}"
    ielm(
        "tac",
        "index",
        DOCUMENTS,
        "--out",
        "index",
        "--year",
        year,
        "--kb",
        reference,
        "--threads",
        1,
        *options,
    )
    ielm("tac", "fill", "index", "--queries", queries, "--kb", reference, "-o", "run")
    ielm("tac", "validate", task, "run", "--queries", queries, "--sources", DOCUMENTS)
    run = Path("run").read_text()
    assert "Jon Holt" in run
    assert "Leiden University" in run
    assert "per:age" not in run  # the query says to ignore it
    # The knowledge base holds these, and only 2009 leaves such values out.
    assert ["Uppsala" in run, "Bergen" in run] == [year == 2013] * 2
    assert ("\t1998-XX-XX\t" if year == 2013 else " 1998\n") in run
    result = score(ielm, task, f"{task}.tsv", "run", "--ignore-offsets")
    assert result["sf_linkage" if year == 2009 else "f1"] > 0.7
    assert "Perth" in ielm("tac", "fill", "index", "--name", "Wang Ming", "--kb", reference).stdout

    Path("lost.xml").write_text(queries.read_text().replace("ENG_NW_001", "ENG_NW_999"))
    lost = ielm("tac", "fill", "index", "--queries", "lost.xml", "--kb", reference, status=3)
    assert {line.split()[-1] for line in lost.stdout.splitlines()} == {"NIL"}
    assert "knowledge base" in ielm("tac", "fill", "index", "--name", "Mara Lind", status=1).stderr


def test_the_paper_preset_fills_slots(ielm):
    ielm(
        "tac",
        "index",
        DOCUMENTS / "english.xml",
        "--out",
        "index",
        "--preset",
        "paper",
        "--threads",
        1,
    )
    assert "Jon Holt" in ielm("tac", "fill", "index", "--name", "Mara Lind").stdout


def test_entity_discovery(ielm, reference):
    ielm("tac", "edl", DOCUMENTS, "--kb", reference, "-o", "run", "--threads", 1)
    ielm("tac", "validate", "edl", "run", "--sources", DOCUMENTS)
    entities = {
        row[2]: row[4]
        for row in (line.split("\t") for line in Path("run").read_text().splitlines())
    }
    assert entities["挪威"] == entities["Noruega"] == "E0000007"
    assert entities["王明"] == entities["Wang Ming"] != entities["brush_fan"]
    assert "Madrid" not in entities
    assert score(ielm, "edl", "edl.tsv", "run")["typed_mention_ceaf_plus"]["f1"] > 0.8
    ielm("tac", "edl", DOCUMENTS, "-o", "chinese", "--languages", "cmn", "--threads", 1)
    assert {line.split("\t")[3][:3] for line in Path("chinese").read_text().splitlines()} == {"CMN"}


@pytest.mark.parametrize(
    ("task", "run", "problem"),
    [
        ("link", "SF1 E1\nSF1 E2", "line 2: SF1 is no query, or was answered before"),
        ("link", "SF1 E1", "SF2 has no answer"),
        ("slots-2009", "SF1 per:age r NIL", "line 1: per:age is not asked"),
        (
            "slots-2009",
            "SF1 per:spouse r NIL\nSF1 per:spouse r d NIL Jo",
            "line 2: a slot with NIL",
        ),
        (
            "slots-2009",
            "SF2 org:founded r d NIL 1998\nSF2 org:founded r d NIL 1999",
            "takes one value",
        ),
        (
            "slots-2009",
            "SF1 per:title r NIL\nSF2 org:founded r NIL\nSF1 per:spouse r NIL",
            "line 3: a query's",
        ),
        (
            "slots-2013",
            "SF1\tper:spouse\tr\tENG_NW_001\tJo\t0-1\t0-1\t0-1\t0.5",
            "line 1: the offsets hold",
        ),
        ("edl", "r\tm\tx\td:1-2\tNIL\tPER\tNAM\t1.0", "line 1: the entity must be"),
        ("edl", "r\tm\tx\td:1-2\tNIL1\tPER\tNAM\t1", "line 1: a confidence must be"),
        ("edl", "r m x d:1-2 NIL1 PER NAM 1.0", "line 1: expected eight columns"),
    ],
)
def test_validation_names_the_line(ielm, task, run, problem):
    Path("run").write_text(run)
    arguments = ("--queries", TAC / "slot-queries.xml", "--sources", DOCUMENTS)
    assert problem in ielm("tac", "validate", task, "run", *arguments, status=1).stderr
