"""Learns from gold tuples which reading of an anchor to keep, and how far to trust it."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from ielm_fast.io.extractions import Extraction
from ielm_fast.scoring import carb
from ielm_fast.training.examples import Example
from ielm_fast.training.teacher.candidates import Candidates
from ielm_fast.training.teacher.frames import Frame

Features = dict[str, float]

# Near a precision and a recall of 0.6, a triple raises F1 when what it adds to the two sums
# exceeds about this.
_BREAK_EVEN = 0.6
_RECALL_WORTH = 0.75
# A reading replaces the plainest only for a clear gain, so that the student sees regular labels.
MARGIN = 0.08
# Gold tuples often leave out what a title says, though it is as a rule true.
_LEAST_QUALITY = {"title": 0.0}


class Ranker:
    def __init__(self, sentences: Sequence[Candidates], gold: Sequence[list[Extraction]]) -> None:
        plain, worth, precision, departures, gains = [], [], [], [], []
        for candidates, tuples in zip(sentences, gold, strict=True):
            for readings, values in zip(
                candidates.readings, _values(candidates, tuples), strict=True
            ):
                plain.append(_features(readings[0]))
                worth.append(values[0][0] / values[0][2])
                precision.append(values[0][1] / values[0][2])
                for frame, value in zip(readings[1:], values[1:], strict=True):
                    departures.append(_departure(frame, readings[0]))
                    gains.append(value[0] - values[0][0])
        self._worth = _Blend(plain, worth)
        self._gain = _Blend(departures, gains)
        # Triples are ordered by worth, and a confidence is the precision to expect at that worth.
        predicted = np.tile(self._worth(plain), 2)[:, None]
        weights = np.concatenate([precision, 1 - np.array(precision)])
        self._scale = LogisticRegression(C=10).fit(
            predicted, np.repeat([1, 0], len(plain)), weights
        )

    def label(self, sentences: Sequence[Candidates]) -> list[Example]:
        anchors = [readings for candidates in sentences for readings in candidates.readings]
        worth = self._worth([_features(readings[0]) for readings in anchors])
        quality = iter(worth * self._scale.coef_[0, 0] + self._scale.intercept_[0])
        gains = iter(self._gain([_departure(f, r[0]) for r in anchors for f in r[1:]]))
        frames = (r[int(np.argmax([MARGIN, *(next(gains) for _ in r[1:])]))] for r in anchors)
        chosen = ((f, max(next(quality), _LEAST_QUALITY.get(f.kind, -math.inf))) for f in frames)
        return [c.example(list(islice(chosen, len(c.readings)))) for c in sentences]


class _Blend:
    """The mean of boosted trees and a ridge regression, which is steadier than either."""

    def __init__(self, rows: list[Features], targets: list[float]) -> None:
        self._columns = DictVectorizer(sparse=False, dtype=np.float32)
        table = self._columns.fit_transform(rows)
        trees = GradientBoostingRegressor(
            n_estimators=200, learning_rate=0.02, max_depth=4, min_samples_leaf=15,
            subsample=0.6, max_features=0.25, random_state=0,
        )  # fmt: skip
        self._models = [trees.fit(table, targets), Ridge(alpha=20).fit(table, targets)]

    def __call__(self, rows: list[Features]) -> np.ndarray:
        if not rows:
            return np.zeros(0)
        table = self._columns.transform(rows)
        return np.asarray(np.mean([model.predict(table) for model in self._models], axis=0))


def _values(candidates: Candidates, gold: list[Extraction]) -> list[list[tuple[float, float, int]]]:
    """For each reading: what it adds to F1 beside the other anchors, its precision, its triples."""
    matches = [
        [
            [
                [carb.match(g, Extraction.of(t)) for g in gold]
                for t in candidates.example([(f, 0)]).triples()
            ]
            for f in readings
        ]
        for readings in candidates.readings
    ]
    values: list[list[tuple[float, float, int]]] = []
    for index, readings in enumerate(matches):
        others = [row for other, rows in enumerate(matches) if other != index for row in rows[0]]
        before = carb.sums(others)
        values.append([])
        for rows in readings:
            after, alone = carb.sums(others + rows), carb.sums(rows)
            added = after[0] - before[0] + _RECALL_WORTH * (after[1] - before[1])
            own = alone[0] + _RECALL_WORTH * alone[1] / 2
            values[-1].append(
                ((added + own) / 2 - _BREAK_EVEN * len(rows), alone[0], max(len(rows), 1))
            )
    return values


def _features(frame: Frame) -> Features:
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


def _departure(frame: Frame, plain: Frame) -> Features:
    features = _features(frame) | {f"choice={choice}": 1.0 for choice in frame.choices}
    now, before = ({i for a in f.arguments for i in a.words} for f in (frame, plain))
    for choice in frame.choices:
        features[f"{choice} adds"] = math.log1p(len(now - before))
        features[f"{choice} drops"] = math.log1p(len(before - now))
    return features | {
        "added": len(now - before) / len(now),
        "dropped": len(before - now) / len(before),
    }
