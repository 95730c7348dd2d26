"""Re-OIE2016's lexical match (Zhan and Zhao, 2020), with the official scorer's quirks."""

import json
from collections import Counter
from pathlib import Path

from ielm_fast.errors import InputError
from ielm_fast.files import text_lines
from ielm_fast.scoring.curve import Curve, Gain
from ielm_fast.scoring.tuples import BySentence, Extraction

_ARGUMENTS = ("arg0", "arg1", "arg2", "arg3", "temp", "loc")


def read_gold(path: Path) -> list[Extraction]:
    text = "".join(text_lines(path))
    try:
        return [
            Extraction(
                sentence,
                "[is]" if item["pred"] == "<be>" else item["pred"].removeprefix("<be> "),
                tuple(item[name] for name in _ARGUMENTS if item[name]),
            )
            for sentence, items in json.loads(text).items()
            for item in items
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not Re-OIE2016's JSON: {error!r}") from error


def curve(gold: BySentence, predicted: BySentence) -> Curve:
    gains, total = [], 0
    for key, tuples in gold.items():
        unused = [(p.confidence, _bag(p)) for p in predicted.get(key, []) if p.arguments]
        # The official scorer counts the n tuples of a sentence with no prediction n times over.
        total += len(tuples) if unused else len(tuples) ** 2
        for wanted in map(_bag, tuples):
            for index, (confidence, given) in enumerate(unused):
                if sum(n * given[word] for word, n in wanted.items()) > wanted.total() / 2:
                    gains.append(Gain(confidence, 1, 1.0, 1.0))
                    del unused[index]
                    break
        gains += [Gain(confidence, 1, 0.0, 0.0) for confidence, _ in unused]
    return Curve.of(gains, total)


def _bag(extraction: Extraction) -> Counter[str]:
    return Counter(" ".join((extraction.relation, *extraction.arguments)).split(" "))
