"""The text that an HTML page shows, as blocks."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ielm_fast.errors import InputError
from ielm_fast.io.readers.inline import HOLE, LOWERED, RAISED, with_holes, with_superscripts
from ielm_fast.io.readers.records import MOST_NESTING
from ielm_fast.io.readers.styles import STRUCK, SUPER, Classes, classes_of

_UNREAD = frozenset(
    """head title script style template svg iframe object select datalist textarea button del s
    strike rt rp video audio canvas noembed noframes ix:header""".split()
)
# As in a browser, an element that is not known to be a block is part of its sentence.
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav
    noscript ol option p pre section summary table tbody td tfoot th thead tr ul xmp""".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_DISPLAY = re.compile(r"display\s*:\s*(inline|block|flex|grid|list-item)", re.IGNORECASE)
_CONTAINER = re.compile(
    r"<(/?)(?:div|span|table|[ou]l|dl|blockquote|section|article|center|font|em|strong|[biu]"
    r"|su[bp]|small|big|code|aside|main|header|footer|figure|details|fieldset|nav|pre|label)\b",
    re.IGNORECASE,
)
# Left open, or closed as in XML, each of these would swallow the rest of the page.
_SWALLOWING = re.compile(
    r"<(/?)(s|strike|del|title|textarea|select|button|nav|iframe|object|noscript|template|svg|math"
    r"|sup|script|style|video|audio|canvas)(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
_CODE = re.compile(r"code|highlight|lang|program|source|syntax|prettyprint|brush|screen", re.I)
_CODE_SIGN = re.compile(r"[{}<>=_$\\|#]|\w\(|;$|\s--?[a-z]|\w/\w+/", re.MULTILINE)
_PLAIN_WORDS = re.compile(r"(?:\s[^\W\d_]{1,30},?){6}\s")
_NOTE_MARK = re.compile(r"\[?(?:\d{1,3}|[*†‡¶#§]|↩\ufe0e?)\]?")
_NAMED = re.compile(r"""["'#]([\w:.-]+)(?=["'])""")
_SENTENCE = re.compile(r" \S+ \S*\w[.!?]")
_BREAK = "\0"  # the parser lets none through


@dataclass(slots=True, eq=False)
class Element:
    """A block element, and what its markup says that it is."""

    tag: str
    attributes: dict[str, str | None]
    parent: "Element | None"


@dataclass(slots=True)
class Block:
    element: Element
    parts: list[str] = field(default_factory=list)
    linked: int = 0  # characters inside links
    text: str = ""


class Page:
    def __init__(
        self, html: str, typed: bool = False, linked: Callable[[str], Classes] | None = None
    ) -> None:
        """In HTML that was `typed` into prose, a tag that is never closed is a word.

        `linked` gives the classes of the style sheet at an address.
        """
        # The parser's time grows with the square of the depth.
        if html.count("<") > MOST_NESTING:
            depths = accumulate(-1 if closing else 1 for closing in _CONTAINER.findall(html))
            if max(depths, default=0) > MOST_NESTING:
                raise InputError(f"its elements are nested over {MOST_NESTING} deep")
        self.tree = LexborHTMLParser(_closed(html, typed), options=LexborDocumentOptions.WO_EVENTS)
        self._classes = classes_of(" ".join(style.text() for style in self.tree.css("style")))
        if linked:
            links = self.tree.css('link[rel="stylesheet"]')
            for address in {link.attributes.get("href") or "" for link in links}:
                self._classes |= linked(address)
        self._named: set[str] | None = None

    def blocks(self) -> list[Block]:
        found = self._blocks(everything=False)
        if _has_sentence(found) or not self.tree.css_first("script"):
            return found
        hidden = self._blocks(everything=True)  # a page may be blank until its script has run
        return hidden if _has_sentence(hidden) else found

    def _blocks(self, everything: bool) -> list[Block]:
        block = Block(Element("html", {}, None))
        blocks, links = [block], 0
        waiting: list[Any] = [self.tree.root]
        while waiting:
            node = waiting.pop()
            if type(node) is Element:  # the block that a closed one stood in
                blocks.append(block := Block(node))
            elif type(node) is str:
                links -= not node  # an empty text ends a link
                block.parts.append(node)
            elif (tag := node.tag) == "-text":
                block.parts.append(text := node.text_content or "")
                block.linked += len(text.strip()) if links else 0
            elif tag == "br":
                block.parts.append(_BREAK)
            elif tag == "math":
                block.parts.append(HOLE)
            elif tag not in _UNREAD and node.is_element_node:
                attributes = node.attributes
                if (attributes or tag == "noscript") and self._unseen(tag, attributes, everything):
                    continue
                style = attributes.get("style") or ""
                if _is_block(node, tag, style):
                    waiting.append(block.element)
                    blocks.append(block := Block(Element(tag, attributes, block.element)))
                    if tag == "pre":
                        blocks += (Block(block.element, [text]) for text in _preformatted(node))
                        continue
                elif tag == "sup" or (attributes and self._is_raised(node, attributes)):
                    if node.css_first("a") or (links and len(node.text()) < 6):
                        continue  # a footnote's mark
                    block.parts.append(RAISED)
                    waiting.append(LOWERED)
                elif tag == "a" and (target := attributes.get("href")) is not None:
                    skips = target.startswith("#") and "skip" in (attributes.get("class") or "")
                    if skips or ("#" in target and _is_note_mark(node, block)):
                        continue
                    links += 1
                    waiting.append("")
                waiting += reversed(list(node.iter(include_text=True)))
        for block in blocks:
            if (text := "".join(block.parts)) and not text.isspace():
                lines = with_holes(with_superscripts(text.replace("\xad", ""))).split(_BREAK)
                block.text = "\n".join(" ".join(line.split()) for line in lines).strip()
        return [block for block in blocks if block.text]

    def _unseen(self, tag: str, attributes: dict[str, str | None], everything: bool) -> bool:
        style, classes = attributes.get("style") or "", attributes.get("class") or ""
        if (style and STRUCK.search(style)) or not self._classes.struck.isdisjoint(classes.split()):
            return True
        hidden = (
            tag == "noscript"
            or attributes.get("hidden", "until-found") != "until-found"
            or (style and _HIDDEN.search(style))
        )
        if not hidden or everything or tag in ("html", "body", "main", "article"):
            return False
        return attributes.get("role") != "tabpanel" and not self._is_named(attributes.get("id"))

    def _is_raised(self, node: Any, attributes: dict[str, str | None]) -> bool:
        """A class that lifts more than a few characters is for a badge or the like."""
        classed = not self._classes.raised.isdisjoint((attributes.get("class") or "").split())
        return bool(
            SUPER.search(attributes.get("style") or "") or (classed and len(node.text()) < 8)
        )

    def _is_named(self, name: str | None) -> bool:
        """Whether a script or a control refers to this id, and so may show its element."""
        if name and self._named is None:
            code = [script.text() for script in self.tree.css("script")]
            for attribute in ("onclick", "aria-controls", "data-target", "data-bs-target"):
                nodes = self.tree.css(f"[{attribute}]")
                code += (f"'{node.attributes[attribute]}'" for node in nodes)
            self._named = set(_NAMED.findall(" ".join(code)))
        return name in (self._named or ())


def text_of(blocks: list[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)


def _has_sentence(blocks: list[Block]) -> bool:
    return any(_SENTENCE.search(block.text) for block in blocks)


def _is_block(node: Any, tag: str, style: str) -> bool:
    if style and (display := _DISPLAY.search(style)) and tag not in ("li", "td", "body"):
        return display[1].lower() != "inline" or (tag in _BLOCKS and "inline-" in style)
    if tag in _BLOCKS or "-" not in tag:
        return tag in _BLOCKS
    # A custom element is laid out by its style sheet. With no words beside it, it is a block.
    beside = (other for other in (node.prev, node.next) if other and other.tag == "-text")
    return node.parent.tag != "p" and not any(other.text_content.strip() for other in beside)


def _is_note_mark(link: Any, block: Block) -> bool:
    """A bare number after a space is a word of the sentence: "see section 3"."""
    mark = link.text().strip()
    if not _NOTE_MARK.fullmatch(mark):
        return False
    joined = block.parts and block.parts[-1][-1:].strip()
    opens_note = (
        not any(map(str.strip, block.parts[:3]))
        and link.next
        and link.next.text().lstrip()[:1].isupper()
    )
    return bool(joined or opens_note or not mark.isdecimal())


def _preformatted(node: Any) -> list[str]:
    """The paragraphs of a <pre> that are prose, as in an RFC or a list's archive, and not code."""
    classes = " ".join(own.attributes.get("class") or "" for own in (node, node.parent))
    if node.css_first("code") or _CODE.search(classes):
        return []
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    return [
        paragraph.replace("\n", _BREAK)
        for paragraph in re.split(r"\n[ \t]*\n", node.text())
        if 5 * len(_CODE_SIGN.findall(paragraph)) < len(paragraph.split())
        or _PLAIN_WORDS.search(paragraph)
    ]


def _closed(html: str, typed: bool) -> str:
    opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    empty: list[re.Match[str]] = []
    for tag in _SWALLOWING.finditer(html):
        if tag[1]:
            del opened[tag[2].lower()][-1:]
        else:
            (empty if tag[0].endswith("/>") else opened[tag[2].lower()]).append(tag)
    if not typed:  # a page that was cut short in its code
        opened["script"] = opened["style"] = []
    parts, done = [], 0
    for tag in sorted(sum(opened.values(), empty), key=re.Match.start):
        parts += [html[done : tag.start()], f"&lt;{tag[0][1:]}" if typed else ""]
        done = tag.end()
    return "".join([*parts, html[done:]])
