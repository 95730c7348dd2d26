"""Builds a store with as many (name, entity) entries as the second argument says."""

import sys
from pathlib import Path

from ielm_fast.kb.staging import building
from ielm_fast.kb.store import ANCHOR


def name(number):
    return f"Name {number * 2654435761 % 2**32:x} of something"


if __name__ == "__main__":
    entries = int(sys.argv[2])
    with building(Path(sys.argv[1])) as staging:
        for entry in range(entries):  # four entries to three names, and about four to an entity
            staging.add_name(
                f"Q{entry * 7 % (entries // 4)}", name(entry * 3 // 4), entry % 9, ANCHOR
            )
