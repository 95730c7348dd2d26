"""The measures of TAC KBP 2009: linking accuracy, SF-value and SF-linkage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ielm_fast.errors import InputError
from ielm_fast.io.textfiles import spaced_rows, tabbed_rows
from ielm_fast.tac.slots import SINGLE_VALUED


class Response(NamedTuple):
    query: str
    slot: str
    document: str | None = None  # None for NIL
    link: str = "NIL"
    value: str = ""


class Judged(NamedTuple):
    response: Response
    judgment: str  # C for correct; X, R and W all earn nothing
    equivalence: str


def read_links(path: Path) -> dict[str, str]:
    links: dict[str, str] = {}
    for number, columns in spaced_rows(path, 3):
        if len(columns) < 2 or columns[0] in links:
            raise InputError(
                f"{path}, line {number}: expected a query not seen before, and a node or NIL"
            )
        links[columns[0]] = columns[1]
    return links


def link_accuracy(gold: Mapping[str, str], run: Mapping[str, str]) -> dict[str, float]:
    """Macro averages over the gold's entities, where each id that starts with NIL is one."""
    if not gold.keys() & run.keys():
        raise InputError("the run and the gold have no query in common")
    right = defaultdict(list)
    for query, node in gold.items():
        answer = run.get(query, "")
        right[node].append(answer == node or answer[:3] == node[:3] == "NIL")
    return {
        "micro": sum(map(sum, right.values())) / len(gold),
        "macro": fmean(map(fmean, right.values())),
    }


def read_responses(path: Path) -> list[Response]:
    responses = []
    for number, columns in spaced_rows(path, 6):
        if len(columns) != (4 if columns[3:4] == ["NIL"] else 6):
            raise InputError(
                f"{path}, line {number}: expected six columns, or four that end in NIL"
            )
        responses.append(Response(*columns[:2], *(columns[3:] if len(columns) == 6 else ())))
    return responses


def read_key(path: Path) -> list[Judged]:
    """Tabbed: query, slot, document, node or NIL, value, judgment, equivalence class."""
    key = []
    for number, columns in tabbed_rows(path):
        if len(columns) != 7 or columns[5] not in ("C", "X", "R", "W"):
            raise InputError(
                f"{path}, line {number}: expected query, slot, document, node, value, a "
                "judgment (C, X, R or W) and a class"
            )
        key.append(Judged(Response(*columns[:5]), columns[5], columns[6]))
    if not key:
        raise InputError(f"{path} has no assessed answer")
    return key


def slot_scores(key: Sequence[Judged], run: Sequence[Response]) -> dict[str, float]:
    """Over the slots in the run or the key. NIL is right for a slot with no correct value."""
    correct = {(*j.response[:3], j.response.value): j for j in key if j.judgment == "C"}
    wanted = defaultdict(set)
    for judged in correct.values():
        wanted[judged.response[:2]].add(judged.equivalence)
    given: dict[tuple[str, str], list[Response]] = {slot: [] for slot in wanted}
    for response in run:
        given.setdefault(response[:2], []).extend([response] if response.document else [])
    singles, lists, links = list[float](), list[float](), list[float]()
    for slot, responses in given.items():
        single = slot[1] in SINGLE_VALUED[2009]
        found: dict[str, tuple[str, str]] = {}
        for response in responses[: 1 if single else None]:
            if hit := correct.get((*response[:3], response.value)):
                found.setdefault(hit.equivalence, (response.link, hit.response.link))
        links += [ours == theirs for ours, theirs in found.values() if ours != "NIL"]
        if slot not in wanted or not found:
            value = float(slot not in wanted and not responses)
        elif single:
            value = 1.0
        else:
            precision, recall = len(found) / len(responses), len(found) / len(wanted[slot])
            value = 5 * precision * recall / (4 * recall + precision)
        (singles if single else lists).append(value)
    one, many, linked = (fmean(values) if values else 0.0 for values in (singles, lists, links))
    value = (one + many) / 2
    return {
        "single": one,
        "list": many,
        "sf_value": value,
        "link_precision": linked,
        "sf_linkage": value * linked,
    }
