"""Runs the entity model."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ielm_fast.config import Settings
from ielm_fast.entities import mentions
from ielm_fast.entities.mentions import KINDS, PRONOUNS, VALUES, Mention, Relation, family_of
from ielm_fast.entities.sheet import Sheet
from ielm_fast.kernel import Layout
from ielm_fast.model import backends, folder
from ielm_fast.records import Sentence

SHIPPED = folder.SHIPPED / "entities"
_LEAST_LOGIT = -3.0


@dataclass
class Tagged:
    mentions: list[Mention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)


class Tagger:
    """Finds mentions, and between them those of the model's `relations` that are wanted."""

    def __init__(
        self, settings: Settings, wanted: Collection[str] = (), path: Path = SHIPPED
    ) -> None:
        config = json.loads((path / folder.CONFIG).read_bytes())
        self.revision: str = config["revision"]
        self.relations: list[str] = config["relations"]
        columns = [index for index, name in enumerate(self.relations) if name in wanted]
        self._wanted = [self.relations[index] for index in columns]
        weights = {name: np.array(values, np.float32) for name, values in config["pairs"].items()}
        self._weights = weights | {name: weights[name][..., columns] for name in ("matrix", "bias")}
        self._lexicon, self._pretokenized = (
            folder.read_lexicon(folder.SHIPPED),
            settings.pretokenized,
        )
        self._model = backends.in_onnx(path)

    def tag(self, sentences: Sequence[Sentence]) -> list[Tagged | None]:
        """None for a sentence in another language."""
        sheet = Sheet(sentences, self._lexicon, self._pretokenized)
        results = [Tagged() if english else None for english in sheet.english.tolist()]
        done = 0
        pronouns = np.array([word.lower() in PRONOUNS for word in sheet.words], bool)
        for scores, offsets in sheet.run(self._model, _word_scores):
            words = slice(sheet.offsets[done], sheet.offsets[done] + len(scores))
            found = _decode(scores, offsets, pronouns[words])
            places = sheet.spans[words]
            feminine = scores[found[:, 0], mentions.FEMININE].tolist()
            windows = np.searchsorted(offsets, found[:, 0], "right") - 1
            rows = np.column_stack(
                [sheet.windows[done + windows], found[:, 0] - offsets[windows], found[:, 2],
                 places[found[:, 0], 0], places[found[:, 1], 1]]
            )  # fmt: skip
            made, owners = [], []
            for (number, offset, first, last, word, kind, start, end), odds in zip(
                rows.tolist(), feminine, strict=True
            ):
                text = sentences[number].text[start:end]
                name = KINDS[kind] if kind >= 0 else family_of(text) or "MISC"
                made.append(Mention(offset + start, offset + end, text, name, odds))
                owners.append(results[number] if first <= word < last else None)
                if owner := owners[-1]:
                    owner.mentions.append(made[-1])
            if self._wanted:
                self._relate(scores, found, windows, made, owners)
            done += len(offsets) - 1
        for result in filter(None, results):
            result.mentions.sort()
        return results

    def _relate(
        self, scores: NDArray[np.float32], found: NDArray[np.intp], windows: NDArray[np.intp],
        made: list[Mention], owners: list[Tagged | None],
    ) -> None:  # fmt: skip
        able = np.array(
            [o is not None and m.kind not in VALUES for m, o in zip(made, owners, strict=True)],
            bool,
        )
        together = (windows[:, None] == windows) & able[:, None] & ~np.eye(len(made), dtype=bool)
        subjects, objects = np.nonzero(together)
        running = scores[:, mentions.BETWEEN].cumsum(0, np.float64)
        logits = mentions.pair_logits(
            scores, running, found[subjects], found[objects], self._weights
        )
        for pair, column in np.argwhere(logits > _LEAST_LOGIT).tolist():
            probability = round(1 / (1 + math.exp(-logits[pair, column])), 4)
            relation = Relation(
                self._wanted[column], made[subjects[pair]], made[objects[pair]], probability
            )
            if owner := owners[subjects[pair]]:
                owner.relations.append(relation)


def _word_scores(outputs: Any, layout: Layout) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The scores of each word's first subword."""
    (scores,) = outputs
    scores = scores if isinstance(scores, np.ndarray) else scores.float().cpu().numpy()
    windows = np.repeat(np.arange(len(scores)), np.diff(layout.offsets))
    return scores[windows, layout.nodes[:, 0]], layout.offsets


def _decode(
    scores: NDArray[np.float32], offsets: NDArray[np.int32], pronouns: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """For each mention: its first and last word, and its place in KINDS or -1 for a pronoun."""
    tags = scores[:, : mentions.TAGS].argmax(1)
    named, starts = tags > 0, tags % 2 == 1
    starts[1:] |= ~named[:-1]
    starts[offsets[:-1]] = True
    starts = starts & named | pronouns & ~named
    ends = (named | pronouns) & np.append(starts[1:] | ~named[1:], True)
    first, last = np.flatnonzero(starts), np.flatnonzero(ends)
    return np.column_stack([first, last, (tags[last] - 1) // 2])
