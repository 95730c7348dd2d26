"""Tells a web page's main content from the banners, menus, sidebars and footers around it.

Text is dropped only where the markup gives a reason. A filing or a manual that has none of a web
site's furniture stays whole.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ielm_fast.io.readers.blocks import Block, Element

_CONTAINERS = frozenset("html body div main article section form center table tbody tr td".split())
_FURNITURE_TAGS = frozenset("nav aside footer dialog menu".split())
_FURNITURE_ROLES = frozenset(
    """navigation banner contentinfo complementary search dialog alertdialog menu menubar
    toolbar""".split()
)
# Words of a class or an id. The doubtful ones are also given to what surrounds an article.
_DOUBTFUL = frozenset(
    """nav navbar navigation menu pagination pager toolbar sidebar rail overlay banner promo promos
    ad ads advert advertisement sponsor sponsored newsletter subscribe subscription share sharing
    social popular""".split()
)
_FURNITURE = _DOUBTFUL | frozenset(
    """navbox breadcrumb breadcrumbs masthead footer cookie cookies consent gdpr modal popup signup
    login related recommended recommendations trending teaser teasers comment comments disqus
    replies respond skip editsection catlinks gallery carousel slideshow""".split()
)
_NOTES = frozenset("footnote footnotes note admonition tip warning caution callout".split())
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A class such as "has-sidebar" or "tag-cookies" does not say what its element is.
_DESCRIBING = re.compile(r"(?<!\S)(?:tag|category|\S{0,40}?\b(?:has|with|no|and))[-_]\S*")
_ENDS_SENTENCE = re.compile(r"[^\W\d_][.!?]|[.!?][\"”’)]?(?:\s|$)|。")
_SENTENCE_LENGTH = 30  # characters
_ARTICLE_LENGTH = 1000
_MOST = 0.75  # of the prose
_SITE_LINKS = 0.02  # with no menu and less of its text in links, a page is a document


def main_content(blocks: list[Block]) -> list[Block]:
    headline = next((b for b in blocks if b.element.tag == "h1" and not b.linked), None)
    kept = _without_furniture(blocks, headline)
    prose = _Prose(kept)
    if not prose.total:
        return kept or blocks
    top = max(filter(_is_main, prose.elements), key=prose.weight.__getitem__, default=None)
    if not top or prose.weight[top] < prose.total / 3:
        top = prose.elements[0]
    linked = sum(block.linked for block in blocks)
    has_menu = linked > sum(block.linked for block in kept)
    on_site = has_menu or linked > _SITE_LINKS * sum(len(block.text) for block in blocks)
    article = prose.descendants({prose.container(top) if on_site else top})
    kept = [block for block in kept if block.element in article or block is headline]
    # Links among the paragraphs belong to the text, and those before and after it do not.
    places = [place for place, block in enumerate(kept) if _prose_in(block)]
    text = range(places[0], places[-1]) if on_site else range(len(kept))
    return [block for place, block in enumerate(kept) if place in text or not _is_links(block)]


def _without_furniture(blocks: list[Block], headline: Block | None) -> list[Block]:
    def outside(elements: set[Element]) -> list[Block]:
        gone = prose.descendants(elements)
        return [block for block in blocks if block.element not in gone]

    prose = _Prose(blocks)
    signs = {own: found for own in prose.elements if (found := _signs(own, prose.opening[own]))}
    marked = set(signs)
    central = [*filter(_is_main, prose.elements), *([headline.element] if headline else [])]
    holders = set(_with_ancestors(central))
    # A wrapper may be named after the sidebar in it, and a forum's posts may be called comments.
    bare = _Prose(outside(marked)).total
    wrappers = {own for own in marked & holders if prose.weight[own] > bare / 2}
    if not wrappers and bare < 0.1 * prose.total:
        wrappers = {own for own in marked if prose.weight[own] > _MOST * prose.total}
    rest = _Prose(outside({own for own in marked - wrappers if not signs[own] <= _DOUBTFUL}))
    wrappers |= {own for own in marked if rest.weight[own] > max(rest.total / 2, _ARTICLE_LENGTH)}
    kept = outside(marked - wrappers)
    if _Prose(kept).total < 0.02 * prose.total:
        return outside({own for own in marked if own.tag in _FURNITURE_TAGS} - wrappers)
    return kept


class _Prose:
    """How much running text each element holds."""

    def __init__(self, blocks: list[Block]) -> None:
        self.elements = list(_with_ancestors(block.element for block in blocks))  # parents first
        self.weight: Counter[Element] = Counter()
        self.children: defaultdict[Element, list[Element]] = defaultdict(list)
        self.opening: dict[Element, str] = {}  # the first text in each
        for block in blocks:
            holder: Element | None = block.element
            while holder and holder not in self.opening:
                self.opening[holder], holder = block.text, holder.parent
            self.weight[block.element] += _prose_in(block)
        self.total = self.weight.total()
        for element in reversed(self.elements):
            if element.parent:
                self.weight[element.parent] += self.weight[element]
                self.children[element.parent].append(element)

    def descendants(self, tops: set[Element]) -> set[Element]:
        found = set(tops)
        for element in self.elements:
            if element.parent in found:
                found.add(element)
        return found

    def container(self, element: Element) -> Element:
        """Goes down while one child has most of the prose, and no sibling continues it."""
        while children := [own for own in self.children[element] if self.weight[own]]:
            best = max(children, key=self.weight.__getitem__)
            apart = sum(self.weight[own] for own in children if not _continues(own, best))
            beside = self.weight[element] - self.weight[best] - apart
            if best.tag not in _CONTAINERS or self.weight[best] < _MOST * self.weight[element]:
                break
            if beside:
                break
            element = best
        return element


def _prose_in(block: Block) -> int:
    plain = len(block.text) - block.linked
    running = plain >= max(_SENTENCE_LENGTH, block.linked) and _ENDS_SENTENCE.search(block.text)
    return plain if running else 0


def _continues(sibling: Element, best: Element) -> bool:
    """Whether a sibling is more of the same text: a plain paragraph, or another such section."""
    if sibling is best:
        return True
    if sibling.tag not in _CONTAINERS and sibling.tag not in ("header", "figure"):
        return True
    own, other = (
        {name.rstrip("0123456789") for name in (element.attributes.get("class") or "").split()}
        for element in (sibling, best)
    )
    named = own or (sibling.attributes.get("id") and sibling.tag != "section")
    return not named or bool(own & other) or not _NOTES.isdisjoint(_words(" ".join(own)))


def _with_ancestors(elements: Iterable[Element]) -> Iterator[Element]:
    seen: set[Element] = set()
    for start in elements:
        line = []
        element: Element | None = start
        while element and element not in seen:
            line.append(element)
            seen.add(element)
            element = element.parent
        yield from reversed(line)


def _is_links(block: Block) -> bool:
    return block.linked > 0.6 * len(block.text) and not block.text.endswith(".")


def _is_main(element: Element) -> bool:
    own = element.attributes
    return (
        element.tag == "main" or own.get("role") == "main" or own.get("itemprop") == "articleBody"
    )


def _signs(element: Element, opening: str) -> set[str]:
    """What in its markup says that it is no part of the main content."""
    if element.tag in ("html", "body"):
        return set()
    words = _words(element.attributes.get("class") or "")
    # The id of a section or a heading may repeat its title, such as "Share capital".
    if element.tag in ("div", "ul", "ol", "form", "table") and "section" not in words:
        named = _words(element.attributes.get("id") or "")
        if len(named) <= 3 and not (len(opening) < 80 and named <= _words(opening)):
            words |= named
    if not _NOTES.isdisjoint(words):
        return set()
    landmark = element.tag in _FURNITURE_TAGS or element.attributes.get("role") in _FURNITURE_ROLES
    return {"landmark"} if landmark else words & _FURNITURE


def _words(names: str) -> set[str]:
    return set(map(str.lower, _WORD.findall(_DESCRIBING.sub("", names))))
