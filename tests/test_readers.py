import bz2
import gzip
import json
import lzma
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ielm_fast import IelmError, read
from ielm_fast.io.readers import plain, streams
from ielm_fast.io.readers.records import Unavailable
from ielm_fast.io.readers.sources import name_of

RECORDS = [("007", "Ada owns boats, big ones."), ("7", "Zoë sells carts.")]
ROWS = [{"id": name, "text": text} for name, text in RECORDS]
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS).encode()


def long_window(content):
    packer = streams.zstd.ZstdCompressor(options={streams.zstd.CompressionParameter.window_log: 28})
    return packer.compress(content) + packer.flush()


def wet(text, kind="conversion"):
    body = text.encode()
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/a\r\n"
    return (
        f"{head}WARC-Record-ID: <urn:x>\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        + body
        + b"\r\n\r\n"
    )


def page(text, extra="<ns>0</ns>"):
    revision = f"<revision><id>9</id><text>{text}</text></revision>"
    return f"<page><title>T</title>{extra}<id>5</id>{revision}</page>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.JSONL.gz", gzip.compress(JSONL)),
        ("a.jsonl.xz", lzma.compress(JSONL)),
        ("a.jsonl.zst", long_window(JSONL)),
        ("a.jsonl", JSONL.decode().encode("utf-16")),
        ("a.json", json.dumps(ROWS)),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"count": 2, "items": ROWS})),
        ("a.json", json.dumps({"count": 2, "items": ROWS}, indent=1)),
        ("a.json", "".join(json.dumps(row, indent=1) for row in ROWS)),
        (
            "a.csv",
            'Made on,2024-05-01\nid, text\n007, "Ada owns boats, big ones."\n7, Zoë sells carts.',
        ),
        ("a.csv", "id|text\n007|Ada owns boats, big ones.\n7|Zoë sells carts.".encode("utf-16")),
        ("a.jsonl.bz2", bz2.compress(JSONL)),
        ("a.jsonl.zst", streams.zstd.compress(JSONL)),
        (
            "a.jsonl",
            b"\xef\xbb\xbf" + JSONL.replace(b"\n", b"\r\n\r\n").replace(b'"text"', b'"Text"'),
        ),
        ("a.csv", 'id,text\n007,"Ada owns boats, big ones."\n7,Zoë sells carts.'),
        (
            "a.csv",
            "\ufeffMy notes;\r\n;\r\nID; Text \r\n007;Ada owns boats, big "
            "ones.\r\n;\r\n7;Zoë sells carts.;\r\n",
        ),
        ("a.tsv", "text\tid\nAda owns boats, big ones.\t007\n\nZoë sells carts.\t7\n"),
    ],
)
def test_every_way_to_save_two_records(load, name, content):
    documents, broken = load(name, content)
    assert ([(d.id, d.text) for d in documents], broken) == (RECORDS, [])


def test_parquet_and_kept_fields(tmp_path):
    pq.write_table(
        pa.table({"Body": ["A.", None], "n": [1, 2], "url": ["u", None]}), tmp_path / "a.parquet"
    )
    found = read(tmp_path, text_field="body", id_field="n", keep_fields=("url",))
    assert [(d.id, d.text, d.kept) for d in found] == [
        ("1", "A.", {"url": "u"}),
        ("2", "", {"url": None}),
    ]


def test_wet(load):
    content = wet("x", "warcinfo") + wet("Home\nZoë sells carts")
    (document,), broken = load("a.warc.wet.gz", gzip.compress(content), keep_fields=("url",))
    assert (document.text, document.kept) == (
        "Home\u2029Zoë sells carts",
        {"url": "http://example.org/a"},
    )
    assert not broken
    assert "cut short" in load("b.wet", content[:-12])[1][0]


def test_mediawiki(load):
    pages = (
        page("'''Ada''' owns [[boat]]s.")
        + page("x", "<ns>4</ns>")
        + page("y", '<redirect title="T"/>')
    )
    (document,), broken = load("a.xml", f'<mediawiki xmlns="urn:x">{pages}<page>')
    assert (document.id, document.text) == ("5", "Ada owns boats.")
    assert "cut short" in broken[0]


def test_xml_entities_are_never_resolved(load, tmp_path):
    (tmp_path / "outside").write_text("Ada owns boats.")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{(tmp_path / "outside").as_uri()}">]>'
    documents, broken = load("a.xml", f"{doctype}<mediawiki>{page('&e;')}</mediawiki>")
    assert not documents
    assert "DOCTYPE" in broken[0]


def test_real_dumps_leave_no_markup(data):
    texts = [document.text for document in read(data / "mediawiki_xml/enwiki-table-markup.xml.bz2")]
    assert len(texts) == 5
    assert not any(
        mark in text for text in texts for mark in ("[[", "{{", "<ref", "||", "'''", "style=")
    )


def test_a_broken_record_is_named_and_the_rest_are_read(load):
    lines = [
        b'{"text": "A."}',
        b"{oops",
        b"[" * 100_000,
        b'{"text": [1]}',
        b'{"x": 1}',
        b'{"text": "\xff"}',
        b'{"text": "\\ud800 B."}',
    ]
    documents, broken = load("a.jsonl", b"\n".join(lines))
    assert [(d.id, d.text) for d in documents] == [("a.jsonl:1", "A."), ("a.jsonl:7", "\ud800 B.")]
    causes = ["not JSON", "nested too deeply", "not text", "no field 'text'", "encoding"]
    for line, (message, cause) in enumerate(zip(broken, causes, strict=True), 2):
        assert message.startswith(f"a.jsonl, line {line}: ")
        assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"PNG", "not a supported"),
        ("a.txt", "Zoë".encode("utf-16-le"), "--encoding"),
        ("a.txt", "Zoë".encode("cp1252"), "--encoding"),
        ("a.txt.gz", gzip.compress(b"Ada owns boats.")[:-9], "ended before"),
        ("a.txt.zst", b"plain", "zstd|Zstandard"),
        ("a.parquet", b"plain text, no more", "not whole Parquet"),
        ("a.csv", "body\nA.", "no column named 'text'"),
        ("a.csv", "id,text\n1,A, B", "line 2: it has 3 fields"),
        ("a.csv", 'id,text\n1,"A\n2,B', "line 2: its quotes are broken"),
        ("a.json", '[{"text": "A."}', "cut short"),
        ("a.json", '[\n{"text": "A."},\n{"text" "B."}]', "from line 3, it is not JSON"),
        ("a.csv", "n,kind,body\n1,text,Ada owns boats.", "no column named 'text'"),
        ("a.csv", "kind,body\ntext,Boats\nimage,Carts", "no column named 'text'"),
        ("a.txt.xz", lzma.compress(b"Ada owns boats.")[:-9], "ended before"),
        ("a.xml", "<rss/>", "not a MediaWiki dump"),
        ("a.html", "<div>" * 100_000, "nested over"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(IelmError, match=f"{name}.*({cause})"):
        list(read(tmp_path))


def test_other_encodings_can_be_named(load):
    assert load("a.txt", "Zoë".encode("cp1252"), encoding="cp1252")[0][0].text == "Zoë"


def test_the_limit_on_decompression(load, monkeypatch):
    monkeypatch.setattr(streams, "_FREE_EXPANSION", 1000)
    assert "expands to over" in load("a.txt.bz2", bz2.compress(b"a" * 10**6))[1][0]


@pytest.mark.parametrize("name", ["long.txt", "long.jsonl"])
def test_a_document_in_parts_gives_the_same_triples(ielm, extractor, prose, monkeypatch, name):
    monkeypatch.setattr(plain, "PART", 700)
    text = " ".join(prose.split()[4:] * 9)
    Path(name).write_text(text if name.endswith("txt") else json.dumps({"text": text}))
    found = [(r["sentence_index"], r["object_spans"][0][0]) for r in ielm("extract", name).rows]
    assert found == [(t.sentence_index, t.object_spans[0][0]) for t in extractor(text)]


def test_a_long_json_array_is_streamed_with_a_line_for_each_row(load):
    rows = [{"text": "Ada owns boats. " * (n % 7 * 900), "id": n} for n in range(40)]
    documents, broken = load("a.json", json.dumps([*rows, 5, "Bob sells carts."]))
    assert [d.text for d in documents] == [*(row["text"] for row in rows), "Bob sells carts."]
    assert broken == ["a.json, line 41: it is not a JSON object"]


def test_kept_json_keeps_its_numbers_and_titles_are_read(load):
    line = '{"text": NaN, "Title": "Boats", "name": "Ada", "meta": {"n": [1.10, "2", true]}}'
    (document,), _ = load("a.jsonl", line, keep_fields=("meta",))
    assert (document.text, document.title) == ("", "Boats")
    assert document.kept == {"meta": '{"n": [1.10, "2", true]}'}
    assert load("a.jsonl", line, title_field="name")[0][0].title == "Ada"


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ('1\t"Go, he said.\n\n2\tB.\n3\tIt is 9"\n', ['"Go, he said.', "B.", 'It is 9"']),
        ('1\t"Go," he said.\n2\t"B\n', ['"Go," he said.', '"B']),
        ('1\t"A ""b""\n\nC."\n2\t"D\tE"\n', ['A "b"\n\nC.', "D\tE"]),
    ],
)
def test_a_tsv_may_quote_its_cells_or_not(load, body, texts):
    documents, broken = load("a.tsv", f"id\ttext\n{body}")
    assert ([d.text for d in documents], broken) == (texts, [])


def test_a_time_that_python_cannot_hold(tmp_path):
    times = pa.array([0, 253_402_300_800], pa.timestamp("s"))
    pq.write_table(pa.table({"text": ["A.", "B."], "at": times}), tmp_path / "a.parquet")
    found = [document.kept["at"][:20] for document in read(tmp_path, keep_fields=("at",))]
    assert found == ["1970-01-01 00:00:00", "10000-01-01 00:00:00"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("pattern", ["", "**/*.txt", "*"])
def test_loops_of_links_and_pipes_neither_crash_nor_hang(tmp_path, pattern):
    (tmp_path / "a.txt").write_text("Ada.")
    os.mkfifo(tmp_path / "pipe.txt")
    for name, target in [("up", "."), ("again", "."), ("loop.txt", "loop.txt")]:
        (tmp_path / name).symlink_to(target)
    broken = []
    assert [d.id for d in read(tmp_path / pattern, set_aside=broken.append)] == ["a.txt"]
    assert [(type(one), one.source[-8:]) for one in broken] == [(Unavailable, "loop.txt")]


def test_no_two_files_get_one_name(tmp_path):
    names = [b"a\xff", b"a\xfe", rb"a\xff", rb"a\x5cxff"]
    assert len({name_of(tmp_path / os.fsdecode(name), tmp_path) for name in names}) == 4
