"""OpenDocument texts, as LibreOffice saves them."""

import re
from collections.abc import Iterator
from typing import Any

from ielm_fast.errors import InputError
from ielm_fast.io.readers.archives import package, xml_of
from ielm_fast.io.readers.inline import HOLE, LOWERED, RAISED, with_holes, with_superscripts
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import Prose, Record
from ielm_fast.io.readers.titles import stored_title

_TEXT, _STYLE, _DRAW, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "drawing", "office")
)
_PARAGRAPHS = (_TEXT + "p", _TEXT + "h")
_UNREAD = {
    _OFFICE + "annotation",
    *(_TEXT + name for name in ("tracked-changes", "table-of-content", "note", "ruby-text")),
}
_SIGNS = {_TEXT + "s": " ", _TEXT + "tab": " ", _TEXT + "line-break": "\n"}
_BLANKS = re.compile(r"[ \t\r\n]+")
_RAISED = re.compile(r"super|[1-9]")  # or a height in percent


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    """The body, then its notes. Deleted text, comments, headers and footers are left out."""
    with package(content, "OpenDocument text") as archive:
        parts = ("META-INF/manifest.xml", "styles.xml", "meta.xml")
        roots = {name: xml_of(archive, name) for name in parts if name in archive.namelist()}
        if any(root.find(".//{*}encryption-data") is not None for root in roots.values()):
            raise InputError("it is locked with a password")
        roots["content.xml"] = xml_of(archive, "content.xml")
        if (body := roots["content.xml"].find(f"{_OFFICE}body/{_OFFICE}text")) is None:
            raise ValueError("it holds another kind of document")
    reader = _Reader([style for root in roots.values() for style in root.iter(_STYLE + "style")])
    texts = [*filter(None, reader.paragraphs(body))]
    texts += (text for note in reader.notes for text in reader.paragraphs(note) if text)
    title = stored_title(roots["meta.xml"].findtext(".//{*}title")) if "meta.xml" in roots else None
    first = next((own for own in body if own.tag in _PARAGRAPHS and any(own.itertext())), None)
    if not title and first is not None and reader.is_heading(first):
        title = " ".join(next(reader.paragraphs([first])).split())
    return Prose("\n\n".join(texts), title or None)


class _Reader:
    def __init__(self, styles: list[Any]) -> None:
        self.notes: list[Any] = []
        self._styles = {style.get(_STYLE + "name"): style for style in styles}

    def paragraphs(self, parent: Any) -> Iterator[str]:
        for element in parent:
            if element.tag in _PARAGRAPHS:
                drawings: list[Any] = []
                text = self._text(element, drawings).replace("\xad", "")
                yield with_holes(with_superscripts(text)).strip()
                yield from self.paragraphs(drawings)
            elif element.tag not in _UNREAD and element.get(_TEXT + "display") != "none":
                yield from self.paragraphs(element)

    def is_heading(self, paragraph: Any) -> bool:
        titled = any(style.get(_STYLE + "name") == "Title" for style in self._styles_of(paragraph))
        return titled or paragraph.get(_TEXT + "outline-level") == "1"

    def _text(self, parent: Any, drawings: list[Any]) -> str:
        look: dict[str, str] = {}
        for style in self._styles_of(parent):
            for properties in style.iterfind(_STYLE + "text-properties"):
                look |= properties.attrib
        parts = [_BLANKS.sub(" ", parent.text or "")]
        for element in parent:
            if element.tag in _SIGNS:
                parts.append(_SIGNS[element.tag])
            elif element.tag == _TEXT + "note":
                self.notes += element.iterfind(_TEXT + "note-body")
            elif element.tag.startswith(_DRAW):
                drawings.append(element)
                parts.append(HOLE * (element.find(_DRAW + "object") is not None))  # a formula
            elif element.tag not in _UNREAD:
                parts.append(self._text(element, drawings))
            parts.append(_BLANKS.sub(" ", element.tail or ""))
        struck = look.get(_STYLE + "text-line-through-style", "none") != "none"
        if struck or look.get(_TEXT + "display") == "none":
            return ""
        text = "".join(parts)
        raised = text and _RAISED.match(look.get(_STYLE + "text-position", ""))
        return RAISED + text + LOWERED if raised else text

    def _styles_of(self, element: Any) -> list[Any]:
        """The named style that its formatting builds on, and then its own."""
        if (own := self._styles.get(element.get(_TEXT + "style-name", ""))) is None:
            return []
        parent = self._styles.get(own.get(_STYLE + "parent-style-name", ""))
        return [own] if parent is None else [parent, own]
