"""The weights of the facts' confidence and of the linker, which a model folder holds."""

import json
from collections.abc import Sequence
from pathlib import Path

from ielm_fast._core import FACT_EVIDENCE
from ielm_fast.errors import ModelError
from ielm_fast.model.folder import SHIPPED

FILE, FORMAT = "facts.json", 1


def _weights(model: Path, part: str, names: list[str] | None = None) -> dict[str, float]:
    """A folder that `ielm kb train` has not seen gets the shipped model's."""
    path = model / FILE if (model / FILE).is_file() else SHIPPED / FILE
    try:
        stored = json.loads(path.read_bytes())
        if (found := stored["format"]) == FORMAT:
            return {name: float(stored[part][name]) for name in names or stored[part]}
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ModelError(f"{path} is damaged: {error!r}") from error
    raise ModelError(f"{path} has format {found}, and this version reads {FORMAT}")


def fact_weights(model: Path) -> list[float]:
    return list(_weights(model, "confidence", FACT_EVIDENCE).values())


def relation_weights(model: Path, relations: Sequence[str]) -> list[float]:
    """What each of the learned step's relations adds to a fact's log-odds."""
    known = _weights(model, "relations")
    return [known.get(name, 0) for name in relations]


def linker_weights(model: Path = SHIPPED) -> dict[str, float]:
    return _weights(model, "linker", list(_weights(SHIPPED, "linker")))
