import gzip
import json
import re
from html import unescape
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ielm_fast.io.readers import markdown, webpages
from ielm_fast.io.readers.wikitext import text_and_links, wikitext_text


@pytest.mark.parametrize(
    ("convert", "markup"),
    [
        (
            lambda source: webpages.whole_page(source).text,
            "<title>x</title><style>.c{text-decoration:line-through}</style><script>x</script><h1>Boats</h1>"
            "<p>Ada <del>sold</del><i class=c>lost</i>\n<b>own</b>s "
            "boats &amp; carts.<sup>[1]</sup>"
            "<table><tr><td>Bob<td>sells</table><p hidden>x",
        ),
        (
            lambda source: markdown.prose(source).text,
            "---\ntitle: x\n---\n# Boats\nAda ~~sold~~ **owns**\n"
            "[boats](http://example.org) & carts.\n\n"
            "```\nx\n```\n\n| Bob | sells |\n|-|-|\n",
        ),
        (
            lambda source: text_and_links(source)[0],
            "{{Infobox|a={{b}}}}\n== Boats ==\n[[File:x.png|thumb|a "
            "[[b]]]]Ada <s>sold</s> ''owns'' "
            "[[Boat|boats]] &amp; {{nowrap|carts}}.<ref>{{cite}}</ref><!-- x -->\n"
            '{| class="x"\n|Bob||sells\n|}\n[[Category:X]]',
        ),
    ],
)
def test_markup_gives_prose_only(convert, markup):
    assert convert(markup) == "Boats\n\nAda owns boats & carts.\n\nBob\n\nsells"


@given(
    st.lists(
        st.sampled_from(
            "[[ ]] {{ }} | = {| |} <ref> </ref> <b> &amp; '' a b: \n <!-- [ ] {{{".split(" ")
        )
    )
)
def test_any_wikitext_gives_links_within_its_text(parts):
    text, links = text_and_links("".join(parts))
    assert all(0 <= link.start < link.end <= len(text) for link in links)
    assert not set(text) & set("\x01\x02\x03")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It holds 10<sup>−9</sup> g on 4 km<sup>2</sup>.", "It holds 10^−9 g on 4 km^2."),
        (
            "Ada won,<sup>2,3</sup> in 1990<sup>4</sup> and left<sup>*</sup>.",
            "Ada won, in 1990 and left.",
        ),
        ("The 4<sup>th</sup> has Ca<sup>2+</sup> and <sup>14</sup>C.", "The 4th has Ca2+ and 14C."),
        (
            "It costs $19<sup>99</sup> for 3<sup>1</sup>/<sub>2</sub> kg.",
            "It costs $19.99 for 3 1/2 kg.",
        ),
        ("<p><sup>1</sup>The note.", "The note."),
        ("Ada left.<a href=#n>1</a> See part <a href=#p>2</a>.", "Ada left. See part 2."),
        (
            "<p>Ada<o:p></o:p> met <st1:City>Bo</st1:City>'s <x-tip>son</x-tip>.",
            "Ada met Bo's son.",
        ),
        ("<div>It paid $<div style='display:inline'>4</div> million.</div>", "It paid $4 million."),
        ("<x-head>Boats</x-head><x-body>Ada rows.</x-body>", "Boats\n\nAda rows."),
        ("<title/><script src='a'/><p>Ada rows.<s><p>Bo sails.", "Ada rows.\n\nBo sails."),
        ("<pre>Ada rows\n  a boat.\n\nif (a) { b(c); }</pre>", "Ada rows\na boat."),
        (
            "<p>Ada.<div hidden id=x>Bo.</div><div hidden id=y>No.</div><script>show('x')</script>",
            "Ada.\n\nBo.",
        ),
        (
            "<div style='display:none'>Ada rows a boat.</div><script>go()</script>",
            "Ada rows a boat.",
        ),
        ("<p>Ada.<p hidden=until-found>Bo.", "Ada.\n\nBo."),
        (
            "<p>The mass <math><mi>m</mi></math> (in <math>k</math>) is small.",
            "The mass \ufffc is small.",
        ),
        ("<select>" + "<option selected>a" * 50_000 + "</select>Ada.", "Ada."),
    ],
    ids=lambda value: value[:20],
)
def test_html(html, text):
    assert webpages.whole_page(html).text == text


@pytest.mark.parametrize(
    ("source", "text", "title"),
    [
        ("Ada.\n\n---\nBo: a man.\n\n---\nCy.", "Ada.\n\nBo: a man.\n\nCy.", None),
        ("---\nAda rows.\n\n---\nBo.", "Ada rows.\n\nBo.", None),
        ("---\rtitle: 'Boats'\r---\r- **Ada** rows.\r- Bo.", "Ada rows.\n\nBo.", "Boats"),
        (
            "# Tags\nUse <title> or <del> here.\n\nBo.",
            "Tags\n\nUse <title> or <del> here.\n\nBo.",
            "Tags",
        ),
    ],
)
def test_markdown(source, text, title):
    assert markdown.prose(source)[:2] == (text, title)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "It is {{convert|5|ft|9|in|cm}} by {{cvt|2|-|3|km2|0}}.",
            "It is 5 ft 9 in by 2 to 3 km^2.",
        ),
        (
            "She died on {{Death date and age|df=y|1852|11|07|1815|1|2}}.",
            "She died on 7 November 1852.",
        ),
        (
            "It won, {{as of|2020|5|lc=y}}, {{GBP|2}}{{nbsp}}million.",
            "It won, as of May 2020, £2 million.",
        ),
        (
            "{{USS|Ada|DD-1}} had {{formatnum:1200}} {{nowrap|[[Sailor|men]]}}.",
            "USS Ada had 1,200 men.",
        ),
        ("Ada{{cn|date=May}} rows{{odd tag|date=May}}.{{sfn|Bo|1990}}", "Ada rows."),
        ("{{Odd}}\nAda sold {{odd|4}} boats.{{odd}} Bo left.", "Ada sold \ufffc boats. Bo left."),
        ("Ada ({{odd|x}}; born 1815) met Bo ({{IPA|bo}}).", "Ada (born 1815) met Bo."),
        ("Ada never said that\nBo rows.\n* Cy\n* Di", "Ada never said that Bo rows.\n\nCy\n\nDi"),
        ("<ol><li value=2>Ada<li>Bo</ol><small>Cy<ref>x", "Ada\n\nBo\n\nCyx"),
        ("''Boats'''s '''oar'''s weigh 10<sup>3</sup> g.", "Boats's oars weigh 10^3 g."),
        (
            "Type <nowiki>[[a]]</nowiki> at [https://example.org the site].",
            "Type [[a]] at the site.",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_wikitext(source, text):
    assert wikitext_text(source) == text_and_links(source)[0] == text


def test_links_keep_their_places_and_targets():
    text, links = text_and_links(
        "{{a}}\nAda ({{b|[[C]]}}) rows [[boat]]s to [[Oslo, Norway|''Oslo'']]."
    )
    assert [(text[start:end], target) for start, end, target in links] == [
        ("boats", "boat"),
        ("Oslo", "Oslo, Norway"),
    ]


STORY = "The ferry left the harbour at dawn, and it came back with coal."
SITE = f"""<title>The Post | The ferry is back in service again</title><body class="has-sidebar">
<div id=cookieBar><p>We would like to store a few cookies in your browser.</div>
<nav><a href=/>Home</a> <a href=/news>News</a> <a href=/sport>Sport</a></nav>
<div class="content-sidebar-wrap"><h1>The ferry is back in service again</h1>
<div class=story><p>{STORY}<p><a href=/map>A map</a><p>{STORY}<p>{STORY}<p>{STORY}</div>
<div class=plug><p>Our shop sells mugs and shirts in every size.</div>
<aside><p>Another story was read by many more people today.</aside></div>
<ol class=comments><li>{"I think that this ferry is a waste of money. " * 20}</ol>
<footer>The Post is printed on paper from managed forests.</footer>"""


def test_a_web_page_gives_its_main_content(load):
    (main,), _ = load("a.html", SITE)
    assert main.title == "The ferry is back in service again"
    assert main.text.split("\n\n") == [main.title, STORY, "A map", STORY, STORY, STORY]
    (whole,), _ = load("a.html", SITE, whole_page=True)
    assert all(word in whole.text for word in ("cookies", "Sport", "mugs", "waste", "forests"))


@pytest.mark.parametrize(
    "html",
    [
        "<p>Ada rows.",
        f"<div class=cover><p>{STORY}</div><div class=items>{f'<p>{STORY}' * 20}</div>",
        f"<p>{STORY}<div id=share-capital><h2>Share capital</h2><p>{STORY}</div>",
        f"<p>{STORY}<section id=cookies><p>{STORY}</section><aside class=note>{STORY}</aside>",
        f"<div class=comment><p>{STORY}</div>" * 3,
        f"<div class=ad-layout><p>{STORY}</div>",
        f"<p>{STORY * 5}<div class='text social-embeds'><p>{STORY * 20}</div>",
    ],
    ids=["short", "filing", "heading", "manual", "forum", "wrapper", "body"],
)
def test_documents_that_are_no_news_site_stay_whole(html):
    assert webpages.main_page(html) == webpages.whole_page(html)


@pytest.mark.parametrize(
    "content",
    [
        "<meta charset=windows-1252><p>Zoë’s".encode("cp1252"),
        '<?xml version="1.0" encoding="gbk"?><p>Zo&euml;’s'.encode("gbk"),
        "<p>Zoë’s".encode("utf-16"),
        "<p>Zoë’s".encode(),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(load, content):
    assert load("a.html", content)[0][0].text == "Zoë’s"


def test_main_content_of_saved_pages(data):
    def runs(text):
        words = re.findall(r"\w+", text.lower())
        return set(zip(words, words[1:], words[2:], words[3:], strict=False))

    scores = []
    with gzip.open(data / "web_pages/pages.jsonl.gz") as file:
        for page in map(json.loads, file):
            ours = runs(webpages.main_page(page["html"]).text)
            article = runs(unescape(re.sub("<[^>]+>", " ", page["article"])))
            scores.append((len(ours & article) / len(ours), len(ours & article) / len(article)))
    precision, recall = map(mean, zip(*scores, strict=True))
    assert precision > 0.95
    assert recall > 0.96
