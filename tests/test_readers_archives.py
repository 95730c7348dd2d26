import gzip
import io
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ielm_fast.io.readers import streams
from tiny_documents import zipped


def tarred(files, compression=""):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "../outside.txt"
        archive.addfile(link)
    return content.getvalue()


def parquet():
    content = io.BytesIO()
    pq.write_table(pa.table({"text": ["Di rows."]}), content)
    return content.getvalue()


FILES = {
    "./notes/a.txt": b"Ada owns boats.",
    "__MACOSX/notes/._a.txt": b"\0\5\x16\7",
    "photo.png": b"\x89PNG",
    "../b.jsonl.gz": gzip.compress(b'{"text": "Bob sells."}\n{oops\n'),
    "inner.zip": zipped({"c.html": "<p>Cy sails."}),
    "d.parquet": parquet(),
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.zip", zipped(FILES)),
        ("x.ZIP", zipped(FILES, zipfile.ZIP_BZIP2)),
        ("x.zip.gz", gzip.compress(zipped(FILES))),
        ("x.tar", tarred(FILES)),
        ("x.tgz", tarred(FILES, "gz")),
        ("x.tar.xz", tarred(FILES, "xz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_member_is_read_as_its_own_format(load, tmp_path, name, content):
    documents, broken = load(name, content)
    assert [(d.source, d.id.removeprefix(name), d.text) for d in documents] == [
        (name, "/notes/a.txt", "Ada owns boats."),
        (name, "/b.jsonl.gz:1", "Bob sells."),
        (name, "/inner.zip/c.html", "Cy sails."),
        (name, "/d.parquet:1", "Di rows."),
    ]
    assert broken[0].startswith(f"{name}: photo.png: its extension is not")
    assert broken[1].startswith(f"{name}: b.jsonl.gz, line 2: it is not JSON")
    assert len(broken) == 2
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_input_format_is_that_of_the_members(load):
    (document,), _ = load("x.zip", zipped({"part.0": '{"text": "A."}'}), input_format="jsonl")
    assert document.text == "A."
    assert load("x.bin", zipped({"a.txt": "A."}), input_format="zip")[0][0].text == "A."


def test_the_limit_on_decompression_is_the_whole_archives(load, monkeypatch):
    monkeypatch.setattr(streams, "_FREE_EXPANSION", 1000)
    inner = zipped({f"{n}.txt": b"a" * 100_000 for n in range(100)})
    documents, broken = load("x.zip", zipped({"inner.zip": inner}))
    assert len(documents) < 20
    assert broken == ["x.zip: it expands to over 1000 times its size"]


def test_bad_archives_are_named(load):
    content = zipped({"a.txt": "A."})
    assert "not a whole zip" in load("x.zip", content[:-30])[1][0]
    assert "not a whole tar" in load("x.tar", tarred({"a.txt": b"A" * 900})[:800])[1][0]
    locked = bytearray(content)
    locked[content.index(b"PK\1\2") + 8] |= 1
    assert load("x.zip", bytes(locked))[1] == ["x.zip: a.txt: it is locked with a password"]
    for _ in range(4):
        content = zipped({"y.zip": content})
    assert "nested over 4 deep" in load("x.zip", content)[1][0]
