"""The prose of HTML and Markdown, with a blank line between blocks."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

from ielm_fast.errors import InputError
from ielm_fast.io.readers.decoding import decoded
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.records import MOST_MARKUP, MOST_NESTING, Prose, Record

_UNREAD = frozenset(
    """head script style template noscript svg math pre iframe object select textarea button nav del
    s strike rt rp""".split()
)
_INLINE = frozenset(
    """a abbr b bdi bdo big cite code data dfn em font i img ins kbd label mark nobr q ruby samp
    small span strong sub sup time tt u var wbr input""".split()
)
_HIDING = re.compile(r"line-through|display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STYLE_RULE = re.compile(r"(?:^|(?<=[{}]))([^{}]*)\{([^{}]*)\}")
_CLASS_SELECTOR = re.compile(r"\s*\w*\.([\w-]+)\s*")
_CONTAINER = re.compile(
    r"<(/?)(?:div|span|table|[ou]l|dl|blockquote|section|article|center|font|em|strong|[biu]"
    r"|su[bp]|small|big|code|aside|main|header|footer|figure|details|fieldset)\b",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"\[[^\]]{1,20}\]")


def records(file: Input) -> Iterator[Record]:
    yield file.record(decoded(file.text().read(MOST_MARKUP + 1)), _html)


def markdown_records(file: Input) -> Iterator[Record]:
    yield file.record(decoded(file.text().read(MOST_MARKUP + 1)), _markdown)


def _html(html: str) -> Prose:
    return Prose(html_text(html))


def _markdown(markdown: str) -> Prose:
    return Prose(markdown_text(markdown))


def html_text(html: str) -> str:
    # The parser's time grows with the square of the depth.
    if html.count("<") > MOST_NESTING:
        depths = accumulate(-1 if closing else 1 for closing in _CONTAINER.findall(html))
        if max(depths, default=0) > MOST_NESTING:
            raise InputError(f"its elements are nested over {MOST_NESTING} deep")
    tree = LexborHTMLParser(html)
    hidden = _struck_classes(" ".join(style.text() for style in tree.css("style")))
    blocks: list[list[str]] = [[]]
    waiting = [tree.root]
    while waiting:
        node = waiting.pop()
        if node is None:  # the end of a block
            blocks.append([])
        elif node.is_text_node:
            blocks[-1].append(node.text_content or "")
        elif node.is_element_node and node.tag not in _UNREAD:
            attributes = node.attributes
            if (
                "hidden" in attributes
                or _HIDING.search(attributes.get("style") or "")
                or not hidden.isdisjoint((attributes.get("class") or "").split())
                or (node.tag == "sup" and (node.css_first("a") or _FOOTNOTE.fullmatch(node.text())))
            ):
                continue
            if node.tag == "br":
                blocks[-1].append("\0")
            elif node.tag not in _INLINE:
                blocks.append([])
                waiting.append(None)
            waiting += reversed(list(node.iter(include_text=True)))
    texts = ("\n".join(" ".join(line.split()) for line in "".join(b).split("\0")) for b in blocks)
    return "\n\n".join(filter(None, map(str.strip, texts)))


def _struck_classes(css: str) -> set[str]:
    """Editors strike text out through a class. What a class merely hides, a click may show."""
    return {
        match[1]
        for selectors, body in _STYLE_RULE.findall(css)
        if "line-through" in body
        for selector in selectors.split(",")
        if (match := _CLASS_SELECTOR.fullmatch(selector))
    }


def markdown_text(markdown: str) -> str:
    import pyromark

    on = pyromark.Options
    options = (
        on.ENABLE_TABLES
        | on.ENABLE_FOOTNOTES
        | on.ENABLE_STRIKETHROUGH
        | on.ENABLE_TASKLISTS
        | on.ENABLE_HEADING_ATTRIBUTES
        | on.ENABLE_YAML_STYLE_METADATA_BLOCKS
        | on.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | on.ENABLE_GFM
    )
    return html_text(pyromark.html(markdown, options=options))
