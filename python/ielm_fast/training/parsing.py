"""Parses training sentences into shards on disk, so that a stopped run loses little."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import torch
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ielm_fast.paper.pipelines import load_pipeline
from ielm_fast.runtime.files import replacing
from ielm_fast.training.loop import mixed_precision

SHARD_SENTENCES = 1000


def parse(sentences: Sequence[str], pipeline: str) -> list[Doc]:
    """Parses each sentence; the results keep the input's order."""
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    with mixed_precision():  # which changes 0.1% of the arcs
        docs = _pipeline(pipeline).pipe((sentences[index] for index in order), batch_size=40)
        parsed = dict(zip(order, docs, strict=True))
    return [parsed[index] for index in range(len(sentences))]


def parse_to_shards(
    sentences: Sequence[str], pipeline: str, folder: Path, workers: int
) -> Iterator[Path]:
    """Yields each shard's file in order, parsing only those that `folder` lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    starts = range(0, len(sentences), SHARD_SENTENCES)
    paths = [folder / f"{number:05d}.spacy" for number in range(len(starts))]
    shards = [sentences[start : start + SHARD_SENTENCES] for start in starts]
    if workers == 1 or sum(not path.exists() for path in paths) < 2:
        yield from map(_write_shard, shards, [pipeline] * len(paths), paths)
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, torch.set_num_threads, (1,)) as pool:
        yield from pool.map(_write_shard, shards, [pipeline] * len(paths), paths)


def read_shard(path: Path) -> list[Doc]:
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def _write_shard(sentences: Sequence[str], pipeline: str, path: Path) -> Path:
    if not path.exists():
        shard = DocBin(docs=parse(sentences, pipeline))
        with replacing(path) as file:
            file.write(shard.to_bytes())
    return path


@cache
def _pipeline(name: str) -> Language:
    return load_pipeline(name)
