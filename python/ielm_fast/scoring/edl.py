"""Entity discovery and linking, by neleval's measures."""

import re
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.scoring import clusters
from ielm_fast.scoring.overlap import measures
from ielm_fast.scoring.tuples import tabbed_rows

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


def read_run(path: Path) -> list[Annotation]:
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


Key = Callable[[Annotation], Hashable]
_KEYS: dict[str, Key] = {
    "span": lambda a: a[:3],
    "typed": lambda a: (a[:3], a.kind),
    "linked": lambda a: (a[:3], a.link),
    "both": lambda a: (a[:3], a.kind, a.link),
    "entity": lambda a: (a.document, a.link),
}
# Each measure's key, and whether it counts only linked mentions (True) or only NIL ones (False).
_MATCHES = {
    "strong_mention_match": ("span", None),
    "strong_typed_mention_match": ("typed", None),
    "strong_linked_mention_match": ("span", True),
    "strong_all_match": ("linked", None),
    "strong_typed_all_match": ("both", None),
    "strong_link_match": ("linked", True),
    "strong_typed_link_match": ("both", True),
    "strong_nil_match": ("span", False),
    "strong_typed_nil_match": ("typed", False),
    "entity_match": ("entity", True),
}
_CLUSTERINGS = {
    "mention_ceaf": (clusters.mention_ceaf, "span"),
    "mention_ceaf_plus": (clusters.mention_ceaf, "linked"),
    "typed_mention_ceaf": (clusters.mention_ceaf, "typed"),
    "typed_mention_ceaf_plus": (clusters.mention_ceaf, "both"),
    "entity_ceaf": (clusters.entity_ceaf, "span"),
    "b_cubed": (clusters.b_cubed, "span"),
    "b_cubed_plus": (clusters.b_cubed, "linked"),
    "muc": (clusters.muc, "span"),
    "pairwise": (clusters.pairwise, "span"),
}


def score(gold: Sequence[Annotation], system: Sequence[Annotation]) -> dict[str, dict[str, float]]:
    both, results = (gold, system), {}
    for name, (key, linked) in _MATCHES.items():
        wanted, given = (
            {_KEYS[key](a) for a in one if linked in (None, a.link is not None)} for one in both
        )
        results[name] = measures(len(wanted & given), len(given), len(wanted & given), len(wanted))
    for name, (measure, key) in _CLUSTERINGS.items():
        results[name] = measure(*({_KEYS[key](a): a.entity for a in one} for one in both))
    results["mention_ceaf;docid=<micro>"] = clusters.mention_ceaf(
        *({a[:3]: (a.document, a.entity) for a in one} for one in both)
    )
    firsts = (
        {(a.document, a.entity): a for a in sorted(one, reverse=True)}.values() for one in both
    )
    results["mention_ceaf:is_first:span"] = clusters.mention_ceaf(
        *({a[:3]: a.entity for a in one} for one in firsts)
    )
    return results
