"""Entity discovery and linking, by neleval's measures."""

from collections.abc import Callable, Hashable, Sequence

from ielm_fast.scoring import clusters
from ielm_fast.scoring.overlap import measures
from ielm_fast.tac.annotations import Annotation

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
