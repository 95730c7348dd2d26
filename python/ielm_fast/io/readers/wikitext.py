"""The prose of wikitext, and the links in it.

It reads mwparserfromhell's tokens, since building that library's tree would take longer than
extraction.
"""

import html
import re
from typing import Any, NamedTuple

from mwparserfromhell.parser import CTokenizer, ParserError, tokens

from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import MOST_UNCLOSED

_UNREAD = frozenset(
    """ref references gallery math chem ce score timeline imagemap syntaxhighlight source pre s del
    strike graph mapframe templatedata includeonly hiero inputbox""".split()
)
_BLOCKS = frozenset("""table tr td th caption li dd dt div p blockquote hr center ul ol""".split())
_NAMESPACE = re.compile(
    r"\s*(?i:file|image|category|media|archivo|imagen|categoría|文件|分类):|[a-z]{2,3}(?:-[a-z]+)*:"
)
# Most of a page's markup is in these, and a search skips them faster than the tokenizer does.
_SKIPPED = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*+(?<!/)>[^<]*+</ref>", re.DOTALL)
_PAIRED = r"(?!(?:[bh]r|wbr|li|d[dt]|t[dhr])\b)[a-z]"  # a tag's name, if it needs an end tag
_OPENING = re.compile(rf"<{_PAIRED}(?![^<>]*/>)", re.IGNORECASE)
_CLOSING = re.compile(rf"</{_PAIRED}", re.IGNORECASE)
_BRACKETS = (("[", "]"), ("[[", "]]"), ("{{", "}}"), ("\n{|", "\n|}"))
_ENDLESS_HEADING = re.compile(rf"\n=(?:[^\n=]*+=){{{MOST_UNCLOSED}}}")
_STYLE = re.compile(r"'{2,}|__[A-Z]+__")
# Templates that stand for words of a sentence: which of their unnamed parameters show.
_SHOWN = {"nowrap": (0,), "nobr": (0,), "lang": (1,), "ill": (0,), "transl": (-1,)}
_RANGES = ("to", "and", "by", "or", "-", "–", "x")
_LINK_START, _LINK_TEXT, _LINK_END = "\x01", "\x02", "\x03"  # XML cannot hold these
_LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03([a-z]*)|[\x01-\x03]")
# What dropping a template leaves behind: "Ada ( ; born 1815)", "Oslo ( )".
_HUSK = re.compile(r" ?\([ ,;]*\)|(?<=\()[ ,;]+| +(?=[ ,.])")


class Link(NamedTuple):
    start: int
    end: int
    target: str


def wikitext_text(source: str) -> str:
    return text_and_links(source)[0]


def text_and_links(source: str) -> tuple[str, list[Link]]:
    source = _SKIPPED.sub("", source)
    if _unclosed(source) > MOST_UNCLOSED:  # the tokenizer reads the rest of the page for each
        raise InputError(f"its wikitext leaves over {MOST_UNCLOSED:,} brackets and tags unclosed")
    if _ENDLESS_HEADING.search(f"\n{source}"):  # it recurses at each, until the process dies
        raise InputError(f"a heading of its wikitext has over {MOST_UNCLOSED:,} equals signs")
    try:
        found = CTokenizer().tokenize(source, 0, True)
    except (ParserError, RecursionError) as error:
        raise InputError(f"its wikitext cannot be parsed: {error}") from error
    marked = _STYLE.sub("", _Reader(found).until()[0])
    lines = (_HUSK.sub("", line).strip() for line in marked.split("\n"))
    marked = "\n\n".join(line for line in lines if line and line[0] not in "|!{}")
    parts, links, length, done = [], [], 0, 0
    for match in _LINK.finditer(marked):
        shown = match[2] + match[3] if match[1] is not None else ""
        length += match.start() - done
        if shown:
            links.append(Link(length, length + len(shown), match[1]))
        parts += [marked[done : match.start()], shown]
        length, done = length + len(shown), match.end()
    return "".join([*parts, marked[done:]]), links


def _unclosed(source: str) -> int:
    tags = len(_OPENING.findall(source)) - len(_CLOSING.findall(source))
    brackets = (source.count(left) - source.count(right) for left, right in _BRACKETS)
    return sum(max(count, 0) for count in (tags, *brackets))


class _Reader:
    def __init__(self, found: list[Any]) -> None:
        self._tokens = iter(found)

    def until(self, *ends: type) -> tuple[str, type | None]:
        """The text up to a token of one of these kinds, and that kind."""
        parts = []
        for token in self._tokens:
            kind = type(token)
            if kind is tokens.Text:
                parts.append(token["text"])
            elif kind in ends:
                return "".join(parts), kind
            elif kind in _READERS:
                parts.append(_READERS[kind](self, token))
        return "".join(parts), None

    def template(self, _: Any) -> str:
        ends = (tokens.TemplateParamSeparator, tokens.TemplateParamEquals, tokens.TemplateClose)
        name, kind = self.until(*ends)
        unnamed = []
        while kind not in (tokens.TemplateClose, None):
            named = kind is tokens.TemplateParamEquals
            value, kind = self.until(*ends)
            if not named and kind is not tokens.TemplateParamEquals:
                unnamed.append(value.strip())
        name = name.strip().lower()
        if name in ("convert", "cvt"):
            return " ".join(unnamed[: 4 if unnamed[1:2] and unnamed[1] in _RANGES else 2])
        if name == "as of":
            return " ".join(["As of", *unnamed[:1]])
        return " ".join(
            unnamed[i] for i in _SHOWN.get(name, ()) if -len(unnamed) <= i < len(unnamed)
        )

    def link(self, _: Any) -> str:
        target, kind = self.until(tokens.WikilinkSeparator, tokens.WikilinkClose)
        shown = self.until(tokens.WikilinkClose)[0] if kind is tokens.WikilinkSeparator else target
        if _NAMESPACE.match(target):
            return ""
        return f"{_LINK_START}{target}{_LINK_TEXT}{shown.removeprefix(':')}{_LINK_END}"

    def external_link(self, _: Any) -> str:
        _, kind = self.until(tokens.ExternalLinkSeparator, tokens.ExternalLinkClose)
        return (
            self.until(tokens.ExternalLinkClose)[0] if kind is tokens.ExternalLinkSeparator else ""
        )

    def tag(self, _: Any) -> str:
        ends = (tokens.TagCloseOpen, tokens.TagCloseSelfclose)
        name, kind = self.until(tokens.TagAttrStart, *ends)
        attributes = content = ""
        if kind is tokens.TagAttrStart:
            attributes, kind = self.until(*ends)
        if kind is tokens.TagCloseOpen:
            content = self.until(tokens.TagOpenClose)[0]
            self.until(tokens.TagCloseClose)
        name = name.strip().lower()
        if name in _UNREAD or "line-through" in attributes:
            return ""
        return f"\n{content}\n" if name in _BLOCKS or name == "br" else content

    def heading(self, _: Any) -> str:
        return f"\n{self.until(tokens.HeadingEnd)[0]}\n"

    def entity(self, _: Any) -> str:
        prefix = {tokens.HTMLEntityNumeric: "#", tokens.HTMLEntityHex: "x"}
        name = ""
        for token in self._tokens:
            if type(token) is tokens.HTMLEntityEnd:
                break
            name += prefix.get(type(token)) or token["text"]
        return html.unescape(f"&{name};")

    def argument(self, _: Any) -> str:
        self.until(tokens.ArgumentClose)
        return ""


_READERS: dict[type, Any] = {
    tokens.TemplateOpen: _Reader.template,
    tokens.WikilinkOpen: _Reader.link,
    tokens.ExternalLinkOpen: _Reader.external_link,
    tokens.TagOpenOpen: _Reader.tag,
    tokens.HeadingStart: _Reader.heading,
    tokens.HTMLEntityStart: _Reader.entity,
    tokens.ArgumentOpen: _Reader.argument,
}
