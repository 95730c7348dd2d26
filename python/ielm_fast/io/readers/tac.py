"""TAC's newswire, web and forum documents. Few are well-formed XML, so they are scanned."""

import re
from collections.abc import Iterator

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import NOT_DECODED, lines_of, undecoded
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_MARKUP, Broken, Prose, Record

AUTHOR = "\x1f"  # white space that marks a post's author off, on both sides

_ID = re.compile(r'<doc\s[^<>]*?\bid="([^"]+)"|<docid>\s*([^\s<]+)', re.IGNORECASE)
_EDGE = re.compile(r"(<doc[\s>])|</doc>", re.IGNORECASE)
_TAG = re.compile(
    r"<(?:docid|doctype|datetime|date_time|source|postdate)\b[^<>]*>[^<>]*|<[/!?a-z][^<>]*>",
    re.IGNORECASE,
)
_INLINE = re.compile(r"</?(?:a|img|b|i)\b", re.IGNORECASE)
_POSTER = re.compile(r'<post\s[^<>]*?\bauthor="([^"]+)"')
_QUOTE = re.compile(r"<(/?)quote\b[^<>]*>")


def records(file: Input) -> Iterator[Record | Broken]:
    """A record's text is its source from `<DOC` on, which is where TAC's offsets start."""
    name, kept = file.name, file.options.keep_fields
    parts: list[str] | None = None
    first = size = 0

    def finish(source: str) -> Record | Broken:
        if not (found := _ID.search(source)):
            return Broken(name, first, "the document has no id")
        if undecoded(source):
            return Broken(name, first, NOT_DECODED)
        return Record(name, first, found[1] or found[2], source, _converted, dict.fromkeys(kept))

    for number, line in enumerate(lines_of(file.text()), 1):
        done = 0
        for edge in _EDGE.finditer(line):
            if parts is not None:  # a document that is never closed ends at the next
                yield finish(
                    "".join([*parts, line[done : edge.start() if edge[1] else edge.end()]])
                )
            parts, done, first, size = [] if edge[1] else None, edge.start(), number, 0
        if parts is not None:
            parts.append(line[done:])
            if (size := size + len(line) - done) > MOST_MARKUP:
                raise InputError(
                    f"the document at line {first} is over {MOST_MARKUP >> 20} million characters"
                )
    if parts is not None:
        yield finish("".join(parts))
    elif not first:
        raise InputError("it holds no <DOC>")


def _converted(source: str) -> Prose:
    return Prose(prose(source))


def prose(source: str) -> str:
    """Blanks out tags and quoted posts, and keeps every offset."""
    parts, done, opened = [], 0, []
    for tag in _QUOTE.finditer(source):
        if not tag[1]:
            opened.append(tag.start())
        elif opened and (start := opened.pop()) >= done and not opened:
            parts += [source[done:start], "\u2029".ljust(tag.end() - start)]
            done = tag.end()
    return _TAG.sub(_blank, "".join([*parts, source[done:]]))


def _blank(tag: re.Match[str]) -> str:
    """A tag that is not inline ends a paragraph."""
    if poster := _POSTER.match(tag[0]):
        shown = "\u2029".ljust(poster.start(1) - 1) + f"{AUTHOR}{poster[1]}{AUTHOR}\u2029"
        return shown.ljust(len(tag[0]))
    return ("" if _INLINE.match(tag[0]) else "\u2029").ljust(len(tag[0]))
