"""Web pages."""

import re
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from ielm_fast.io.readers.blocks import Block, Page, text_of
from ielm_fast.io.readers.decoding import decoded
from ielm_fast.io.readers.fields import Markup
from ielm_fast.io.readers.inputs import Input
from ielm_fast.io.readers.main_content import main_content
from ielm_fast.io.readers.records import MOST_MARKUP, Converter, Prose, ReadOptions, Record
from ielm_fast.io.readers.titles import stored_title

_SITE_NAME = re.compile(r" [-|–—·•»:]{1,2} ")


def records(file: Input) -> Iterator[Record]:
    if file.options.encoding == ReadOptions.encoding:
        page = markup(file.content(), None, file.options)
    else:
        page = Markup(file.text().read(MOST_MARKUP + 1), _converter(file.options))
    assert isinstance(page.content, str)
    yield file.record(decoded(page.content), page.convert)


def markup(content: bytes, content_type: str | None, options: ReadOptions) -> Markup:
    """Decodes a page as a browser would."""
    return Markup(html_to_unicode(content_type, content)[1], _converter(options))


def _converter(options: ReadOptions) -> Converter:
    return whole_page if options.whole_page else main_page


def whole_page(html: str) -> Prose:
    page = Page(html)
    blocks = page.blocks()
    return Prose(text_of(blocks), _title(page, blocks))


def main_page(html: str) -> Prose:
    page = Page(html)
    blocks = page.blocks()
    return Prose(text_of(main_content(blocks)), _title(page, blocks))


def _title(page: Page, blocks: list[Block]) -> str | None:
    """The <title> without the site's name, or else the first heading."""
    headings = [" ".join(block.text.split()) for block in blocks if block.element.tag == "h1"]
    node = page.tree.css_first("head > title")
    meta = page.tree.css_first('meta[property="og:title"]')
    given = (meta.attributes.get("content") if meta else None) or (node.text() if node else "")
    title = stored_title(given) or ""
    shared = [heading for heading in headings if heading in title]
    if shared and (
        title.startswith(heading := max(shared, key=len)) or 2 * len(heading) > len(title)
    ):
        return heading
    first, *others = _SITE_NAME.split(title)
    longest = max(others, key=len, default="")
    return (longest if len(longest) > 3 * len(first) else first) or next(iter(headings), None)
