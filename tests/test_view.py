"""The page, in a real browser."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import duckdb
import pytest

from ielm_fast.errors import InputError
from ielm_fast.io.writers import html

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")

OFFLINE = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
MARKUP = "</script><img src=x onerror=document.title=1> $style <!--"
CLAIMS = [
    ("Avalor", "attacked", "Brenmark", {"confidence": 0.9}),
    ("Avalor", "attacked", "Brenmark", {"confidence": 0.8, "doc_id": "again"}),
    ("Brenmark", "did not attack", "Avalor", {"negated": True, "page": 4}),
    ("Avalor", "may invade", "Brenmark", {"modality": "possible", "attribution": "Zoë O’Dea"}),
    ("Zoë O’Dea", "visited", "Japan", {"confidence": 0.3}),
    ("Japan's navy", "bought", "Łódź Yards", {}),
    ("Japanese cooks", "like", "rice", {"doc_id": "japan"}),
    ("Eve", "wrote", MARKUP, {"doc_id": MARKUP}),
    ("😀 Mal\u202elory", "owns", "boats", {}),
]


def write(path, claims):
    """A page for (subject, relation, object, other columns). What has a capital is a name."""
    names = sorted({name for claim in claims for name in claim[0:3:2]})
    nodes = [
        {"id": f"n{number}", "label": name, "type": "ORG", "aliases": [], "kb_id": None}
        | {"kind": "concept" if name.islower() else "name", "mentions": 1, "documents": 1}
        | ({"aliases": ["Nippon"]} if name == "Japan" else {})
        for number, name in enumerate(names)
    ]
    ids, edges = {node["label"]: node["id"] for node in nodes}, []
    for number, (subject, relation, object, more) in enumerate(claims):
        middle, end = 100 + len(subject), 101 + len(subject) + len(relation)
        edges.append(
            {"subject": ids[subject], "relation": relation, "object": ids[object]}
            | {"negated": False, "modality": "asserted", "attribution": None, "time": None}
            | {"qualifiers": [{"text": "lately", "role": "time"}], "confidence": 0.6}
            | {"source": "news.jsonl", "doc_id": "first", "title": None, "page": None}
            | {"sentence": f"{subject} {relation} {object} lately, by boat.", "sentence_start": 100}
            | {"sentence_index": number, "subject_spans": [[100, middle]]}
            | {"relation_spans": [[middle + 1, end]]}
            | {"object_spans": [[end + 1, end + 1 + len(object)]]}
            | more
        )
    database = duckdb.connect()
    for name, rows in {"nodes": nodes, "edges": edges, "sentences": edges}.items():
        (file := path.with_suffix(".json")).write_text(json.dumps(rows))
        database.read_json(str(file)).create(name)
    html.html(database, path.parent, path)
    return path


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return write(tmp_path_factory.mktemp("page") / "small.html", CLAIMS)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a page, which may then raise no error and ask for nothing but itself."""
    pages, problems = [], []

    def visit(path, **device):
        pages.append(page := browser.new_page(offline=True, **device))
        address = Path(path).resolve().as_uri()
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda request: request.url == address or problems.append(request))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def settled(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def texts(page, selector):
    return settled(page).locator(selector).all_text_contents()


def cards(page):
    return texts(page, ".ielm-card > div:first-child")


def overlapping(page):
    boxes = page.locator(".node rect").evaluate_all(
        "all => all.map(box => box.getBoundingClientRect().toJSON())"
    )
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if max(a["left"], b["left"]) < min(a["right"], b["right"])
        and max(a["top"], b["top"]) < min(a["bottom"], b["bottom"])
    ]


def test_search_finds_whole_words_and_no_ids(visit, small):
    page = visit(small)

    def found(query):
        page.fill("#search", query)
        return sorted(texts(page, ".ielm-card > div:first-child .ielm-subject"))

    assert found("japan") == ["Japan's navy", "Zoë O’Dea"]
    assert found("japane") == ["Japanese cooks"]  # as it is being typed
    assert found("zoe o'dea visited") == found("NIPPON") == ["Zoë O’Dea"]
    assert found("lodz") == ["Japan's navy"]
    assert found("again") == found("n1") == found("?") == []
    assert found("rice by") == ["Japanese cooks"]
    assert texts(page, ".aside") == ["1 fact with these words only in the sentence"]
    page.go_back()
    assert (len(cards(page)), page.input_value("#search")) == (len(CLAIMS) - 1, "")


def test_an_entity_shows_its_facts_with_their_stance_and_sources(visit, small):
    page = visit(small)
    assert texts(page, "#drawn") == ["Drawn: 12 of 12 entities, 9 of 9 facts"]
    assert (
        len(set(page.locator(".shaft").evaluate_all("a => a.map(p => p.getAttribute('d'))"))) == 8
    )
    page.press("#to-graph", "Enter")
    page.locator(".node:focus", has_text="Avalor").press("Enter")
    assert sorted(cards(page)) == [
        "Avalor attacked Brenmark lately",
        "Avalor may invade Brenmark lately possible according to Zoë O’Dea",
        "Brenmark did not attack Avalor lately negated",
    ]
    assert texts(page, ".node:focus text") == ["Avalor"]
    assert texts(page, "#drawn") == ["Drawn: 2 of 2 entities, 4 of 4 facts (9 in all)"]
    labels = {text: page.get_by_text(text, exact=True) for text in texts(page, ".label")}
    assert sorted(labels) == ["attacked", "did not attack [negated]", "may invade [possible]"]
    assert len({round(label.first.bounding_box()["y"] / 12) for label in labels.values()}) == 3
    notes = [note.replace("\xa0", " ") for note in texts(page, "#cards small")]
    assert "0.60 · news.jsonl · first · page 4 · sentence 2" in notes
    page.get_by_text("1 more source").click()
    page.locator("details a").click()
    assert (texts(page, "h1"), len(cards(page))) == (["news.jsonl"], 1)


def test_an_arrow_shows_the_facts_between_its_ends(visit, small):
    page = visit(small)
    page.locator(".label", has_text="visited").click()
    assert (cards(page), len(texts(page, ".chosen"))) == (["Zoë O’Dea visited Japan lately"], 1)
    page.go_back()
    assert texts(page, "h1") == ["Overview"]


def test_the_filters_act_on_the_cards_and_the_drawing(visit, small):
    page = visit(small)
    page.check("#plain")
    assert texts(page, ".ielm-caveat, .edge.negated, .edge.hedged") == []
    page.fill("#least", "0.85")
    assert cards(page) == ["Avalor attacked Brenmark lately"]
    assert texts(page, ".node text") == ["Avalor", "Brenmark"]
    assert texts(page, "#count") == ["1 fact, and 8 filtered out"]


def test_text_stays_text(visit, small):
    page = visit(small)
    assert f"Eve wrote {MARKUP} lately" in cards(page)
    assert (page.locator("img").count(), page.title()) == (0, "Overview – Knowledge graph")
    page.fill("#search", "mallory")
    assert texts(page, ".ielm-card p mark") == ["😀 Mallory", "owns", "boats"]
    assert "\u202e" not in page.inner_text("body")
    page.goto(f"{page.url.partition('#')[0]}#entity=none&pair=a,b&document=constructor")
    assert texts(page, "h1") == ["Overview"]


def test_on_a_phone(visit, small):
    page = visit(small, **PHONE)
    assert overlapping(page) == []
    assert page.locator(".node text").first.bounding_box()["height"] >= 12
    page.locator(".node", has_text="Brenmark").tap()
    page.locator("#tabs [value=facts]").tap()
    assert page.get_by_text("according to Zoë O’Dea", exact=True).is_visible()
    assert page.evaluate("[document.body.scrollWidth, facts.scrollWidth]") == [375, 375]


def test_twenty_thousand_facts(visit, tmp_path):
    claims = [
        (f"Firm {int(400 * (n * 0.618 % 1) ** 3)}", f"deal {n % 9}", f"Partner {n % 7001}", {})
        for n in range(20_000)
    ]
    page = visit(write(tmp_path / "large.html", claims))
    drawn = texts(page, ".node text")
    assert texts(page, "#drawn")[0].startswith(f"Drawn: {len(drawn)} of 7,285 entities")
    assert texts(page, "#drawn")[0].endswith("of 20,000 facts")
    assert set(texts(page, "#entity-list bdi")[:15]) <= set(drawn)
    assert overlapping(page) == []
    before = page.locator(".node").first.bounding_box()
    page.click("#zoom-in")
    assert page.locator(".node").first.bounding_box()["x"] != before["x"]
    page.click("#further")
    assert len(texts(page, ".node")) > len(drawn)

    page.click("#more-facts")
    page.locator(".ielm-card .ielm-subject a").nth(60).click()
    assert settled(page).evaluate("facts.scrollTop") == 0
    page.go_back()
    assert settled(page).locator(".ielm-card").nth(60).bounding_box()["y"] < 720
    page.fill("#search", "firm")
    assert settled(page).evaluate("facts.scrollTop") == 0


def test_too_many_facts_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "MOST_FACTS", 8)
    with pytest.raises(InputError, match="8 facts at most, and there are 9"):
        write(tmp_path / "a.html", CLAIMS)


def test_a_page_from_each_command(visit, ielm):
    rows = [
        {"id": "a", "title": "Lives", "text": "Ilse Varnek was born in Oslo."},
        {"id": "b", "text": "Rain fell. Ilse Varnek was born in Oslo."},
    ]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("empty.txt").write_text("")
    ielm("extract", "empty.txt", "-o", "empty.html")
    assert texts(visit("empty.html"), ".aside") == ["No facts match."]
    ielm("extract", "a.jsonl", "-o", "triples.html")
    ielm("corpus", "run", "a.jsonl", "--out", "run", "--workers", 1)
    ielm("corpus", "export", "run", "-o", "merged.html", "--merge")
    for name in ("triples.html", "merged.html"):
        page = visit(name)
        assert cards(page) == ["Ilse Varnek was born in Oslo"]
        page.get_by_text("1 more source").click()
        page.wait_for_selector("details p")
        assert sorted(texts(page, "#cards small a")) == ["Lives", "a.jsonl"]
        assert texts(page, "#cards p") == [rows[0]["text"]] * 2
    ielm("kb", "facts", "a.jsonl", "--schema", "wikidata", "-o", "facts.html")
    assert texts(visit("facts.html"), "#cards [title=P19]") == ["place of birth"]
