"""The weights of the facts' confidence and of the linker, which a model folder holds."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ielm_fast._core import FACT_EVIDENCE
from ielm_fast.errors import ModelError
from ielm_fast.model.folder import SHIPPED

FILE, FORMAT = "facts.json", 1


@contextmanager
def _stored(model: Path) -> Iterator[Any]:
    """A folder that `ielm kb train` has not seen gets the shipped model's."""
    path = model / FILE if (model / FILE).is_file() else SHIPPED / FILE
    try:
        stored = json.loads(path.read_bytes())
        if (found := stored["format"]) == FORMAT:
            yield stored
            return
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path} is damaged: {error!r}") from error
    raise ModelError(f"{path} has format {found}, and this version reads {FORMAT}")


def fact_weights(model: Path, relations: Sequence[str]) -> tuple[list[float], list[list[float]]]:
    """The evidence's weights for a phrase, and for each of the learned step's relations.

    Relations that were learned from one data set share all their weights but the first.
    """

    def listed(weights: Any) -> list[float]:
        return [float(weights.get(name, 0)) for name in FACT_EVIDENCE]

    with _stored(model) as stored:
        learned = {
            name: group["weights"] | {"learned": group["weights"]["learned"] + own}
            for group in stored["learned"].values()
            for name, own in group["relations"].items()
        }
        unfitted = stored["learned"]["redocred"]["weights"]
        return listed(stored["phrase"]), [listed(learned.get(own, unfitted)) for own in relations]


def linker_weights(model: Path = SHIPPED) -> dict[str, float]:
    with _stored(SHIPPED) as stored:
        names = list(stored["linker"])
    with _stored(model) as stored:
        return {name: float(stored["linker"][name]) for name in names}
