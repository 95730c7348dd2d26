"""A dictionary of the paper's size."""

import random

import generate_dictionary
from ielm_fast.kb import KnowledgeBase
from processes import python, seconds

ENTRIES = 26_000_000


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
