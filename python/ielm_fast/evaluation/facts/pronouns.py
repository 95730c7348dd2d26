"""The pronoun resolver on GUM."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.entities.annotator import Annotator
from ielm_fast.entities.mentions import PRONOUNS, Mention
from ielm_fast.entities.pronouns import REACH, Annotated, Resolver
from ielm_fast.entities.tagger import SHIPPED
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.model.engine import Default
from ielm_fast.records import Sentence
from ielm_fast.scoring.overlap import measures
from ielm_fast.text.sentences import split_lines


def annotator_of(path: Path = SHIPPED) -> Annotator:
    return Annotator(Settings(), Default(Settings()), path=path)


def annotate(documents: Sequence[Coreferent], annotator: Annotator) -> Iterator[list[Annotated]]:
    for document in documents:
        sentences = [
            Sentence("", None, 0, document.text[a:b], a) for a, b in split_lines(document.text)
        ]
        yield list(filter(None, annotator.extract(sentences)))


def corefer(document: Coreferent, pronoun: Mention, antecedent: Mention) -> bool:
    """Whether the antecedent's head word is that of another mention of the pronoun's entity."""
    clusters = {gold.cluster for gold in document.mentions if gold.span == pronoun.span}
    return any(
        (gold.cluster in clusters and not gold.pronoun and antecedent.overlaps([gold.head]))
        or (
            gold.cluster in clusters
            and gold.span[0] <= antecedent.start
            and gold.span[1] == antecedent.end
            and antecedent.kind == "PER"
        )
        for gold in document.mentions
    )


def score(
    documents: Sequence[Coreferent],
    annotated: Sequence[list[Annotated]],
    resolver: Callable[[], Resolver],
) -> dict[str, Any]:
    """Recall is over the third-person pronouns whose entity has an earlier mention by a noun."""
    counts: Counter[str] = Counter()
    for document, sentences in zip(documents, annotated, strict=True):
        named = set()
        for gold in sorted(document.mentions):
            if PRONOUNS.get(document.text[slice(*gold.span)].lower()) in REACH:
                counts["gold"] += gold.cluster in named
            elif not gold.pronoun:
                named.add(gold.cluster)
        own = resolver()
        for sentence in sentences:
            for mention, referent in own.resolve(sentence).items():
                if mention.pronoun:
                    counts.update(resolved=1, right=corefer(document, mention, referent.name))
    return measures(counts["right"], counts["resolved"], counts["right"], counts["gold"]) | {
        "gold": counts["gold"]
    }


def score_gum(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    documents, annotator = gum(config.data, config.split), annotator_of()
    return score(documents, list(annotate(documents, annotator)), annotator.resolver)
