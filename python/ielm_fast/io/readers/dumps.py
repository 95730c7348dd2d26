"""MediaWiki's XML dumps."""

from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from ielm_fast.errors import InputError
from ielm_fast.io.readers.fields import Markup, records_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_RECORD, Broken, Prose, Record
from ielm_fast.io.readers.wikitext import wikitext_text

_CHUNK = 1 << 16


class Page(NamedTuple):
    id: str
    title: str
    redirect: str | None
    date: str
    text: str


def pages(stream: IO[bytes]) -> Iterator[Page]:
    """The articles and redirects of a dump, each in its last revision."""
    found = elements(stream, "mediawiki", "page", "MediaWiki dump")
    return (_page(element) for element in found if element.findtext("{*}ns", "0") == "0")


def elements(stream: IO[bytes], top: str, wanted: str, what: str) -> Iterator[ElementTree.Element]:
    """Streams the elements named `wanted` of a document whose root is `top`."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    root, pending = None, 0
    try:
        while chunk := stream.read(_CHUNK):
            # Entities are declared before the root, and no dump has any.
            if root is None and (b"<!DOCTYPE" in chunk or pending):
                raise InputError(f"it is not a {what}, which has no DOCTYPE or long prologue")
            parser.feed(chunk)
            pending += len(chunk)
            for event, element in parser.read_events():
                name = element.tag.rpartition("}")[2]
                if root is None:
                    if name != top:
                        raise InputError(f"it is XML but not a {what}: its root is <{name}>")
                    root = element
                elif event == "end" and name == wanted:
                    yield element
                    root.clear()
                    pending = 0
            if pending > MOST_RECORD:
                raise InputError(f"a <{wanted}> is over the limit of {MOST_RECORD >> 20} MB")
        parser.close()
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two: its encoding
        raise InputError(f"its XML is broken or cut short: {error}") from error


def _page(element: ElementTree.Element) -> Page:
    revision = (element.findall("{*}revision") or [element])[-1]
    redirect = element.find("{*}redirect")
    return Page(
        element.findtext("{*}id", ""),
        element.findtext("{*}title", ""),
        None if redirect is None else redirect.get("title", ""),
        revision.findtext("{*}timestamp", ""),
        revision.findtext("{*}text", ""),
    )


def records(file: Input) -> Iterator[Record | Broken]:
    """Fields: text, id (the page's), title and date. Redirects are left out."""
    rows = (
        (number, page._asdict() | {"text": Markup(page.text, _prose)})
        for number, page in enumerate(pages(file.stream), 1)
        if page.redirect is None
    )
    return records_of(file, rows)


def _prose(source: str) -> Prose:
    return Prose(wikitext_text(source))
