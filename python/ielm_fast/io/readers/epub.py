"""EPUB books: the web pages in a zip archive, in the order of the book's spine."""

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from w3lib.encoding import html_to_unicode

from ielm_fast.errors import InputError
from ielm_fast.io.readers.archives import package, xml_of
from ielm_fast.io.readers.blocks import Page, text_of
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_MARKUP, Prose, Record
from ielm_fast.io.readers.styles import Classes, classes_of
from ielm_fast.io.readers.titles import stored_title

_ENCRYPTION = "META-INF/encryption.xml"


def records(file: Input) -> Iterator[Record]:
    yield file.record(file.content(), prose)


def prose(content: bytes) -> Prose:
    with package(content, "EPUB book") as book:
        home = _xml(book, "META-INF/container.xml").find(".//{*}rootfile").attrib["full-path"]
        index = _xml(book, home)
        items = {item.get("id"): item for item in index.iterfind("{*}manifest/{*}item")}
        spine = (items[own.get("idref")] for own in index.iterfind("{*}spine/{*}itemref"))
        chapters = dict.fromkeys(
            _beside(home, item.get("href"))
            for item in spine
            if "html" in item.get("media-type", "html")
            and "nav" not in item.get("properties", "").split()
        )
        if _ENCRYPTION in book.namelist():  # it may name only fonts
            locked = _xml(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
            if any(unquote(own.get("URI", "")) in chapters for own in locked):
                raise InputError("it is locked by DRM")
        names = set(book.namelist())

        @cache
        def style_sheet(name: str) -> Classes:
            return classes_of(_text(book, name) if name in names else "")

        def chapter(name: str) -> str:
            page = Page(_text(book, name), linked=lambda href: style_sheet(_beside(name, href)))
            return text_of(page.blocks())

        text = "\n\n".join(filter(None, map(chapter, chapters)))
    return Prose(text, stored_title(index.findtext("{*}metadata//{*}title")))


def _beside(name: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(href)))


def _limited(book: ZipFile, name: str) -> str:
    if book.getinfo(name).file_size > MOST_MARKUP:
        raise InputError(f"{name} in it is over the limit of {MOST_MARKUP >> 20} MB")
    return name


def _text(book: ZipFile, name: str) -> str:
    return html_to_unicode(None, book.read(_limited(book, name)))[1]


def _xml(book: ZipFile, name: str) -> Any:
    return xml_of(book, _limited(book, name))
