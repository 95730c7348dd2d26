"""The mentions of a run of entity discovery and linking, read from its file."""

import re
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import tabbed_rows

PLACE = re.compile(r"(\S+?): ?(\d{1,18}) ?[-–] ?(\d{1,18})")


class Annotation(NamedTuple):
    document: str
    start: int
    end: int  # inclusive
    entity: str
    kind: str  # such as PER/NAM

    @property
    def link(self) -> str | None:
        return None if self.entity.startswith("NIL") else self.entity


def read_annotations(path: Path) -> list[Annotation]:
    """Of several answers for a span, the most confident stands, and of those the first."""
    best: dict[str, tuple[float, Annotation]] = {}
    for number, columns in tabbed_rows(path):
        try:
            _, _, _, place, entity, kind, form, confidence, *_ = columns
            found, score = PLACE.fullmatch(place), float(confidence)
            if found is None:
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected the eight tabbed fields of an EDL run"
            ) from None
        if place not in best or score > best[place][0]:
            best[place] = (
                score,
                Annotation(found[1], int(found[2]), int(found[3]), entity, f"{kind}/{form}"),
            )
    return [annotation for _, annotation in best.values()]
