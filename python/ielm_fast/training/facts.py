"""Fits what a model folder holds for facts: the weights of their confidence, and the linker's."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from ielm_fast._core import FACT_EVIDENCE
from ielm_fast.datasets import locate, relations
from ielm_fast.errors import ModelError
from ielm_fast.evaluation.facts import linking, standins
from ielm_fast.io.textfiles import json_records
from ielm_fast.kb import calibration, linker
from ielm_fast.kb.claims import Claim
from ielm_fast.kb.facts import Fact, FactExtractor
from ielm_fast.kb.schema import Schema
from ielm_fast.model import folder
from ielm_fast.records import Document
from ielm_fast.runtime.files import write_json
from ielm_fast.runtime.results import Passage
from ielm_fast.scoring import overlap

# Candidate facts from news, business and legal text, model-labelled as stated or not.
LABELS = Path(__file__).with_name("fact_labels.tsv")
_PARAGRAPHS = 14  # of each of their documents
# The weights are drawn towards these, which also stand where the data says nothing.
_PRIOR = {
    "phrase": 2.4, "phrase derived": -0.8, "phrase loose": -0.7, "phrase doubted": -0.25,
    "phrase believed": 0.3, "phrase with a noun": -0.5, "phrase from a triple": -1.0,
    "learned": -0.5, "learned odds": 0.7, "learned hinted": 1.0, "learned stated": 0.3,
    "learned steps": -0.2, "learned against a phrase": -0.5,
    "learned noun": -1.0, "learned with its word": 0.7,
}  # fmt: skip
_PENALTY = 3.0
_GENERAL_WEIGHT = 3.0  # such text is what users bring, and has the fewest cases
_UNSTATED_WEIGHT = 2.5  # there, a wrong fact of the learned step outweighs a right one
_GAP_WEIGHT = 0.5  # of a fact that Re-DocRED lacks, since many of those are stated too
_MOST_DOUBT = 6  # the finder's bound on the learned step's log-odds
# These small knowledge bases lack four entities in five, and a real one far fewer.
_NIL_WEIGHT, _LINKER_PENALTY = 0.1, 0.2


class Case(NamedTuple):
    evidence: list[float]
    right: bool
    weight: float
    relation: str | None = None  # the learned step's, if no phrase states the fact


@dataclass
class Weighed(Claim):
    relation: int  # among the model's, or -1
    evidence: list[float]  # one for each of FACT_EVIDENCE


class Candidates(FactExtractor):
    """Gives every stated candidate, and keeps its claim by the fact's identity."""

    _claim = Weighed

    def __init__(self, schema: str, model: Path, **settings: Any) -> None:
        own = Schema.load(schema)
        for predicate in own.predicates.values():
            predicate.follows_from = []
        super().__init__(own, model=str(model), threshold=0, **settings)
        self.claims: dict[int, Weighed] = {}

    def _rows(self, passage: Passage, claims: Sequence[Any], *rest: Any) -> list[Fact]:
        facts = super()._rows(passage, claims, *rest)
        self.claims |= zip(map(id, facts), claims, strict=True)
        return facts

    def case(self, fact: Fact, right: bool, weight: float) -> Case:
        own = self.claims[id(fact)]
        return Case(own.evidence, right, weight, None if own.cue else self.relations[own.relation])


def fit(model: Path, data: Path) -> Path:
    """No test split is read, nor any passage whose relations the model was trained on."""
    if folder.Card.read(model).format < 2:
        raise ModelError(f"{model} has model format 1, which scores no relations")
    cases = [*_annotated(model, data, "knowledgenet"), *_annotated(model, data, "redocred")]
    weights = {
        "format": calibration.FORMAT,
        **fit_confidence([*cases, *_general(model, data)]),
        "linker": fit_linker(data),
    }
    write_json(path := model / calibration.FILE, weights, indent=1)
    return path


def _annotated(model: Path, data: Path, name: str) -> Iterator[Case]:
    passages = list(filter(relations.held_out, standins.READERS[name](data, "dev")))
    labelled = {fact.predicate for passage in passages for fact in passage.facts}
    extractor = Candidates(standins.schema_of(name), model, **standins.settings_of(name))
    found = list(extractor.pipe(standins.documents_of(name, passages)))
    for passage, facts in zip(passages, found, strict=True):
        for fact in (f for f in facts if f.predicate in (passage.predicates or labelled)):
            answers = standins.answers(name, passage, [fact])
            right = any(overlap.matches(gold[:3], own) for gold in passage.facts for own in answers)
            yield extractor.case(fact, right, 1.0 if passage.predicates or right else _GAP_WEIGHT)


def key_of(fact: Fact) -> tuple[str, ...]:
    return fact.doc_id, str(fact.sentence_index), fact.subject, fact.predicate, fact.object


def general_documents(data: Path, names: set[str]) -> Iterator[Document]:
    for source in sorted({name.partition("/")[0] for name in names}):
        paragraphs = defaultdict(list)
        for record in json_records(locate(data, "training_text", f"{source}.jsonl", "")):
            paragraphs[record["id"].partition("#")[0]].append(record["text"])
        for name in sorted(names & paragraphs.keys()):
            yield Document("\n\n".join(paragraphs[name][:_PARAGRAPHS]), name)


def _general(model: Path, data: Path) -> Iterator[Case]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(key): right == "1" for *key, right in csv.reader(file, "excel-tab")}
    extractor = Candidates("wikidata", model)
    for facts in list(extractor.pipe(general_documents(data, {key[0] for key in labels}))):
        for fact in (fact for fact in facts if key_of(fact) in labels):
            right = labels[key_of(fact)]
            doubt = 1 if right or fact.phrase else _UNSTATED_WEIGHT
            yield extractor.case(fact, right, _GENERAL_WEIGHT * doubt)


def fit_confidence(cases: Sequence[Case]) -> dict[str, Any]:
    """A logistic regression for the facts that a phrase states, and two for the others.

    KnowledgeNet taught the model only what sentences state, and Re-DocRED also what is merely true.
    """
    phrase = _regression([case for case in cases if not case.relation], "phrase")
    # The learned step may lower the confidence in a plain phrase, but never overrule it.
    least = round((0.2 - phrase["phrase"]) / _MOST_DOUBT, 3)
    phrase["phrase doubted"] = max(phrase["phrase doubted"], least)
    learned = {}
    for source in ("knowledgenet", "redocred"):
        own = [
            c for c in cases if c.relation and c.relation[1:].isdigit() == (source == "redocred")
        ]
        weights = _regression(own, "learned")
        each = {name: weights.pop(name) for name in list(weights) if name not in FACT_EVIDENCE}
        learned[source] = {"weights": weights, "relations": each}
    return {"phrase": phrase, "learned": learned}


def _regression(cases: Sequence[Case], part: str) -> dict[str, float]:
    """Each relation has a weight of its own too, since the model knows some far better."""
    columns = [n for n, name in enumerate(FACT_EVIDENCE) if name.startswith(part)]
    own = sorted({case.relation for case in cases if case.relation})
    names = [*(FACT_EVIDENCE[n] for n in columns), *own]
    rows = [[*(c.evidence[n] for n in columns), *(c.relation == r for r in own)] for c in cases]
    table = np.array(rows, float).reshape(-1, len(names))
    right, shares = np.array([(case.right, case.weight) for case in cases]).reshape(-1, 2).T
    prior = np.array([_PRIOR.get(name, 0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, away = table @ weights, weights - prior
        total = shares @ (np.logaddexp(0, odds) - right * odds) + _PENALTY * away @ away
        return total, table.T @ (shares * (expit(odds) - right)) + 2 * _PENALTY * away

    fitted = minimize(loss, prior, jac=True).x.tolist()
    return {name: round(weight, 3) for name, weight in zip(names, fitted, strict=True)}


def fit_linker(data: Path) -> dict[str, float]:
    """A softmax over each name's candidates and NIL, whose score is 0."""
    documents = [d for d in linking.wikipedia(data) if linking.fold_of(d) not in linking.TEST_FOLDS]
    choices: list[tuple[list[linker.Features], list[bool]]] = []
    for fold in sorted(set(map(linking.fold_of, documents))):
        with linking.built_from([d for d in documents if linking.fold_of(d) != fold]) as kb:
            featuring = linker.Linker(kb, weights={})
            for _, text, links in (d for d in documents if linking.fold_of(d) == fold):
                for start, end, title in links:
                    if found := dict(featuring.features(text[start:end], text, start)):
                        choices.append(
                            ([*found.values()], [i == kb.by_title(title) for i in found])
                        )
    names, most = sorted(choices[0][0][0]), max(len(right) for _, right in choices) + 1
    table = np.zeros((len(choices), most, len(names)))
    present, good = np.zeros((2, len(choices), most), bool)
    for row, (candidates, right) in enumerate(choices):
        table[row, : len(right)] = [[features[name] for name in names] for features in candidates]
        present[row, : len(right) + 1], good[row, : len(right) + 1] = True, [*right, not any(right)]
    shares = np.array([1 if any(right) else _NIL_WEIGHT for _, right in choices])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        total, slope = _LINKER_PENALTY * weights @ weights, 2 * _LINKER_PENALTY * weights
        for sign, mask in ((1, present), (-1, good)):
            scores = np.where(mask, table @ weights, -np.inf)
            sums = logsumexp(scores, 1)
            total += sign * shares @ sums
            slope += sign * np.tensordot(shares[:, None] * np.exp(scores - sums[:, None]), table)
        return float(total), slope

    weights = minimize(loss, np.zeros(len(names)), jac=True).x
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
