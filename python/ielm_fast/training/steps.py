"""From raw text to a model folder. Each step keeps its results, so a stopped run goes on."""

import gc
import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from ielm_fast.entities.coreference import RANKER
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
from ielm_fast.scoring.tuples import BySentence, by_sentence
from ielm_fast.training import batches, coreference, facts, languages, parsing, pretrained
from ielm_fast.training.calibration import calibrate
from ielm_fast.training.drawing import digest, draw
from ielm_fast.training.examples import Example
from ielm_fast.training.export import export
from ielm_fast.training.gold import PublicData, public_data
from ielm_fast.training.labelling import label
from ielm_fast.training.loop import Schedule, fit
from ielm_fast.training.recipe import Recipe
from ielm_fast.training.student import Student
from ielm_fast.training.teacher.rating import Rater
from ielm_fast.training.teacher.reading import Reading
from ielm_fast.training.teacher.repairs import repaired

_LEAST_SENTENCES = 100
_LEAST_GOLD = 30
_HELD_OUT = 1000  # sentences, for fitting confidences
_WRITTEN = Path(__file__).with_name("hard_sentences.txt")  # model-written
_HEAD_WIDTH = 32


def train(
    texts: Iterable[str],
    gold_file: Path,
    out: Path,
    recipe: Recipe = Recipe(),  # noqa: B008 (immutable)
    data: Path | None = None,
    threads: int | None = None,
    progress: Progress = unseen,
) -> None:
    """`data` is the folder of the public data sets, without which only the teacher teaches."""
    gold = by_sentence(carb.read_gold(gold_file))
    if len(gold) < _LEAST_GOLD:
        raise InputError(
            f"{gold_file} has tuples for {len(gold)} sentences; the teacher needs {_LEAST_GOLD}"
        )
    public = public_data(data, recipe.sentences) if data else PublicData()
    sentences = draw(texts, gold, recipe.sentences, recipe.rare)
    if len(sentences) < _LEAST_SENTENCES:
        raise InputError(
            f"the text has {len(sentences)} sentences to learn from; it needs {_LEAST_SENTENCES}"
        )
    work, threads = out / "work", thread_count(threads)
    inputs = {"text": "\n".join(sentences), "gold": repr(gold), "data": repr(public.relations)}
    _claim(work, asdict(recipe) | {name: digest(text) for name, text in inputs.items()})
    with torch_threads(threads):
        read = partial(_read, recipe.pipeline, work, threads, progress)
        text, rater = read("text", sentences), _rater(gold, recipe.pipeline)
        spare = min(_HELD_OUT, len(text) // 10)
        sets = label(
            text[spare:],
            read("written", _WRITTEN.read_text("utf-8").splitlines()),
            {name: read(name, [one.text for one in own]) for name, own in public.sets.items()},
            public,
            rater,
        )
        held_out = rater.label(text[:spare])
        del text
        torch.manual_seed(0)
        network, lexicon, relations = _start(recipe, sets, public.relations)
        gc.freeze()  # the collector would walk all the examples again and again
        steps = fit(
            Student(network),
            partial(batches.stream, sets, lexicon),
            lexicon,
            Schedule(recipe.steps, rate=recipe.rate),
            work / "student.safetensors",
        )
        for _ in progress(steps, recipe.steps, "training"):
            pass
        gc.unfreeze()
        export(network, islice(batches.stream(sets, lexicon, 0, 1024), 16), lexicon, relations, out)
    calibrate(out, gold, held_out)
    if data:
        coreference.fit(out, data)
        facts.fit(out, data)
    else:
        shutil.copyfile(folder.SHIPPED / RANKER, out / RANKER)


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


def _read(
    pipeline: str, work: Path, workers: int, progress: Progress, name: str, texts: list[str]
) -> list[Reading]:
    shards = parsing.parse_to_shards(texts, pipeline, work / name, workers)
    done = progress(shards, -(-len(texts) // parsing.SHARD_SENTENCES), f"parsing {name}")
    return [Reading(repaired(doc)) for path in done for doc in parsing.read_shard(path)]


def _rater(gold: BySentence, pipeline: str) -> Rater:
    docs = parsing.parse([" ".join(own[0].sentence.split()) for own in gold.values()], pipeline)
    return Rater([Reading(repaired(doc, pretokenized=True)) for doc in docs], list(gold.values()))


def _start(
    recipe: Recipe, sets: dict[str, list[Example]], relations: list[str]
) -> tuple[Network, Lexicon, list[str]]:
    """The network, its words, and the relations that it scores."""
    if recipe.start:
        path = folder.SHIPPED if recipe.start == "default" else Path(recipe.start)
        relations = relations or folder.Card.read(path).relations
        return pretrained.resumed(path, relations), folder.read_lexicon(path), relations
    words = (word for example in sets["text"] for word in example.text)
    lexicon = Lexicon(pretrained.vocabulary(recipe.encoder), languages.stop_words(words))
    sample = next(batches.stream(sets, lexicon, 0, 4096)).pieces
    size = Dimensions(recipe.layers, recipe.width, recipe.width // _HEAD_WIDTH, recipe.feed_forward)
    return pretrained.shrink(recipe.encoder, size, len(relations), sample), lexicon, relations
