import shutil
from pathlib import Path

import pytest

MARKUP = "Eve wrote </script><img src=x onerror=document.title=1>."


def test_a_notebook_shows_highlights_as_text(extractor):
    html = extractor(f"Ada owns boats. {MARKUP}")._repr_html_()
    assert '<mark class="ielm-relation" title="relation">owns</mark>' in html
    assert "<img" not in html


def test_the_page_in_a_browser(ielm, prose):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    Path("a.txt").write_text(f"{prose}\n{MARKUP}")
    ielm("extract", "a.txt", "-o", "a.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.goto(Path("a.html").resolve().as_uri())
        cards = page.locator(".ielm-card")
        total = cards.count()
        assert total == page.locator(".edge").count() > 8
        assert (page.title(), page.locator("img").count()) == ("Triples", 0)

        page.locator(".edge text", has_text="invented").dispatch_event("click")
        assert "Augustin Fresnel invented" in page.locator(".chosen p").inner_text()
        page.fill("#search", "fresnel")
        assert 0 < cards.count() < 3
        page.fill("#search", "")
        page.fill("#least", "0.7")
        assert 0 < cards.count() < total
        assert problems == []
