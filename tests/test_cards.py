from ielm_fast import Document

MARKUP = "Eve wrote </script><img src=x onerror=document.title=1>."


def test_a_notebook_shows_highlights_as_text(extractor):
    html = extractor(f"Ada owns boats. {MARKUP}")._repr_html_()
    assert '<mark class="ielm-relation" title="relation">owns</mark>' in html
    assert "<img" not in html


def test_a_card_names_its_source_and_its_caveats(extractor):
    [triple] = extractor(Document("Ada does not own boats.", "note\u202e7", "notes.jsonl"))
    html = triple._repr_html_()
    assert "<bdi>notes.jsonl</bdi> · <bdi>note7</bdi>" in html
    assert '<b class="ielm-caveat">negated</b>' in html


def test_a_long_list_says_how_many_it_leaves_out(extractor):
    html = extractor("Ada owns boats. " * 203)._repr_html_()
    assert (html.count('class="ielm-card"'), "and 3 more" in html) == (200, True)
    assert "No triples" in extractor("")._repr_html_()
