"""A target for each parser: a function of the input and a scratch folder, and valid inputs."""

import importlib
import io
import json
import sys
import tarfile
from functools import cache, partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ielm_fast import Extractor, scoring
from ielm_fast.corpus import manifest, store
from ielm_fast.datasets import gum, links, names, relations
from ielm_fast.io import rows
from ielm_fast.io.readers import formats, reader, sources, tac, wikitext
from ielm_fast.kb import FactExtractor, build, rules, schema
from ielm_fast.kb.lists import Lists
from ielm_fast.kb.rows import TABLES
from ielm_fast.model import folder
from ielm_fast.runtime.processes import Pool
from ielm_fast.tac import queries, validation

sys.path.append(str(Path(__file__).parent.parent / "tests"))
tiny = importlib.import_module("tiny_documents")
for own in formats.FORMATS.values():
    own.load()  # now, while imports are instrumented

EXAMPLES = Path(__file__).parent.parent / "examples"


def _example(name):
    return (EXAMPLES / name).read_bytes()


def _saved(path, content):
    path.unlink(missing_ok=True)  # overwriting makes some file systems wait for the disk
    path.write_bytes(content)
    return path


def _documents(name, content, scratch):
    found = reader.read(_saved(scratch / name, content), set_aside=str, keep_fields=("url",))
    for document in found:
        assert isinstance(document.text, str)
        rows.json_lines([{"id": document.id}, document.kept])


def _packed(name, pack, content, scratch):
    """Changes to a zip archive's bytes would only fail its checksums."""
    _documents(name, pack(content.decode(errors="replace")), scratch)


def _tar():
    content, member = io.BytesIO(), tarfile.TarInfo("é/a.txt")
    member.size = 3
    with tarfile.open(fileobj=content, mode="w") as archive:
        archive.addfile(member, io.BytesIO(b"Ada"))
    return content.getvalue()[:3072]


def _wikitext(content, _):
    text, found = wikitext.text_and_links(content.decode(errors="replace"))
    assert all(0 <= link.start < link.end <= len(text) for link in found)


def _tac_offsets(content, _):
    source = content.decode(errors="replace")
    assert len(tac.prose(source)) == len(source)


@cache
def _extractors():
    whole = Extractor(threshold=0, resolve_pronouns=True).with_graph()
    return whole, Extractor(binary=True, lines=True), FactExtractor("tac2013")


def _prose(content, _):
    text = content[:1500].decode(errors="surrogateescape")
    for extractor in _extractors():
        for row in extractor(text):
            first, last = row.sentence_start, row.sentence_start + len(row.sentence)
            assert row.subject
            assert all(first <= start < end <= last for start, end in row.subject_spans)
            rows.json_lines([row])


def _kb_source(name, content, scratch):
    """Every row must be one that the real tables would take."""
    source = sources.Source(name, _saved(scratch / name, content))
    for found in build.read(source, Lists(), "utf-8-sig", Pool(1)):
        for table, columns in TABLES.items():
            for row in found.tables[table]:
                for column, value in zip(columns.split(", "), row, strict=True):
                    pa.scalar(value, pa.int32() if column.endswith("INTEGER") else pa.string())


def _schema(name, content, scratch):
    loaded = schema.Schema.load(_saved(scratch / name, content))
    rules.Rules(loaded, (), literal=False)
    loaded.save(scratch / "saved.toml")
    assert schema.Schema.load(scratch / "saved.toml") == loaded


def _score(name, content, scratch):
    """The gold and the run are parted by a line of equals signs."""
    gold, _, run = content.partition(b"===\n")
    found = scoring.score_files(name, _saved(scratch / "gold", gold), _saved(scratch / "run", run))
    json.dumps(found, allow_nan=False)


def _validate(content, scratch):
    path, texts = _saved(scratch / "run", content), {"D": "Ada Lind"}
    asked = [queries.Query("Q", "Ada", kind="PER")]
    list(validation.check_links(path, asked)), list(validation.check_edl(path, texts))
    for year in (2009, 2013):
        list(validation.check_slots(path, year, asked, texts))


def _file(name, read, content, scratch):
    _saved(scratch / name, content)
    found = read(scratch)
    return list(found) if hasattr(found, "__next__") else found


def _manifest(scratch):
    own = store.Store(scratch)
    found, state = manifest.Manifest.read(own), manifest.State(own)
    if found:
        list(state.all_shards(found)), list(map(state.finished, found.units))
        found.require_signature({})


def _model(scratch):
    for name in (folder.LEXICON, folder.WEIGHTS, folder.GRAPH):
        (scratch / name).touch()
    assert folder.Card.read(scratch).dimensions.parameters is not None


def _parquet():
    file = io.BytesIO()
    pq.write_table(pa.table({"id": [1], "text": ["Ada"], "url": [["u"]]}), file, compression="none")
    return file.getvalue()


_WIKITEXT = (
    "{{Infobox|a=[[B]]}}'''Ada''' ({{lang|en|x}}; {{convert|1|to|2|km}}) met [[Bo Li|Bo]]s.<ref>x"
    "</ref>\n== H ==\n* [http://a.b c] &amp; &#x41; {{{1}}}\n{|\n|a\n|}<s>x</s>[[File:a|b]]"
)
_DUMP = (
    f"<mediawiki><page><title>Ada</title><ns>0</ns><id>1</id><revision><text><![CDATA[{_WIKITEXT}]]>"
    '</text></revision></page><page><title>B</title><redirect title="Ada"/></page></mediawiki>'
)
_HTML = (
    "<style>.x{text-decoration:line-through}</style><p class=x>a</p><p style='display:none'>b"
    "<div>Ada<sup>[1]</sup><br>owns <b>boats</b></div><nav id=menu><a href=#a>1</a></nav><pre>a b"
    "</pre><select><option>c</select><main><x-a>(<math>m</math>) is a word of one sentence.</x-a>"
)
_PAGE = tiny.column(72, 90, "Ada owns bo-|ats, and Bo") + tiny.column(300, 90, "sells 10|carts.")
_WORD = '<w:p><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t><w:br/></w:r></w:p>'
_MAIL = (
    "From a Mon 10:02\nSubject: Fwd: =?utf-8?q?a?=\nContent-Type: multipart/alternative; boundary=b"
    "\n\n--b\nContent-Type: text/plain; charset=latin1; format=flowed\n\nOn x wrote:\n> a \nb\n"
    "From: c\nTo: d\n\ne\n--b\nContent-Type: text/html\n\n<blockquote type=cite>a\n--b--\n"
)
_WET = "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 3\r\n\r\nAda\r\n\r\n"
_ITEM = {
    "type": "item", "id": "Q1", "labels": {"en": {"value": "Ada"}},
    "aliases": {"en": [{"value": "A"}]}, "descriptions": {"en": {"value": "poet"}},
    "sitelinks": {"enwiki": {"title": "Ada"}},
    "claims": {"P1": [
        {"mainsnak": {"datavalue": {
            "type": "time", "value": {"time": "+1815-12-10T0", "precision": 9}}}},
        {"mainsnak": {"datavalue": {
            "type": "wikibase-entityid", "value": {"entity-type": "item", "numeric-id": 5}}}},
    ]},
}  # fmt: skip
_FREEBASE = '<f:m.01>\t<f:type.object.name>\t"A\\U00000041"@en\t.\n<f:m.01> <f:x> <f:m.02> .\n'
_CONLL = (
    "# newdoc\n# text = Ada del\n"
    "1\tAda\tAda\tPROPN\tnp0000p\t_\t0\troot\t_\tEntity=(1-person)|MWE=Ada\n2-3\tdel\t_\t_\n"
    "2\tde\tde\tADP\tx\t_\t1\tdet\t_\t_\n3\tel\tel\tX\tx\t_\t1\tdet\t_\t_\n"
)
_SPAN = {"start": 0, "end": 1}
_KNOWLEDGENET = {
    "documentId": "1", "fold": 4, "text": "a b", "annotatedProperties": ["P"],
    "facts": [{"property": "P", "subject": _SPAN, "object": _SPAN}],
}  # fmt: skip
_DOCRED = {
    "title": "t", "sents": [["a", "b"]], "vertexSet": [[{"sent_id": 0, "pos": [0, 1]}]],
    "labels": [{"r": "P", "h": 0, "t": 0, "evidence": [0]}],
}  # fmt: skip
_FEWREL = {"P": [{"tokens": ["a", "b"], "h": ["a", "Q", [[0]]], "t": ["b", "Q", [[1]]]}]}
_WNED = {"id": "1", "text": "a", "mentions": [{**_SPAN, "title": "A", "mention": "a"}]}
_TUPLE = {"pred": "owns", **dict.fromkeys(["arg0", "arg1", "arg2", "arg3", "temp", "loc"], "a")}
_RUN = {
    "format": 2, "signature": {"a": 1}, "root": "r", "shard_characters": 9, "next_unit": 1,
    "first_shard": 9,
    "units": [{"number": 0, "files": {"a": [1, 2]}, "stale": False}],
}  # fmt: skip
_PREDICTION = "A owns b\t0.5\towns\tA\tb\n"
_SLOT_2009, _SLOT_2013 = "Q per:age r D NIL 4\n", "Q\tper:age\tr\tD\tAda\t0-2\t0-2\t0-2\t0.5\n"
_EDL = "r\tM1\tAda\tD:0-2\tNIL1\tPER\tNAM\t0.5\nr\tM2\tLind\tD:4-7\tE1\tPER\tNAM\t1.0\n"
_KEY_2013 = "1\tQ:per:age\tD\tAda\t0-2\t0-2\t0-2\tC\tC\tC\tC\t1\n"


def _in_folder(name, read, seed):
    return partial(_file, name, read), [seed if isinstance(seed, str | bytes) else json.dumps(seed)]


def _on_test(read):
    return partial(read, split="test")


TARGETS = {
    "jsonl": (partial(_documents, "a.jsonl"), ['{"id": 1.10, "Text": "Ada", "url": [1, {}]}\n']),
    "csv": (partial(_documents, "a.csv"), ['Title\nid;text;url\n1;"A\n""b""";u\n']),
    "html": (partial(_documents, "a.html"), [_HTML]),
    "markdown": (
        partial(_documents, "a.md"),
        ["---\na: b\n---\n# A\n> ~~b~~ [c](d)\n\n|a|\n|-|\n"],
    ),
    "parquet": (partial(_documents, "a.parquet"), [_parquet()]),
    "json": (partial(_documents, "a.json"), ['[\n{"text": "Ada", "url": [1.0]},\n"b"]']),
    "tsv": (partial(_documents, "a.tsv"), ['id\ttext\n1\t"A\nb"\n2\t"c\n3\td\n']),
    "pdf": (partial(_documents, "a.pdf"), [tiny.pdf(_PAGE, tiny.PICTURE, title="A")]),
    "pdf-page": (partial(_packed, "a.pdf", lambda page: tiny.pdf(page, page)), [_PAGE]),
    "docx": (partial(_packed, "a.docx", tiny.docx), [_WORD]),
    "odt": (
        partial(_packed, "a.odt", tiny.odt),
        ['<t:h t:outline-level="1">A<t:note><t:note-body><t:p/></t:note-body></t:note></t:h>'],
    ),
    "pptx": (partial(_documents, "a.pptx"), [tiny.pptx()]),
    "epub": (
        partial(_packed, "a.epub", lambda index: tiny.epub(**{"b/i.opf": index})),
        ['<p><manifest><item href="z.xhtml"/></manifest><spine><itemref/></spine></p>'],
    ),
    "mail": (partial(_documents, "a.mbox"), [_MAIL]),
    "warc": (
        partial(_documents, "a.warc"),
        [tiny.warc(("200 OK\r\nTransfer-Encoding: chunked", b"3\r\nAda\r\n0\r\n\r\n"))],
    ),
    "zip": (partial(_documents, "a.zip"), [tiny.zipped({"a.txt": "Ada", "b.csv": "text\nBo"})]),
    "tar": (partial(_documents, "a.tar"), [_tar()]),
    "wet": (partial(_documents, "a.wet"), [_WET]),
    "dump": (partial(_documents, "a.xml"), [_DUMP]),
    "wikitext": (_wikitext, [_WIKITEXT]),
    "tac-documents": (partial(_documents, "a.sgm"), [_example("tac/documents/english.xml")]),
    "tac-offsets": (_tac_offsets, [_example("tac/documents/english.xml")]),
    "prose": (
        _prose,
        [
            _example("lighthouses.txt"),
            "Ada (b. 1815), Bo's wife, and Cy don't own X.",
            "> The mill[3] of A&amp;B isnt a ware-\n> house² at -$4 (Li et al., 2009), .5 \ufffc.",
        ],
    ),
    "kb-xml": (partial(_kb_source, "a.xml"), [_DUMP, _example("tac/kb.xml"), _FREEBASE]),
    "kb-json": (
        partial(_kb_source, "a.json"),
        [f"[\n{json.dumps(_ITEM)},\n]\n", '{"name": "A", "aliases": ["b"], "count": 1}'],
    ),
    "kb-csv": (partial(_kb_source, "a.csv"), ["id,name,aliases,type,count\n1,Ada,A|B,person,3\n"]),
    "schema-toml": (
        partial(_schema, "a.toml"),
        ['note = "n"\n[predicates.A]\nsubject = "per"\nphrases = ["b"]\n'],
    ),
    "schema-json": (
        partial(_schema, "a.json"),
        ['{"format": 1, "A": ["owns"], "B": {"inverse": "c"}}'],
    ),
    "score-carb": (partial(_score, "carb"), [f"A owns b\towns\tA\tb\n===\n{_PREDICTION}"]),
    "score-re-oie": (
        partial(_score, "re-oie2016"),
        [f"{json.dumps({'A owns b': [_TUPLE]})}===\n{_PREDICTION}"],
    ),
    "score-link": (partial(_score, "link"), ["Q E1\nR NIL\n===\nQ E1\n"]),
    "score-2009": (
        partial(_score, "slots-2009"),
        [f"Q\tper:age\tD\tNIL\t4\tC\t1\n===\n{_SLOT_2009}"],
    ),
    "score-2013": (partial(_score, "slots-2013"), [f"{_KEY_2013}===\n{_SLOT_2013}"]),
    "score-edl": (partial(_score, "edl"), [f"{_EDL}===\n{_EDL}"]),
    "validate": (_validate, [_EDL, _SLOT_2009, _SLOT_2013]),
    "queries": _in_folder(
        "q", lambda at: queries.read_queries(at / "q"), _example("tac/slot-queries.xml")
    ),
    "manifest": _in_folder(sources.RUN_MARKER, _manifest, _RUN),
    "model": _in_folder(folder.CONFIG, _model, (folder.SHIPPED / folder.CONFIG).read_bytes()),
    "gum": _in_folder("test.conllu", _on_test(gum.gum), _CONLL),
    "ancora": _in_folder("es_ancora-ud-test.conllu", _on_test(names.ancora), _CONLL),
    "uner": _in_folder("a.iob2", partial(names.uner, name="a"), "# text = Ada\n1\tAda\tB-PER\n"),
    "aida": _in_folder(
        "AIDA-YAGO2-dataset.tsv",
        _on_test(links.aida),
        "-DOCSTART- (1testb X)\nA\tB\tA\tx\t/wiki/A\n",
    ),
    "wned": _in_folder("wned_wiki.jsonl", links.wned, _WNED),
    "knowledgenet": _in_folder(
        "train_sentences.jsonl", _on_test(relations.knowledgenet), _KNOWLEDGENET
    ),
    "redocred": _in_folder("test_revised.json", _on_test(relations.redocred), [_DOCRED]),
    "fewrel": _in_folder("val_wiki.json", _on_test(relations.fewrel), _FEWREL),
}
