"""Scorers. They need no model, and each loads when it is used."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ielm_fast.errors import SettingsError


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Scoring makes millions of tuples and no cycles; walking them again and again is slow."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@_collector_paused()
def score_files(
    name: str,
    gold: str | os.PathLike[str],
    predictions: str | os.PathLike[str],
    threshold: float = 0.0,
    ignore_offsets: bool = False,
) -> dict[str, Any]:
    """What `ielm score NAME --json` prints."""
    key, run = Path(gold), Path(predictions)
    if name in ("link", "slots-2009"):
        from ielm_fast.scoring import tac2009

        if name == "link":
            return tac2009.link_accuracy(tac2009.read_links(key), tac2009.read_links(run))
        return tac2009.slot_scores(tac2009.read_key(key), tac2009.read_responses(run))
    if name == "slots-2013":
        from ielm_fast.scoring import slots

        return slots.score(slots.read_key(key), slots.read_run(run), 0 if ignore_offsets else 3)
    if name == "edl":
        from ielm_fast.scoring import edl
        from ielm_fast.tac.annotations import read_annotations

        return edl.score(read_annotations(key), read_annotations(run))
    from ielm_fast.io.extractions import read_predictions
    from ielm_fast.scoring import report

    if name not in report.SCORERS:
        raise SettingsError(f"there is no scorer named {name!r}")
    wanted = report.SCORERS[name].read_gold(key)
    return report.score(name, wanted, read_predictions(run), threshold).scores
