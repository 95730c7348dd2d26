"""The default model's mentions and coreference: pronouns on GUM and GAP, and names on UNER."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ielm_fast._core import Analysis
from ielm_fast.config import Settings
from ielm_fast.datasets import names
from ielm_fast.datasets.gap import Puzzle, gap
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.entities.coreference import Coreference, Mention, mentions_of
from ielm_fast.entities.pronouns import is_third_person
from ielm_fast.errors import SettingsError
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.records import Document, Span
from ielm_fast.runtime.columns import kind_of
from ielm_fast.runtime.results import Passage
from ielm_fast.scoring.overlap import measures, overlap
from ielm_fast.text.sentences import Splitter, split_lines, split_sentences


def passages_of(texts: Iterable[tuple[str, str | None]], split: Splitter) -> list[Passage]:
    """Each text, with its title, as a whole document whose id is its number."""
    return [
        Passage(Document(text, str(number), title=title), split(text), 0, True)
        for number, (text, title) in enumerate(texts)
    ]


def by_document(analysis: Analysis) -> list[list[Mention]]:
    found: list[list[Mention]] = [[] for _ in analysis.counts()]
    for mention in mentions_of(analysis).objects(kind_of(Mention)):
        found[int(mention.doc_id)].append(mention)
    return found


def _mentions(
    passages: list[Passage], config: EvalConfig, settings: Settings
) -> list[list[Mention]]:
    coreference = Coreference(settings, config.load(settings), config.load)
    return by_document(coreference.analyse(passages))


def _corefer(document: Coreferent, pronoun: Mention) -> bool:
    """Whether the antecedent holds the head of a noun that stands for the pronoun's entity.

    The head of "President Ada Krell" is its first word, so a person's name may end one instead.
    """
    clusters = {gold.cluster for gold in document.mentions if gold.span == pronoun.span}
    return any(
        (not gold.pronoun and overlap([(start, end)], [gold.head]))
        or (pronoun.type == "PER" and gold.span[0] <= start and gold.span[1] == end)
        for gold in document.mentions
        if gold.cluster in clusters
        for start, end in pronoun.antecedent_spans
    )


def score_pronouns(
    documents: Sequence[Coreferent], found: Sequence[Sequence[Mention]]
) -> dict[str, Any]:
    """Recall is over the third-person pronouns whose entity has an earlier mention by a noun."""
    counts: Counter[str] = Counter()
    for document, mentions in zip(documents, found, strict=True):
        named = set()
        for gold in sorted(document.mentions):
            if is_third_person(document.text[slice(*gold.span)]):
                counts["gold"] += gold.cluster in named
            elif not gold.pronoun:
                named.add(gold.cluster)
        for mention in mentions:
            if mention.form == "pronoun" and mention.antecedent:
                counts.update(resolved=1, right=_corefer(document, mention))
    right, gold_count = counts["right"], counts["gold"]
    return measures(right, counts["resolved"], right, gold_count) | {"gold": gold_count}


def clusters_at(mentions: Iterable[Mention], span: Span) -> set[int]:
    """The things that the words at `span` name, or that a noun phrase which ends there is of."""
    return {
        mention.cluster if mention.describes is None else mention.describes
        for mention in mentions
        if overlap([span], [mention.span]) and (mention.form == "name" or mention.end <= span[1])
    }


def score_puzzles(puzzles: Sequence[Puzzle], found: Sequence[Sequence[Mention]]) -> dict[str, Any]:
    """GAP's own measure, over the pairs of a pronoun and a name."""
    counts: Counter[str] = Counter()
    for puzzle, mentions in zip(puzzles, found, strict=True):
        chosen = {mention.cluster for mention in mentions if mention.span == puzzle.pronoun}
        for span, wanted in puzzle.names:
            given = not chosen.isdisjoint(clusters_at(mentions, span))
            counts.update(right=given and wanted, given=given, wanted=wanted)
    return measures(counts["right"], counts["given"], counts["right"], counts["wanted"])


def score_gum(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """The resolver is not given the documents' titles."""
    documents = gum(config.data, config.split)
    passages = passages_of(((document.text, None) for document in documents), split_lines)
    return score_pronouns(documents, _mentions(passages, config, settings))


def score_gap(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """GAP's two tasks: from the snippet alone, and with its page's title as well."""
    puzzles = gap(config.data, "validation" if config.split == "dev" else config.split)
    results = {}
    for task, titled in (("snippet", False), ("page", True)):
        texts = ((puzzle.text, puzzle.title if titled else None) for puzzle in puzzles)
        found = _mentions(passages_of(texts, split_sentences), config, settings)
        results[task] = score_puzzles(puzzles, found)
    return results


def score_names(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """People, organisations and places in English PUD, by exact span and type."""
    if config.split != "test":
        raise SettingsError("english-names has only a test split")
    sentences = list(names.uner(config.data, "en_pud-ud-test"))
    passages = passages_of(((text, None) for text, _ in sentences), split_lines)
    counts: Counter[str] = Counter()
    for (_, gold), mentions in zip(sentences, _mentions(passages, config, settings), strict=True):
        given = {
            (mention.start, mention.end, mention.type)
            for mention in mentions
            if mention.form == "name" and mention.type in ("PER", "ORG", "LOC")
        }
        counts.update(right=len(given & set(gold)), given=len(given), wanted=len(gold))
    return measures(counts["right"], counts["given"], counts["right"], counts["wanted"])
