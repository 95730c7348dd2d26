"""From raw text to a model folder. Each step keeps its results, so a stopped run goes on."""

import gc
import hashlib
import heapq
import json
from collections.abc import Container, Iterable
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import torch

from ielm_fast.errors import InputError, SettingsError
from ielm_fast.model import folder
from ielm_fast.model.lexicon import Lexicon
from ielm_fast.model.network import Network
from ielm_fast.model.shape import Dimensions
from ielm_fast.paper.huggingface import torch_threads
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.files import write_json
from ielm_fast.runtime.progress import Progress, unseen
from ielm_fast.scoring import carb
from ielm_fast.scoring.tuples import BySentence, by_sentence, sentence_key
from ielm_fast.text.sentences import encodable, split_sentences
from ielm_fast.training import batches, examples, languages, parsing, pretrained, synthetic
from ielm_fast.training.calibration import calibrate
from ielm_fast.training.examples import Example
from ielm_fast.training.export import export
from ielm_fast.training.loop import Schedule, fit
from ielm_fast.training.recipe import Recipe
from ielm_fast.training.student import Student
from ielm_fast.training.teacher.candidates import Candidates
from ielm_fast.training.teacher.ranker import Ranker

_LEAST_SENTENCES = 100
_LEAST_GOLD = 30
_WORDS = range(3, 61)  # in a training sentence
_HEAD_WIDTH = 32


def train(
    texts: Iterable[str],
    gold_file: Path,
    out: Path,
    recipe: Recipe = Recipe(),  # noqa: B008 (immutable)
    threads: int | None = None,
    progress: Progress = unseen,
) -> None:
    gold = by_sentence(carb.read_gold(gold_file))
    if len(gold) < _LEAST_GOLD:
        raise InputError(
            f"{gold_file} has tuples for {len(gold)} sentences; the teacher needs {_LEAST_GOLD}"
        )
    sentences = draw(texts, gold, recipe.sentences)
    if len(sentences) < _LEAST_SENTENCES:
        raise InputError(
            f"the text has {len(sentences)} sentences to learn from; it needs {_LEAST_SENTENCES}"
        )
    work, threads = out / "work", thread_count(threads)
    _claim(
        work, {**asdict(recipe), "text": _digest("\n".join(sentences)), "gold": _digest(repr(gold))}
    )
    with torch_threads(threads):
        shards = _parse(sentences, recipe, work, threads, progress)
        labelled = _label(shards, gold, recipe.pipeline, progress)
        torch.manual_seed(0)
        network, lexicon = _start(recipe, labelled, shards)
        gc.freeze()  # the collector would walk all the examples again and again
        schedule = Schedule(recipe.steps, rate=recipe.rate)
        steps = fit(
            Student(network),
            partial(batches.stream, labelled, lexicon),
            lexicon,
            schedule,
            work / "student.safetensors",
        )
        for _ in progress(steps, recipe.steps, "training"):
            pass
        gc.unfreeze()
        export(network, islice(batches.stream(labelled, lexicon, 0, 1024), 16), lexicon, out)
    calibrate(out, gold)


def draw(texts: Iterable[str], held_out: Container[str], count: int) -> list[str]:
    """An even sample of the distinct sentences, shuffled, in bounded memory."""
    found = (
        " ".join(encodable(text[a:b]).split()) for text in texts for a, b in split_sentences(text)
    )
    fit_ones = (s for s in found if s.count(" ") + 1 in _WORDS and sentence_key(s) not in held_out)
    chosen: list[str] = []
    while more := list(islice(fit_ones, 2 * count)):
        chosen = heapq.nsmallest(count, {*chosen, *more}, key=_digest)
    return chosen


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _claim(work: Path, plan: dict[str, Any]) -> None:
    path = work / "plan.json"
    if path.exists():
        before = json.loads(path.read_bytes())
        if changed := [name for name in plan if before.get(name) != plan[name]]:
            raise SettingsError(
                f"{work} was begun with another {changed[0]}: use the same, or a new folder"
            )
    elif (work.parent / folder.WEIGHTS).exists():
        raise SettingsError(f"{work.parent} already holds a model: give a new folder")
    work.mkdir(parents=True, exist_ok=True)
    write_json(path, plan)


def _parse(
    sentences: list[str], recipe: Recipe, work: Path, workers: int, progress: Progress
) -> list[Path]:
    def shards(texts: list[str], name: str) -> list[Path]:
        done = parsing.parse_to_shards(texts, recipe.pipeline, work / name, workers)
        return list(progress(done, -(-len(texts) // parsing.SHARD_SENTENCES), f"parsing {name}"))

    real = shards(sentences, "text")
    docs = chain.from_iterable(map(parsing.read_shard, real[:20]))
    return real + shards(synthetic.invent(docs, recipe.invented), "inventions")


def _label(
    shards: list[Path], gold: BySentence, pipeline: str, progress: Progress
) -> list[Example]:
    if missing := [path for path in shards if not path.with_suffix(".npz").exists()]:
        docs = parsing.parse(
            [" ".join(tuples[0].sentence.split()) for tuples in gold.values()], pipeline
        )
        ranker = Ranker([Candidates(doc, pretokenized=True) for doc in docs], list(gold.values()))
        for path in progress(missing, len(missing), "labelling"):
            found = ranker.label([Candidates(doc) for doc in parsing.read_shard(path)])
            examples.save(found, path.with_suffix(".npz"))
    return [example for path in shards for example in examples.load(path.with_suffix(".npz"))]


def _start(recipe: Recipe, labelled: list[Example], shards: list[Path]) -> tuple[Network, Lexicon]:
    if recipe.start:
        path = folder.SHIPPED if recipe.start == "default" else Path(recipe.start)
        return pretrained.resumed(path), folder.read_lexicon(path)
    pieces = pretrained.vocabulary(recipe.encoder)
    sample = next(batches.stream(labelled, Lexicon(pieces, {}), 0, 4096)).pieces
    size = Dimensions(recipe.layers, recipe.width, recipe.width // _HEAD_WIDTH, recipe.feed_forward)
    stop_words = languages.stop_words(word for example in labelled for word in example.text)
    names = synthetic.fixed_names(chain.from_iterable(map(parsing.read_shard, shards)))
    return pretrained.shrink(recipe.encoder, size, sample), Lexicon(pieces, stop_words, names)
