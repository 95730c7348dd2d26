"""Facts against plain extraction, and a dictionary of the paper's size."""

import random
from collections import deque

import generate_dictionary
from ielm_fast import Extractor
from ielm_fast.kb import FactExtractor, KnowledgeBase
from ielm_fast.kb.build import build
from processes import python, seconds

ENTRIES = 26_000_000


def test_facts(timed, state, data, articles, tmp_path):
    built = seconds(
        lambda: build([data / "mediawiki_xml/enwiki-pages-articles-shortened.xml.bz2"], tmp_path)
    )
    state("kb build from 6 MB of a Wikipedia dump", f"{built:.1f} s")
    texts = articles[-488:]  # those about people, places and events, which are dense with names
    plain, facts = Extractor(), FactExtractor("tac2013", tmp_path)
    slow = min(seconds(lambda: deque(plain.pipe(texts), 0)) for _ in range(2))
    _, taken = timed(lambda: deque(facts.pipe(texts), 0), 3)
    state("facts with linking, against plain extraction", f"{slow / taken:.0%}")


def test_dictionary(timed, state, tmp_path):
    peak, taken = timed(lambda: python(generate_dictionary.__file__, tmp_path, str(ENTRIES)))
    opening, kb = seconds(lambda: KnowledgeBase(tmp_path)), KnowledgeBase(tmp_path)
    names = [
        generate_dictionary.name(n)
        for n in random.Random(0).sample(range(ENTRIES * 3 // 4), 200_000)
    ]
    found = []
    looking = seconds(lambda: found.extend(bool(kb.candidates(name)) for name in names))
    assert all(found)
    state(
        f"a dictionary of {kb.meta['names']:,} entries",
        f"builds in {taken:.0f} s and {peak:.0f} MB, opens in {1000 * opening:.1f} ms, "
        f"{len(names) / looking:.0f} look-ups/s",
    )
    (tmp_path / "kb.sqlite").unlink()
