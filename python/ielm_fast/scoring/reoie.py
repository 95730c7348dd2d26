"""Re-OIE2016's lexical match (Zhan and Zhao, 2020), with the official scorer's quirks."""

from collections import Counter
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.io.extractions import Extraction
from ielm_fast.io.textfiles import json_file
from ielm_fast.scoring.curve import Gain, Tally
from ielm_fast.scoring.tuples import BySentence

_ARGUMENTS = ("arg0", "arg1", "arg2", "arg3", "temp", "loc")


def read_gold(path: Path) -> list[Extraction]:
    stored = json_file(path)
    try:
        return [
            Extraction(
                sentence,
                "[is]" if item["pred"] == "<be>" else item["pred"].removeprefix("<be> "),
                tuple(item[name] for name in _ARGUMENTS if item[name]),
            )
            for sentence, items in stored.items()
            for item in items
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not Re-OIE2016's JSON, in which each sentence has a list of objects with "
            f"the texts pred, {', '.join(_ARGUMENTS)}"
        ) from error


def tallies(gold: BySentence, predicted: BySentence) -> dict[str, Tally]:
    return {"official": Tally(_sentence(own, predicted.get(key, [])) for key, own in gold.items())}


def _sentence(gold: list[Extraction], predictions: list[Extraction]) -> tuple[list[Gain], int]:
    unused = [(p.confidence, _bag(p)) for p in predictions if p.arguments]
    if not unused:  # the official scorer then counts the n tuples n times over
        return [], len(gold) ** 2
    gains = []
    for wanted in map(_bag, gold):
        for index, (confidence, given) in enumerate(unused):
            if sum(n * given[word] for word, n in wanted.items()) > wanted.total() / 2:
                gains.append(Gain(confidence, 1, 1.0, 1.0))
                del unused[index]
                break
    return gains + [Gain(confidence, 1, 0.0, 0.0) for confidence, _ in unused], len(gold)


def _bag(extraction: Extraction) -> Counter[str]:
    return Counter(" ".join((extraction.relation, *extraction.arguments)).split(" "))
