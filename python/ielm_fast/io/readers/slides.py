"""PowerPoint presentations. A slide is a page."""

import io
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pptx import Presentation
from pptx.exc import PythonPptxError
from pptx.oxml.ns import qn

from ielm_fast.io.readers.archives import package
from ielm_fast.io.readers.inline import LOWERED, RAISED, with_superscripts
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import Prose, Record
from ielm_fast.io.readers.titles import stored_title

_RUNNING = ("ftr", "hdr", "sldNum", "dt")  # kinds of placeholder
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    """Each slide's shapes and tables, then its speaker's notes."""
    with package(content, "PowerPoint presentation", PythonPptxError):
        presentation = Presentation(io.BytesIO(content))
        pages: list[str] = []
        title = stored_title(presentation.core_properties.title)
        for slide in presentation.slides:
            parts = [slide, slide.notes_slide] if slide.has_notes_slide else [slide]
            texts = (text for part in parts for text in _paragraphs(part.element))
            if not pages and not title and slide.shapes.title is not None:
                title = " ".join(slide.shapes.title.text.split())
            pages.append("".join(f"{text}\n\n" for text in texts if text))
    starts = tuple(accumulate(map(len, pages[:-1]), initial=0))
    return Prose("".join(pages).rstrip(), title or None, starts)


def _paragraphs(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag == qn("a:p"):
            yield with_superscripts("".join(map(_run, element))).strip()
        elif element.tag != _FALLBACK:
            holder = element.find(f"{qn('p:nvSpPr')}/{qn('p:nvPr')}/{qn('p:ph')}")
            if holder is None or holder.get("type") not in _RUNNING:
                yield from _paragraphs(element)


def _run(run: Any) -> str:
    text = "\n" if run.tag == qn("a:br") else run.findtext(qn("a:t"), "")
    look = {} if (own := run.find(qn("a:rPr"))) is None else own.attrib
    if look.get("strike", "noStrike") != "noStrike":
        return ""
    return text if look.get("baseline", "0")[:1] in "0-" else RAISED + text + LOWERED
