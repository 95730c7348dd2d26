"""Small documents in the formats that are not text."""

import io
import zipfile


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def at(x, y, text, size=10):
    """Draws a line of a PDF page, `y` points from its top."""
    return f"BT /F {size} Tf {x} {792 - y} Td ({text}) Tj ET\n"


def column(x, y, text):
    return "".join(at(x, y + 12 * n, line) for n, line in enumerate(text.split("|")))


PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID F0> EI Q\n"


def pdf(*pages, title="", stream="", trailer=""):
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
        f"<</Title({title})>>",
    ]
    for page in pages:
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}{stream}>>\nstream\n{page}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>"
    return f"{text}{table}{end}\nstartxref\n{len(text)}\n%%EOF\n".encode()


def docx(body, footnotes="", styles="", strict=False):
    schemas = "http://schemas.openxmlformats.org"
    word = f'xmlns:w="{schemas}/wordprocessingml/2006/main"'

    kinds = f"{schemas}/officeDocument/2006/relationships"
    if strict:
        word = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
        kinds = "http://purl.oclc.org/ooxml/officeDocument/relationships"

    def links(**targets):
        each = (f'<Relationship Type="{kinds}/{k}" Target="{t}"/>' for k, t in targets.items())
        space = f"{schemas}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    return zipped(
        {
            "_rels/.rels": links(officeDocument="/word/document.xml"),
            "word/_rels/document.xml.rels": links(
                footnotes="footnotes.xml", styles="styles.xml", image="NULL"
            ),
            "word/document.xml": f"<w:document {word}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {word}>{footnotes}</w:footnotes>",
            "word/styles.xml": f"<w:styles {word}>{styles}</w:styles>",
        }
    )


def odt(body, styles="", manifest=""):
    spaces = " ".join(
        f'xmlns:{name[0]}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "style", "drawing")
    )
    content = f"<o:content {spaces}>{styles}<o:body><o:text>{body}</o:text></o:body></o:content>"
    return zipped({"content.xml": content, "META-INF/manifest.xml": f"<m>{manifest}</m>"})


def pptx():
    from pptx import Presentation

    deck = Presentation()
    for title, body in [("Boats", "Ada owns boats.\nBo rows."), ("Carts", "Cy sells carts.")]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Oak"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Ash"
    slide.notes_slide.notes_text_frame.text = "Di paid."
    deck.save(content := io.BytesIO())
    return content.getvalue()


def epub(**more):
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="b/i.opf"/></c>',
            "b/i.opf": """<package xmlns="urn:opf"><metadata><title>Boats</title></metadata>
                <manifest><item id="2" href="a%202.xhtml"/><item id="1" href="z.xhtml"/>
                <item id="n" href="n.xhtml" properties="nav"/></manifest>
                <spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine>
                </package>""",
            "b/a 2.xhtml": "<html><head><title/></head><body><p>Zoë rows.</p></body></html>",
            "b/z.xhtml": "<p>Ada owns boats.</p>",
            "b/n.xhtml": "<p>Contents</p>",
            **more,
        }
    )


def warc(*responses):
    """Each response is its status and headers, and its body."""
    content = b""
    for head, body in responses:
        block = f"HTTP/1.1 {head}\r\n\r\n".encode() + body
        header = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
        content += f"{header}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
    return content
