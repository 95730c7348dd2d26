"""The prose of wikitext, and the links in it.

As in MediaWiki, each pass deals with one kind of markup, and markup that is never closed harms only
itself. Every pattern starts with a fixed character, which `re` finds many times faster than a set.
"""

import html
import re
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.readers import templates
from ielm_fast.io.readers.inline import (
    HOLE,
    LOWERED,
    RAISED,
    with_holes,
    with_superscripts,
    without_husks,
)
from ielm_fast.io.readers.records import MOST_UNCLOSED

_FORMULAS = ("math", "chem", "ce", "hiero", "score")
_UNREAD = """ref references gallery timeline imagemap syntaxhighlight source pre s del strike graph
    mapframe templatedata includeonly inputbox""".split()
_BLOCKS = "table tr td th caption li dd dt dl div p blockquote hr br center ul ol poem h[1-6]"
_INLINE = """abbr b bdi bdo big cite code data dfn em font i ins kbd mark q rb rp rt ruby samp small
    span strong sub sup time tt u var wbr nowiki noinclude onlyinclude section templatestyles"""
_SKIPPED = re.compile(
    rf"<(?:!--|({'|'.join([*_UNREAD, *_FORMULAS, 'nowiki'])})(?:\s[^<>]*+)?(?<!/)>"
    r"|(span)\s(?=[^<>]*line-through)[^<>]*+>)",
    re.IGNORECASE,
)
_CLOSING = {
    name: re.compile(rf"</{name}\s*>", re.IGNORECASE)
    for name in (*_UNREAD, *_FORMULAS, "nowiki", "span")
} | {"": re.compile("-->")}
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(_BLOCKS.split())})(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_INLINE_TAG = re.compile(
    rf"</?(?:{'|'.join([*_INLINE.split(), *_UNREAD, *_FORMULAS])})(?:[\s/][^<>]*+)?>", re.IGNORECASE
)
_SUPERSCRIPT = re.compile(r"<sup(?:\s[^<>]*+)?>([^<\n]*+)</sup>")
_ESCAPED = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|<>'*#:;=_!"}

_ARGUMENT = re.compile(r"\{\{\{[^{}]*+\}\}\}")
_NAMESPACES = r" *(?i:file|image|category|media|archivo|imagen|categoría|文件|分类) *:"
# A caption may hold links, and those may hold brackets.
_NO_PROSE = re.compile(
    rf"\[\[(?:{_NAMESPACES}(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]\]"
    r"|[a-z]{2,3}(?:-[a-z]+)*+:[^\[\]|]*+\]\])"
)
_SHOWN = r"((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\]"
_LINK_TEXT = re.compile(rf"\[\[:?(?:[^\[\]|\n]*+\|(?!\]))?+{_SHOWN}")
_LINK = re.compile(rf"\[\[:?(?:([^\[\]|\n]*+)\|(?!\]))?+{_SHOWN}")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:|//)[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_ITALIC_OWNER = re.compile(r"''(?<!''')([^'\n]++)'''s\b")  # ''Ada'''s
_SWITCH = re.compile(r"__[A-Z]+__")
_MARKED_LINE = re.compile(r"\n(?:([*#:;]+|----+|=+)|[ \t]*+(?=[|!]|\{\|))(.*)")
_PARAMETER = re.compile(r"\s*[\w -]+=")
_ENTITY = re.compile(r"&#?\w{1,10};")
_SPACES = re.compile(r"   *")
_PARAGRAPH = re.compile(r"\n[ \t]*+\n\s*")
_LINK_START, _LINK_SHOWN, _LINK_END = "\x01", "\x02", "\x03"  # XML cannot hold these
_MARKED_LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03([a-z]*)|[\x01-\x03]")


class Link(NamedTuple):
    start: int
    end: int
    target: str


def wikitext_text(source: str) -> str:
    return _prose("".join(_LINK_TEXT.split(_expanded(source))))


def text_and_links(source: str) -> tuple[str, list[Link]]:
    targets: list[str] = []

    def mark(link: re.Match[str]) -> str:
        targets.append(link[1] or link[2])
        return f"{_LINK_START}{len(targets) - 1}{_LINK_SHOWN}{link[2]}{_LINK_END}"

    plain = _expanded(source.replace(_LINK_START, ""))
    marked = _prose(_LINK.sub(mark, plain))
    parts, links, length, done = [], [], 0, 0
    for match in _MARKED_LINK.finditer(marked):
        shown = match[2] + match[3] if match[1] is not None else ""
        length += match.start() - done
        if shown and match[1].isdecimal() and int(match[1]) < len(targets):
            links.append(Link(length, length + len(shown), html.unescape(targets[int(match[1])])))
        parts += [marked[done : match.start()], shown]
        length, done = length + len(shown), match.end()
    return "".join([*parts, marked[done:]]), links


def _expanded(source: str) -> str:
    """Without comments, references, templates and pictures."""
    text = _ARGUMENT.sub("", _without_skipped(source))
    return _NO_PROSE.sub("", _with_templates(text))


def _without_skipped(source: str) -> str:
    parts: list[str] = []
    done, at, unclosed = 0, 0, set[str]()
    while opening := _SKIPPED.search(source, at):
        name, at = (opening[1] or opening[2] or "").lower(), opening.end()
        closing = (
            None if name in unclosed or name not in _CLOSING else _CLOSING[name].search(source, at)
        )
        if not closing:
            if not name:
                return "".join([*parts, source[done : opening.start()]])
            unclosed.add(name)
            continue
        parts.append(source[done : opening.start()])
        if name == "nowiki":
            parts.append(source[at : closing.start()].translate(_ESCAPED))
        elif name in _FORMULAS:
            parts.append(HOLE)
        done = at = closing.end()
    return "".join([*parts, source[done:]])


def _with_templates(source: str) -> str:
    first, *pieces = source.split("{{")
    opened = [[first]]
    for piece in pieces:
        inside, *following = piece.split("}}")
        opened.append([inside])
        for text in following:
            if len(opened) > 1:
                shown = templates.render("".join(opened.pop()))
                opened[-1].append(shown)
            opened[-1].append(text)
        if len(opened) > MOST_UNCLOSED:  # each level copies the text of those inside it
            raise InputError(f"its wikitext leaves over {MOST_UNCLOSED:,} templates open at once")
    return HOLE.join(map("".join, opened))


def _prose(text: str) -> str:
    text = "".join(_EXTERNAL_LINK.split(text))
    text = _ITALIC_OWNER.sub(lambda owner: f"{owner[1]}&#39;s", _SWITCH.sub("", text))
    text = text.replace("'''", "").replace("''", "")
    text = _SUPERSCRIPT.sub(lambda tag: RAISED + tag[1] + LOWERED, text)
    text = _MARKED_LINE.sub(_line, "\n" + _INLINE_TAG.sub("", text))
    text = _BLOCK_TAG.sub("\n\n", text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _SPACES.sub(" ", with_holes(with_superscripts(text))).replace(" \n", "\n")
    text = without_husks(text).replace(" , ", ", ").replace(" . ", ". ").replace(" .\n", ".\n")
    paragraphs = (paragraph.replace("\n", " ").strip() for paragraph in _PARAGRAPH.split(text))
    return "\n\n".join(filter(None, paragraphs))


def _line(line: re.Match[str]) -> str:
    """A heading, a list's item or a table's row, as paragraphs."""
    if line[1]:
        return f"\n\n{line[2].rstrip('= ') if line[1][0] == '=' else line[2]}\n\n"
    row = line[2]
    if row.startswith(("{|", "|-")):
        return "\n\n"
    row = row[2:] if row.startswith(("|+", "|}")) else row[1:]
    cells = (cell.rpartition("|")[2] for cell in row.replace("!!", "||").split("||"))
    return "\n\n" + "\n\n".join(cell for cell in cells if not _PARAMETER.match(cell))
