"""The steps of the tasks that run over a whole collection. Both resume like any corpus run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ielm_fast.config import Settings
from ielm_fast.corpus import runner
from ielm_fast.corpus.feed import Progress
from ielm_fast.corpus.summary import Summary
from ielm_fast.io.readers.reader import read
from ielm_fast.io.readers.records import ReadOptions
from ielm_fast.kb.facts import FactStage
from ielm_fast.kb.schema import Schema
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.tac import results
from ielm_fast.tac.annotations import read_annotations
from ielm_fast.tac.edl import EdlStage
from ielm_fast.tac.index import RUN, build_index

_PRUNING = runner.RunOptions(prune=True)  # a run file speaks for just the collection that is given


def index(
    inputs: Sequence[str], out: Path, year: int, settings: Settings, kb: str | None = None,
    edl_run: Path | None = None, reading: ReadOptions = ReadOptions(),  # noqa: B008 (immutable)
    progress: Progress = lambda *_: None,
) -> Summary:  # fmt: skip
    """The paper preset fills slots as in the paper, by the mapping alone."""
    mentions = read_annotations(edl_run) if edl_run else []
    meta: dict[str, object] = {"year": year, "kb": kb and KnowledgeBase(kb).revision}
    settings = replace(settings, resolve_pronouns=True)
    stage = FactStage(settings, Schema.load(f"tac{year}"), kb, learned=settings.preset == "default")
    summary = runner.run(inputs, out / RUN, stage, reading, _PRUNING, progress)
    build_index(out, read(*inputs, set_aside=lambda _: None, **vars(reading)), mentions, meta)
    return summary


def discover(
    inputs: Sequence[str], work: Path, output: Path, run_id: str, stage: EdlStage,
    reading: ReadOptions = ReadOptions(),  # noqa: B008 (immutable)
    progress: Progress = lambda *_: None,
) -> Summary:  # fmt: skip
    summary = runner.run(inputs, work, stage, reading, _PRUNING, progress)
    results.write_edl(work, output, run_id)
    return summary
