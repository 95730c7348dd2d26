"""Word documents, as they read with every tracked change accepted."""

import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from ielm_fast.io.readers.archives import package, xml_of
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
_STRICT = {  # "Strict Open XML" has other names for the same elements
    f'"http://purl.oclc.org/ooxml/{strict}"'.encode(): f'"{usual[1:].partition("}")[0]}"'.encode()
    for strict, usual in (("wordprocessingml/main", _W), ("officeDocument/math", _FORMULA))
}
_HEADINGS = ("title", "heading 1")  # a style's name is English in every language, unlike its id

Look = dict[str, str | None]


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    """The body, then the footnotes and endnotes. Headers, footers and comments are left out."""
    with package(content, "Word document") as archive:
        parts = _linked(archive, "")
        main = xml_of(archive, parts["officeDocument"], _STRICT)
        if main.tag != _W + "document":
            raise ValueError("it holds another kind of document")
        parts |= _linked(archive, parts["officeDocument"])
        kinds = ("footnotes", "endnotes", "styles", "core-properties")
        roots = {kind: xml_of(archive, parts[kind], _STRICT) for kind in kinds if kind in parts}
    styles = {
        style.get(_W + "styleId"): style
        for style in roots.get("styles", main).iterfind(_W + "style")
    }
    looks = {name: _look(style) for name, style in styles.items()}
    stories = [main, *(roots[kind] for kind in kinds[:2] if kind in roots)]
    texts = (text.strip() for story in stories for text in _paragraphs(story, looks))
    title = stored_title(roots.get("core-properties", main).findtext("{*}title"))
    return Prose("\n\n".join(filter(None, texts)), title or _heading(main, styles, looks))


def _linked(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to, by the last word of their relationship's type."""
    folder, name = posixpath.split(part)
    stored = {own.lower(): own for own in archive.namelist()}
    links = stored.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    targets = {
        link.get("Type", "").rpartition("/")[2]: posixpath.join(folder, link.get("Target", ""))
        for link in (xml_of(archive, links) if links else ())
    }
    found = ((kind, posixpath.normpath(own).lstrip("/").lower()) for kind, own in targets.items())
    return {kind: stored[own] for kind, own in found if own in stored}


def _heading(main: Any, styles: dict[str, Any], looks: dict[str, Look]) -> str | None:
    """A paragraph in the style of a title, or a main heading that opens the document."""
    wanted: tuple[str, ...] = _HEADINGS
    for paragraph in main.iter(_W + "p"):
        name = _value(paragraph, f"{_W}pPr/{_W}pStyle")
        name = _value(styles[name], _W + "name") if name in styles else name
        if paragraph.find(f".//{_W}t") is None:
            continue
        if name.lower() in wanted:
            return " ".join(" ".join(_paragraphs([paragraph], looks)).split()) or None
        wanted = _HEADINGS[:1]
    return None


def _value(parent: Any, path: str) -> str:
    return "" if (element := parent.find(path)) is None else element.get(_W + "val", "")


def _look(element: Any) -> Look:
    return {own.tag: own.get(_W + "val") for own in element.iterfind(f"{_W}rPr/*")}


def _paragraphs(parent: Any, looks: dict[str, Look]) -> Iterator[str]:
    parts: list[str] = []
    for element in parent:
        if element.tag == _W + "p":
            boxes: list[Any] = []
            parts += _pieces(element, boxes, looks)
            if element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:  # else it runs into the next
                yield with_holes(with_superscripts("".join(parts)))
                parts = []
            for box in boxes:
                yield from _paragraphs(box, looks)
        elif element.tag not in _UNREAD and element.find(f"{_W}trPr/{_W}del") is None:
            yield from _paragraphs(element, looks)
    yield with_holes(with_superscripts("".join(parts)))


def _pieces(parent: Any, boxes: list[Any], looks: dict[str, Look]) -> Iterator[str]:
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
            look = _look(element)
            look = looks.get(look.get(_W + "rStyle") or "", {}) | look
            if any(look[name] not in ("0", "false", "off") for name in _UNSEEN.intersection(look)):
                continue
            text = "".join(_pieces(element, boxes, looks))
            raised = text and look.get(_W + "vertAlign") == "superscript"
            yield RAISED + text + LOWERED if raised else text
