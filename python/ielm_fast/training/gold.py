"""What people have said of sentences, from the public data sets. No test split is read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from ielm_fast.datasets import relations
from ielm_fast.datasets.factuality import factuality
from ielm_fast.datasets.gap import Puzzle, gap
from ielm_fast.datasets.gum import Coreferent, gum
from ielm_fast.datasets.litbank import litbank
from ielm_fast.datasets.relations import Passage, held_out
from ielm_fast.records import Span
from ielm_fast.text.sentences import split_sentences
from ielm_fast.training.teacher.nouns import FEMININE

# KnowledgeNet's properties: the kinds of their arguments, and Wikidata's properties that say the
# same, with a minus where the direction is the other.
KNOWLEDGENET = {
    "SUBSIDIARY_OF": ("ORG", "ORG", "P749 -P355"),
    "FOUNDED_BY": ("ORG", "PER ORG", "P112"),
    "EMPLOYEE_OR_MEMBER_OF": ("PER", "ORG", "P108 P463 P54 P241 -P488"),
    "CEO": ("ORG", "PER", ""),
    "DATE_FOUNDED": ("ORG", "DATE", "P571"),
    "HEADQUARTERS": ("ORG", "LOC", "P159"),
    "EDUCATED_AT": ("PER", "ORG", "P69"),
    "NATIONALITY": ("PER", "NORP LOC", "P27"),
    "PLACE_OF_RESIDENCE": ("PER", "LOC", "P551"),
    "PLACE_OF_BIRTH": ("PER", "LOC", "P19"),
    "DATE_OF_DEATH": ("PER", "DATE", "P570"),
    "DATE_OF_BIRTH": ("PER", "DATE", "P569"),
    "SPOUSE": ("PER", "PER", "P26"),
    "CHILD_OF": ("PER", "PER", "P22 P25 -P40"),
    "POLITICAL_AFFILIATION": ("PER", "ORG NORP", "P102"),
}
_SAME = {code: name for name, (_, _, codes) in KNOWLEDGENET.items() for code in codes.split()}
_WIDER = ("P27", "P463", "P571")  # Re-DocRED uses these more widely than KnowledgeNet does
# Relations that may well hold together. A pair that has one relation has none outside its group.
_COMPATIBLE = (
    {"EMPLOYEE_OR_MEMBER_OF", "CEO", "FOUNDED_BY"},
    {"EMPLOYEE_OR_MEMBER_OF", "POLITICAL_AFFILIATION"},
    {"PLACE_OF_BIRTH", "PLACE_OF_RESIDENCE", "NATIONALITY"},
)
# How far the lack of a label counts as a "no", where the data was not labelled for that relation.
_UNLABELLED, _BORROWED = 0.12, 0.4
_LEAST_FACTS = 20  # of a relation in Re-DocRED, for it to be learned
_THINGS = {"person": "PER", "organization": "ORG", "place": "LOC", "event": "EVENT", "time": "TIME"}
_THIRD_PERSON = {*FEMININE, *"it its itself they them their theirs themselves".split()}
_NOVEL_WORDS = range(5, 41)


@dataclass
class Gold:
    """One sentence."""

    text: str
    ratings: list[tuple[Span, float]] = field(default_factory=list)  # of events
    things: list[tuple[Span, str]] = field(default_factory=list)
    feminine: list[tuple[Span, bool]] = field(default_factory=list)
    # Each pronoun, with the names and nouns in this sentence that it stands for.
    antecedents: list[tuple[Span, list[Span]]] = field(default_factory=list)
    names: list[tuple[Span, str]] = field(default_factory=list)  # with the kinds that each may be
    mentions: list[Span] | None = None  # the arguments of relations, if they are not its names
    weights: dict[str, float] = field(default_factory=dict)  # of each relation that it says fails
    # (subject, object, relation): 1 if it holds, 0 if it does not, -1 if that is unknown.
    facts: dict[tuple[Span, Span, str], int] = field(default_factory=dict)


@dataclass
class PublicData:
    """Without a folder, it is empty."""

    sets: dict[str, list[Gold]] = field(default_factory=dict)
    relations: list[str] = field(default_factory=list)
    first_names: list[tuple[str, bool]] = field(default_factory=list)  # and whether feminine


def public_data(data: Path, most: int) -> PublicData:
    """Each set is thinned evenly to `most` sentences or fewer."""
    docred, puzzles = relations.redocred(data, "dev"), gap(data, "development")
    knowledgenet = relations.knowledgenet(data, "dev")
    counts = Counter(fact.predicate for passage in docred for fact in passage.facts)
    wikidata = sorted(name for name, count in counts.items() if count >= _LEAST_FACTS)
    rated = factuality(data, "train")  # a tenth is left out, to check stance on
    novels = _coreference(litbank(data, "train"))
    sets = {
        "uds": [Gold(text, events) for n, (text, events) in enumerate(rated) if n % 10],
        "knowledgenet": [
            _knowledgenet(passage) for passage in knowledgenet if not held_out(passage)
        ],
        "redocred": [gold for p in docred if not held_out(p) for gold in _docred(p, wikidata)],
        "gum": list(_coreference(gum(data, "train"))),
        "gap": [gold for puzzle in puzzles for gold in _gap(puzzle)],
        "litbank": [gold for gold in novels if gold.text.count(" ") + 1 in _NOVEL_WORDS],
    }
    first_names = [
        (name[0].lower(), FEMININE[text[slice(*pronoun)].lower()])
        for text, pronoun, names, *_ in puzzles
        for span, _ in names
        if len(name := text[slice(*span)].split()) > 1
    ]
    sets = {name: own[:: -(-len(own) // most) or 1] for name, own in sets.items()}
    return PublicData(sets, [*KNOWLEDGENET, *wikidata], first_names)


def _lines(text: str) -> Iterator[tuple[str, int, int]]:
    start = 0
    for line in text.split("\n"):
        if line:
            yield line, start, start + len(line)
        start += len(line) + 1


def _coreference(documents: Iterable[Coreferent]) -> Iterator[Gold]:
    for document in documents:
        forms = {m: document.text[slice(*m.span)].lower() for m in document.mentions}
        genders = {m.cluster: FEMININE[form] for m, form in forms.items() if form in FEMININE}
        for line, start, end in _lines(document.text):
            own = [m for m in document.mentions if start <= m.span[0] and m.span[1] <= end]
            at = {m: (m.span[0] - start, m.span[1] - start) for m in own}
            nouns = [m for m in own if not m.pronoun]
            yield Gold(
                line,
                things=[(at[m], _THINGS.get(m.kind, "OTHER")) for m in own],
                feminine=[(at[m], genders[m.cluster]) for m in nouns if m.cluster in genders],
                antecedents=[
                    (at[m], [at[noun] for noun in nouns if noun.cluster == m.cluster])
                    for m in own
                    if forms[m] in _THIRD_PERSON
                ],
            )


def _gap(puzzle: Puzzle) -> Iterator[Gold]:
    """The pronoun's sentence. Any part of the right name counts where the name is elsewhere."""
    text, (at, after), names = puzzle.text, puzzle.pronoun, puzzle.names
    feminine = FEMININE[text[at:after].lower()]
    for start, end in split_sentences(text):
        if not start <= at < end:
            continue
        gold = Gold(text[start:end])
        for (first, last), right in names:
            if inside := [(first - start, last - start)] * (start <= first and last <= end):
                gold.feminine.append((inside[0], feminine))
            parts = [part for part in text[first:last].split() if len(part) > 2]
            found = [(i, i + len(part)) for part in parts if (i := gold.text.find(part)) >= 0]
            if right:
                gold.antecedents.append(((at - start, after - start), inside or found))
        yield gold


def _knowledgenet(passage: Passage) -> Gold:
    weights = dict.fromkeys(KNOWLEDGENET, _UNLABELLED) | dict.fromkeys(
        passage.predicates or (), 1.0
    )
    gold = Gold(passage.text, weights=weights)
    for predicate, (subject,), (object_,), _ in passage.facts:
        gold.names += zip((subject, object_), KNOWLEDGENET[predicate], strict=False)
        gold.facts[subject, object_, predicate] = 1
        allowed = {predicate}.union(*(group for group in _COMPATIBLE if predicate in group))
        for name in sorted(KNOWLEDGENET.keys() - allowed):
            gold.facts.setdefault((subject, object_, name), 0)
            gold.facts.setdefault((object_, subject, name), 0)
    return gold


def _docred(passage: Passage, wikidata: Sequence[str]) -> Iterator[Gold]:
    """A fact counts in a sentence that is its evidence; elsewhere it is unknown."""
    weights = dict.fromkeys(wikidata, 1.0) | dict.fromkeys(KNOWLEDGENET, _BORROWED)
    weights |= dict.fromkeys(["EMPLOYEE_OR_MEMBER_OF", "PLACE_OF_RESIDENCE", "CEO"], _UNLABELLED)
    for number, (line, start, end) in enumerate(_lines(passage.text)):
        at = {s: (s[0] - start, s[1] - start) for s in passage.mentions if start <= s[0] < end}
        gold = Gold(line, mentions=list(at.values()), weights=weights)
        for fact in passage.facts:
            value = 1 if not fact.evidence or number in fact.evidence else -1
            for one, other in product(*([at[s] for s in spans if s in at] for spans in fact[1:3])):
                gold.facts[one, other, fact.predicate] = value
                if name := _SAME.get(fact.predicate):
                    gold.facts[one, other, name] = -1 if fact.predicate in _WIDER else value
                if name := _SAME.get(f"-{fact.predicate}"):
                    gold.facts[other, one, name] = value
        yield gold
