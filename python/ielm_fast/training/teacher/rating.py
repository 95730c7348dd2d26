"""Learns from gold tuples how far to trust each frame."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge

from ielm_fast.io.extractions import Extraction
from ielm_fast.scoring import carb
from ielm_fast.training.examples import Example
from ielm_fast.training.teacher.frames import Frame
from ielm_fast.training.teacher.reading import Reading

# Gold tuples often leave these out, though they are as a rule true.
_LEAST_PRECISION = {"title": 0.55, "life": 0.6, "abbreviation": 0.6, "owned by a name": 0.45}


class Rater:
    """Boosted trees and a ridge regression, whose mean is steadier than either.

    They predict the share of a frame's words that a gold tuple confirms. That is its precision
    alone, so a frame gains nothing by being long.
    """

    def __init__(self, sentences: Sequence[Reading], gold: Sequence[list[Extraction]]) -> None:
        self._columns = DictVectorizer(sparse=False, dtype=np.float32)
        table = self._columns.fit_transform([_features(f) for s in sentences for f in s.frames])
        precision = [p for pair in zip(sentences, gold, strict=True) for p in _precision(*pair)]
        trees = GradientBoostingRegressor(
            n_estimators=200, learning_rate=0.02, max_depth=4, min_samples_leaf=15,
            subsample=0.6, max_features=0.25, random_state=0,
        )  # fmt: skip
        self._models = [trees.fit(table, precision), Ridge(alpha=20).fit(table, precision)]

    def label(self, sentences: Sequence[Reading]) -> list[Example]:
        frames = [frame for sentence in sentences for frame in sentence.frames]
        table = self._columns.transform([*map(_features, frames), {}])  # never empty
        precision = np.mean([model.predict(table) for model in self._models], axis=0)[:-1]
        precision = precision.clip([_LEAST_PRECISION.get(f.kind, 0.05) for f in frames], 0.95)
        rated = zip(frames, np.log(precision / (1 - precision)), strict=True)
        return [sentence.example(islice(rated, len(sentence.frames))) for sentence in sentences]


def _precision(sentence: Reading, gold: list[Extraction]) -> list[float]:
    """Of each frame's triples, with each gold tuple given to one triple of the sentence."""
    triples = [sentence.example([(frame, 0)]).triples() for frame in sentence.frames]
    rows = [[carb.match(g, Extraction.of(t))[0] for g in gold] for own in triples for t in own]
    paired = carb.assign(rows)
    scores = (paired.get(row, 0.0) for row in range(len(rows)))
    return [sum(islice(scores, len(own))) / max(len(own), 1) for own in triples]


def _features(frame: Frame) -> dict[str, float]:
    anchor, subject, object_ = frame.anchor, frame.subject, frame.object
    lineage = list(anchor.lineage())
    relation = [anchor.sentence[index] for index in frame.relation]
    names = [
        f"kind={frame.kind}",
        f"tag={anchor.tag}",
        f"implied={frame.implied}",
        f"subject={subject.head.pos}",
        f"subject dep={subject.head.dep}",
        f"object={object_.head.pos}",
        f"object dep={object_.head.dep}",
        *(f"under={word.dep}" for word in lineage[1:]),
        *(f"relation={word.dep}" for word in relation if word is not anchor),
        *(f"mark={mark.form}" for mark in anchor.kids("mark")),
        *(f"qualifier={qualifier.head.dep}" for qualifier in frame.qualifiers),
    ]
    return {
        **dict.fromkeys(names, 1.0),
        "conjoined": anchor.dep == "conj",
        "copula": anchor.lemma == "be",
        "depth": math.log(len(lineage)),
        "sentence": math.log(len(anchor.sentence)),
        "subject words": math.log(len(subject.words)),
        "relation words": math.log1p(len(relation)),
        "object words": math.log(len(object_.words)),
        "qualifier words": math.log1p(sum(len(q.words) for q in frame.qualifiers)),
        "subject gap": math.log1p(abs(anchor.i - subject.words[-1])),
        "subject after": subject.head.i > anchor.i,
        "subject named": bool(subject.head.entity),
        "object named": bool(object_.head.entity),
        "object clause": object_.clause,
        "splits": len(frame.splits),
    }
