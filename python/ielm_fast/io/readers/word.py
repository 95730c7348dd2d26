"""Word documents, as they read with every tracked change accepted."""

import io
from collections.abc import Iterator
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.package import Package

from ielm_fast.io.readers.archives import package
from ielm_fast.io.readers.inline import HOLE, LOWERED, RAISED, with_holes, with_superscripts
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import Prose, Record
from ielm_fast.io.readers.titles import stored_title

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_FORMULA = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
_UNREAD = {_FALLBACK, *(_W + name for name in "del moveFrom pPr rPr rt sdtPr".split())}
_SIGNS = {_W + "tab": " ", _W + "cr": "\n", _W + "noBreakHyphen": "-", _FORMULA: HOLE}
_UNSEEN = {_W + name for name in ("vanish", "strike", "dstrike")}
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    """The body, then the footnotes and endnotes. Headers, footers and comments are left out."""
    with package(content, "Word document", OpcError):
        opened = Package.open(io.BytesIO(content))
        main = opened.main_document_part
        notes = [link.target_part for link in main.rels.values() if link.reltype in _NOTES]
        roots = [parse_xml(part.blob) for part in (main, *notes)]
        if roots[0].tag != _W + "document":
            raise ValueError("it holds another kind of document")
        texts = [text for root in roots for text in _paragraphs(root)]
        title = stored_title(opened.core_properties.title)
    heading = roots[0].find(f".//{_W}pStyle[@{_W}val='Title']/../..")
    if not title and heading is not None:
        title = " ".join(_paragraphs([heading])).strip()
    text = "\n\n".join(filter(None, (text.strip() for text in texts)))
    return Prose(text, title or None)


def _paragraphs(parent: Any) -> Iterator[str]:
    parts: list[str] = []
    for element in parent:
        if element.tag == _W + "p":
            boxes: list[Any] = []
            parts += _pieces(element, boxes)
            if element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:  # else it runs into the next
                yield with_holes(with_superscripts("".join(parts)))
                parts = []
            for box in boxes:
                yield from _paragraphs(box)
        elif element.tag not in _UNREAD and element.find(f"{_W}trPr/{_W}del") is None:
            yield from _paragraphs(element)
    yield with_holes(with_superscripts("".join(parts)))


def _pieces(parent: Any, boxes: list[Any]) -> Iterator[str]:
    """A paragraph's text. The text boxes that are anchored in it go to `boxes`."""
    for element in parent:
        tag = element.tag
        if tag == _W + "t":
            yield element.text or ""
        elif tag in _SIGNS:
            yield _SIGNS[tag]
        elif tag == _W + "br":
            yield " " if element.get(_W + "type") in ("page", "column") else "\n"
        elif tag == _W + "txbxContent":
            boxes.append(element)
        elif tag not in _UNREAD:
            look = {own.tag: own.get(_W + "val") for own in element.iterfind(f"{_W}rPr/*")}
            if any(look[name] not in ("0", "false", "off") for name in _UNSEEN.intersection(look)):
                continue
            text = "".join(_pieces(element, boxes))
            raised = text and look.get(_W + "vertAlign") == "superscript"
            yield RAISED + text + LOWERED if raised else text
