import gzip
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ielm_fast import read
from ielm_fast.io.readers import streams
from tiny_documents import at, docx, epub, odt, pdf, pptx, warc, zipped


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_word_reads_as_with_every_change_accepted(load):
    raised = '<w:vertAlign w:val="superscript"/>'
    body = f"""
        <w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr>{run("Boats")}</w:p>
        <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run("Ada ")}<w:del>{run("sold")}</w:del>
          <w:ins>{run("owns ")}</w:ins><w:moveFrom>{run("no ")}</w:moveFrom></w:p>
        <w:p>{run("few ", "<w:strike/>")}{run("old ", "<w:vanish/>")}{run("10")}{run("3", raised)}
          <w:r><w:instrText>PAGE</w:instrText><w:pict><w:txbxContent><w:p>{run("A box.")}</w:p>
          </w:txbxContent></w:pict></w:r>{run(" boats.", '<w:strike w:val="0"/>')}</w:p>
        <w:tbl><w:tr><w:tc><w:sdt><w:sdtContent><w:p>{run("Bo")}</w:p></w:sdtContent></w:sdt></w:tc>
          </w:tr><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run("Cy")}</w:p></w:tc></w:tr></w:tbl>"""
    note = f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>"
    (document,), _ = load("a.docx", docx(body, note))
    assert document.text == "Boats\n\nAda owns 10^3 boats.\n\nA box.\n\nBo\n\nA note."
    assert document.title == "Boats"


@pytest.mark.parametrize("strict", [False, True])
def test_words_styles_strike_text_out_and_give_the_title(load, strict):
    styles = """<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>"""
    heading = f'<w:p><w:pPr><w:pStyle w:val="Kop1"/></w:pPr>{run("Boats")}</w:p>'
    old = '<w:rStyle w:val="Old"/>'
    kept = run("boats.", f'{old}<w:strike w:val="0"/>')
    body = f"<w:p>{run('Ada owns ')}<!-- a remark -->{run('no ', old)}{kept}</w:p>"
    (document,), _ = load("a.docx", docx(f"<w:p/>{heading}{body}", "", styles, strict))
    assert (document.title, document.text) == ("Boats", "Boats\n\nAda owns boats.")
    (document,), _ = load("a.docx", docx(body + heading, "", styles, strict))
    assert document.title is None


def test_an_opendocument_text_reads_as_word_does(load):
    styles = """
        <s:style s:name="Old"><s:text-properties s:text-line-through-style="solid"/></s:style>
        <s:style s:name="T1" s:parent-style-name="Old"/>
        <s:style s:name="T2"><s:text-properties s:text-position="super 58%"/></s:style>"""
    body = """<t:tracked-changes><t:p>Ada sold them.</t:p></t:tracked-changes>
        <t:h t:outline-level="1">Boats</t:h>
        <t:p>Ada<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>A note.</t:p>
          </t:note-body></t:note><t:s/>owns <t:span t:style-name="T1">no </t:span>10<t:span
          t:style-name="T2">3</t:span><d:frame><d:text-box><t:p>A box.</t:p></d:text-box></d:frame>
          boats<o:annotation><t:p>Really?</t:p></o:annotation>.</t:p>
        <t:list><t:list-item><t:p>Bo rows</t:p></t:list-item></t:list>"""
    (document,), _ = load("a.odt", odt(body, styles))
    assert document.text == "Boats\n\nAda owns 10^3 boats.\n\nA box.\n\nBo rows\n\nA note."
    assert document.title == "Boats"


def test_a_chapter_follows_its_own_style_sheet(load):
    text = (
        '<p>Ada<span class="b">2</span> owns <i class="a">no </i>10<span class="b">3</span> oars.'
    )
    css = ".a { text-decoration: line-through } span.b { font-size: 75%; vertical-align: 33% }"
    files = {
        "b/z.xhtml": f'<link rel="stylesheet" href="../s/a.css"/>{text}',
        "b/a 2.xhtml": '<link rel="stylesheet" href="gone.css"/><p class="a">Bo rows.',
        "s/a.css": css,
    }
    assert load("a.epub", epub(**files))[0][0].text == "Ada owns 10^3 oars.\n\nBo rows."


def test_a_link_that_skips_an_advertisement_is_no_text(load):
    page = '<p>Ada rows.</p><a class="skip-link" href="#on">Continue reading</a><p>Bo sails.'
    assert load("a.html", page)[0][0].text == "Ada rows.\n\nBo sails."


def test_a_notes_number_is_not_its_first_word(load):
    page = '<p><a href="#back">1</a>Ada rows.<p><a href="#list">3</a> boats sank.'
    assert load("a.html", page)[0][0].text == "Ada rows.\n\n3 boats sank."


@pytest.mark.parametrize(
    "content", [pdf(at(72, 100, "Ada rows.")), "<!DOCTYPE html><p>Ada rows."], ids=["pdf", "html"]
)
def test_a_download_without_an_extension_is_known_by_its_start(load, content):
    assert load("download", content)[0][0].text == "Ada rows."


def test_a_zip_archive_from_powershell(load):
    files = {"in\\": "", "in\\a.txt": "Ada rows.", "in\\~$a.docx": "lock"}
    (document,), broken = load("a.zip", zipped(files))
    assert (document.id, broken) == ("a.zip/in/a.txt", [])


def test_a_folder_of_parquet_from_hive(tmp_path):
    table = pa.table({"id": [b"a1"], "text": ["Zoë rows.".encode()], "title": [None]})
    for name in ("part-0.snappy.parquet", "_metadata"):
        pq.write_table(table, tmp_path / name)
    (tmp_path / "_SUCCESS").touch()
    assert [(own.id, own.text) for own in read(tmp_path)] == [("a1", "Zoë rows.")]


def test_a_slide_is_a_page(load):
    (document,), _ = load("a.pptx", pptx())
    first, second = document.text[: document.pages[1]], document.text[document.pages[1] :]
    assert first == "Boats\n\nAda owns boats.\n\nBo rows.\n\n"
    assert second == "Carts\n\nCy sells carts.\n\nOak\n\nAsh\n\nDi paid."
    assert (document.title, len(document.pages)) == ("Boats", 2)


def test_a_book_is_read_in_the_order_of_its_spine(load):
    (document,), _ = load("a.epub", epub())
    assert (document.title, document.text) == ("Boats", "Ada owns boats.\n\nZoë rows.")


DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="b/z.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "locked with a password"),
        ("a.docx", docx("<w:p>"), "not a whole Word document"),
        ("a.docx", docx("<w:p/>" * 10**6), "expands to over"),
        ("a.docx", pptx(), "another kind of document"),
        ("a.docx", b"", "it is empty"),
        ("a.odt", odt("", manifest="<encryption-data/>"), "locked with a password"),
        ("a.odt", docx(""), "not a whole OpenDocument text"),
        ("a.pdf", "<html>Please sign in.", "it is not a PDF"),
        ("a.warc", warc(("200 OK", b"<p>Ada rows.")).replace(b"\n", b""), "has no type"),
        ("a.pptx", zipped({"a": "b"}), "not a whole PowerPoint presentation"),
        ("a.epub", epub()[:-40], "not a whole EPUB"),
        ("a.epub", epub(**DRM), "locked by DRM"),
        ("a.eml", "Ada owns boats.", "not a mail"),
        ("a.eml", "Content-Type: multipart/encrypted\n\nx", "encrypted"),
        ("a.warc", warc(("200 OK", b"<p>Ada rows."))[:-9], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_document_is_named(load, monkeypatch, name, content, cause):
    monkeypatch.setattr(streams, "_FREE_EXPANSION", 0)
    monkeypatch.setattr(streams, "MOST_EXPANSION", 100)
    documents, (message,) = load(name, content)
    assert not documents
    assert cause in message


HEAD = "From: ada@example.org\nSubject: Re: =?utf-8?q?Zo=C3=AB=27s?=\n boats\n"
HTML = f"{HEAD}Content-Type: text/html\n"


@pytest.mark.parametrize(
    "mail",
    [
        f"{HEAD}\nZoë rows.\n",
        f"{HEAD}\nZoë rows.\n".replace("\n", "\r\n").encode("utf-16"),
        f"{HEAD}Content-Type: text/plain; charset=latin1\n\nZoë rows.".encode("latin1"),
        f"{HEAD}Content-Type: text/plain; format=flowed; delsp=yes\n\nZoë ro \nws.",
        f"{HEAD}\nOn Monday, Bo Li\n<bo@example.org> wrote:\n> Cy sails.\n\nZoë rows.\n>> Di too.",
        f"{HEAD}\nZoë rows.\n\nOn 4 May, at 10:02, Bo wrote:\n\nCy sails.",
        f"{HEAD}\nZoë rows.\n\n-----Original Message-----\nFrom: Bo\n\nCy sails.",
        f"{HEAD}\nZoë rows.\n\n______________\nFrom: Bo\nSent: Monday\nTo: Ada\n\nCy sails.",
        f"{HTML}\n<p>Zoë rows.<div>Bo wrote:</div><blockquote type=cite><p>Cy sails.</blockquote>",
        f"{HTML}\n<p>Zoë rows.<hr><div><b>From:</b> Bo<br><b>Sent:</b> Monday</div><p>Cy sails.",
        f"{HEAD}Content-Type: multipart/mixed; boundary=a\n\n--a\n"
        "Content-Type: multipart/alternative; boundary=b\n\n--b\n\n\n--b\n"
        "Content-Type: text/html\n\n<p>Zoë rows.\n--b--\n--a\n"
        "Content-Disposition: attachment\n\nCy sails.\n--a--\n",
    ],
    ids=range(11),
)
def test_mail_gives_what_its_sender_wrote(load, mail):
    (document,), broken = load("a.eml", mail, keep_fields=("from",))
    assert (document.id, document.title, document.text) == ("a.eml", "Zoë's boats", "Zoë rows.")
    assert (document.kept, broken) == ({"from": "ada@example.org"}, [])


def test_a_journey_is_no_quoted_header(load):
    body = "From: Oslo\nTo: Vell\nDate: Monday\n\nAda rows."
    assert load("a.eml", f"{HEAD}\n{body}")[0][0].text == body


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mailbox_and_a_forwarded_message(load, line_end):
    start = "From ada@example.org Mon May  4 10:02:00 2020\n"
    forward = "Look.\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: Monday\n\nCy sails."
    box = f"{start}{HEAD}\n>From Oslo, Ada rows.\nFrom there on.\n\n{start}{HEAD}\n{forward}\n"
    content = gzip.compress(box.replace("\n", line_end).encode())
    documents, _ = load("a.mbox.gz", content, keep_fields=("from",))
    assert [(d.id[-1], d.kept["from"], d.text) for d in documents] == [
        ("1", "ada@example.org", "From Oslo, Ada rows.\nFrom there on."),
        ("2", "ada@example.org", "Look."),
        ("3", "Bo", "Cy sails."),
    ]


def test_a_web_archive_gives_its_pages(load):
    page = "<nav>Home</nav><p>Zoë rows.".encode("cp1252")
    content = warc(
        ("200 OK\r\nContent-Type: text/html; charset=latin1", page),
        ("404 Not Found\r\nContent-Type: text/html", b"<p>It is gone."),
        ("200 OK\r\nContent-Type: image/png", b"PNG"),
        (
            "200 OK\r\nContent-Type: text/plain\r\nContent-Encoding: gzip",
            gzip.compress(b"Bo sails."),
        ),
        ("200 OK\r\nContent-Type: application/pdf", pdf(at(72, 72, "Cy sells."))),
        ("200 OK\r\nContent-Type: text/html\r\nContent-Encoding: br", b"x"),
    )
    documents, broken = load("a.warc.gz", gzip.compress(content))
    assert [d.text for d in documents] == ["Zoë rows.", "Bo sails.", "Cy sells."]
    assert broken == ["a.warc.gz, line 6: its Content-Encoding, br, is not a supported one"]


def test_files_from_real_producers(data):
    broken = []
    found = {d.id: d.text for d in read(data / "office_files", set_aside=broken.append)}
    assert list(map(str, broken)) == ["password.pdf: it is locked with a password"]
    assert "200 laptops delivered on January 23, 2023." in found["fake-memo.pdf"]
    assert found["docx-hdrftr.docx"] == "Main document"


def test_a_mixed_folder_through_both_commands(ielm):
    files = {
        "a.pdf": pdf(at(72, 72, "Notes"), at(72, 72, "Ada Lind owns boats.")),
        "b.docx": docx(f"<w:p>{run('Bo Holt sells carts.')}</w:p>"),
        "c.zip": zipped({"d.eml": f"{HEAD}\nCy Orlo built a pump."}),
        "e.csv": b"year,sum\n1990,4\n",
        "f.jpg": b"\xff\xd8",
        "~$b.docx": b"\0",
    }
    Path("in").mkdir()
    for name, content in files.items():
        Path("in", name).write_bytes(content)
    expected = {("a.pdf", "Ada Lind"), ("b.docx", "Bo Holt"), ("c.zip/d.eml", "Cy Orlo")}
    result = ielm("extract", "in", status=3)
    assert {(row["doc_id"], row["subject"]) for row in result.rows} == expected
    assert "set aside 2" in result.stderr
    ielm("corpus", "run", "in", "--out", "run", "--workers", 1, status=3)
    rows = pq.read_table("run/shards").to_pylist()
    assert {(row["doc_id"], row["subject"]) for row in rows} == expected
