"""Rebuilds everything that facts need: the entity model, and the small models around it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import torch

from ielm_fast.config import Settings
from ielm_fast.datasets import relations
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.entities import annotator
from ielm_fast.entities.mentions import Mention
from ielm_fast.entities.pronouns import Features, Referent, Resolver, model_for
from ielm_fast.errors import InputError
from ielm_fast.evaluation.facts import linking, pronouns
from ielm_fast.kb import linker, mapping
from ielm_fast.kb.schema import Schema
from ielm_fast.paper.huggingface import torch_threads
from ielm_fast.records import Document
from ielm_fast.runtime.devices import thread_count
from ielm_fast.runtime.files import write_json
from ielm_fast.runtime.progress import Progress, unseen

Choice = tuple[list[Features], list[bool]]
"""The candidates of one decision, and which are right. None need be."""

_PRONOUN_PRECISION = 0.83
# These small knowledge bases lack four entities in five, and a real one far fewer.
_NIL_WEIGHT = 0.1


def train(
    parses: Path, data: Path, out: Path, pipeline: str, steps: int, threads: int | None = None,
    progress: Progress = unseen,
) -> None:  # fmt: skip
    """`parses` is the folder work/text of `ielm train`. Test splits are never read."""
    threads, shards = thread_count(threads), sorted(parses.glob("*.spacy"))
    if not shards:
        raise InputError(
            f"{parses} holds no parses: give the folder work/text that ielm train made"
        )
    knowledgenet, docred = relations.knowledgenet(data, "dev"), relations.redocred(data, "dev")
    with torch_threads(threads):
        write_json(out / annotator.PRONOUNS, fit_pronouns(data, out), indent=1)
        write_json(out / linker.WEIGHTS, fit_linker(data), indent=1)
    for name, passages in (("knowledgenet", knowledgenet), ("wikidata", docred)):
        learn_schema(Schema.load(name), passages, out).save(out / f"{name}.toml")


def fit_choices(
    choices: Sequence[Choice], penalty: float, none_weight: float = 1
) -> dict[str, float]:
    """A softmax over each decision's candidates and a "none" whose score is 0.

    A decision whose answer is "none" counts `none_weight` times.
    """
    names = sorted(
        {name for candidates, _ in choices for features in candidates for name in features}
    )
    most = max(len(right) for _, right in choices) + 1
    table = torch.zeros(len(choices), most, len(names))
    absent, wrong = torch.ones(2, len(choices), most, dtype=torch.bool)
    for index, (candidates, right) in enumerate(choices):
        table[index, : len(right)] = torch.tensor(
            [[float(f.get(n, 0)) for n in names] for f in candidates]
        )
        absent[index, : len(right) + 1] = False
        wrong[index, : len(right) + 1] = ~torch.tensor([*right, not any(right)])
    shares = torch.tensor([1.0 if any(right) else none_weight for _, right in choices])
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> float:
        optimizer.zero_grad()
        scores = table @ weights
        every, good = (scores.masked_fill(mask, -1e4).logsumexp(1) for mask in (absent, wrong))
        total = (every - good) @ shares + penalty * weights.square().sum()
        total.backward()
        return total.item()

    optimizer.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def fit_linker(data: Path) -> dict[str, float]:
    documents = [d for d in linking.wikipedia(data) if linking.fold_of(d) not in linking.TEST_FOLDS]
    choices: list[Choice] = []
    for fold in sorted(set(map(linking.fold_of, documents))):
        with linking.built_from([d for d in documents if linking.fold_of(d) != fold]) as kb:
            featuring = linker.Linker(kb, weights={})
            for _, text, links in (d for d in documents if linking.fold_of(d) == fold):
                for start, end, title in links:
                    if found := dict(featuring.features(text[start:end], text, start)):
                        choices.append(
                            (list(found.values()), [id_ == kb.by_title(title) for id_ in found])
                        )
    return fit_choices(choices, 0.2, _NIL_WEIGHT)


class _Taught(Resolver):
    """Resolves as the gold says, and notes each decision."""

    def __init__(self, document: Coreferent, choices: Mapping[str, list[Choice]]) -> None:
        super().__init__({}, 0)
        self._document, self._choices = document, choices

    def choose(self, pronoun: Mention, candidates: dict[Referent, Features]) -> Referent | None:
        right = [
            pronouns.corefer(self._document, pronoun, referent.name) for referent in candidates
        ]
        if candidates:
            self._choices[model_for(pronoun)].append((list(candidates.values()), right))
        return next(
            (referent for referent, good in zip(candidates, right, strict=True) if good), None
        )


def fit_pronouns(data: Path, model: Path) -> dict[str, object]:
    """The threshold is the lowest that keeps precision high on GUM's train and dev documents."""
    documents = gum(data, "train") + gum(data, "dev")
    annotated = list(pronouns.annotate(documents, pronouns.annotator_of(model)))
    choices: dict[str, list[Choice]] = {"he": [], "it": [], "they": []}
    for document, sentences in zip(documents, annotated, strict=True):
        resolver = _Taught(document, choices)
        for sentence in sentences:
            resolver.resolve(sentence)
    weights = {family: fit_choices(own, 0.5) for family, own in choices.items()}
    for threshold in (step / 20 for step in range(6, 19)):
        if (
            pronouns.score(documents, annotated, partial(Resolver, weights, threshold))["precision"]
            >= _PRONOUN_PRECISION
        ):
            break
    return {"weights": weights, "threshold": threshold}


def learn_schema(seed: Schema, passages: Iterable[relations.Passage], model: Path) -> Schema:
    """The labels stand in for a knowledge base's claims."""
    by_number = dict(enumerate(passages))

    def label(document: Document, one: Mention, other: Mention) -> list[str] | None:
        if {one.kind, other.kind} & {"NOUN", "TITLE"}:  # only names are labelled
            return None
        facts = by_number[int(document.id)].facts
        return [
            f.predicate
            for f in facts
            if one.overlaps(list(f.subject)) and other.overlaps(list(f.object))
        ]

    observer = mapping.Observer(Settings(lines=True), label, path=model)
    observations: Iterator[mapping.Observation] = chain.from_iterable(
        observer.pipe(p.text for p in by_number.values())
    )
    return mapping.learn(observations, seed, least=3)
