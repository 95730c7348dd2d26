"""How long Chromium takes to open a page of real articles, and to search it."""

import shutil
from itertools import cycle

import pytest

import inputs
from ielm_fast import Document, Extractor, Graph, read

OFFLINE = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def articles(data, triples):
    """The dump's, again and again, until they have given so many triples."""
    extractor = Extractor()
    for number, article in enumerate(cycle(read(data / inputs.DUMP))):
        yield Document(article.text, str(number), title=article.title)
        if (triples := triples - len(extractor(article.text))) <= 0:
            return


@pytest.mark.parametrize("triples", [20_000, 100_000])
def test_page(triples, data, tmp_path, timed, state):
    from playwright.sync_api import sync_playwright

    Graph.from_texts(articles(data, triples)).write(path := tmp_path / "a.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        pages = []

        def opened():
            pages[-1].goto(path.as_uri())
            pages[-1].evaluate(PAINTED)

        _, seconds = timed(opened, rounds=3, setup=lambda: pages.append(browser.new_page()))
        page = pages[-1]
        facts, start = page.inner_text("#count"), page.evaluate("performance.now()")
        page.fill("#search", "Japan")
        searched = page.evaluate(f"{PAINTED}.then(() => performance.now())") - start
    state(
        f"a page of {facts} ({path.stat().st_size / 1e6:.0f} MB)",
        f"opens in {seconds:.2f} s; first search {searched / 1000:.2f} s",
    )
