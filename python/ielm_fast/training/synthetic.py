"""Makes up sentences of kinds that prose seldom has, from a corpus's own clauses and names.

The teacher labels them like any other.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from spacy.tokens import Doc

from ielm_fast.text.words import canonical

# {clause} and {Clause} are a short sentence of the corpus; the other fields are lists below.
_TEMPLATES = """If {clause}, {clause}.
If {clause}, then {clause}.
{Clause} {condition} {clause}.
{Condition} {clause}, {party} will {act} {thing}.
{Party} would {act} {thing} {condition} {party} {acted} {thing}.
Should {party} {act} {thing}, {party} {modal} {act} {thing}.
Had {party} {acted} {thing}, {party} would have {acted} {thing}.
{Suppose} {clause}.
{Frame} {clause}.
{Frame} {party} {acted} {thing}.
{Party} {said} that {clause}.
{Party} {said} {party} {acted} {thing}.
{Party} {denied} that {clause}.
{Party} {denied} that {party} {acted} {thing}.
{Party} {asked} {clause}.
{Party} {said}: "{Clause}."
{Party} {said}: '{Clause}'
{Party} {said}, "{Clause}. {Clause}."
{Clause}, {party} {said}.
"{Clause}," {said} {person}.
According to {party}, {clause}.
{Clause}, according to {party}.
The {rumour} that {party} {acted} {thing} {spread}.
{Party} {hedge} {acted} {thing}.
{Party} {modal} {act} {thing}.
{Party} {negative} {act} {thing}.
{Party} {never} {acted} {thing}.
{Nobody} {acted} {thing}.
Neither {person} nor {person} {acted} {thing}.
{Party} {acted} {party}.
{Person} {acted} {party} in {place} in {year}.
{Later} {person} {acted} {person}.
{Person} and {person} {acted} {place}, {place} and {place}.
{Person}, {person} and {person} {acted} {thing} and {thing}.
{Person} and {person} {met} in {place}.
{Person} and {person} {met} in {year}.
{Person} and {person} are {pair}.
{Party} {acted} {whole} in {year}.
{Whole} {acted} {thing}.
{Person} {acted} {whole} and {place}.
{Person} {acted} {thing} or {thing}.
{Title} {person} {acted} {thing}.
{Person}, who {acted} {thing}, {acted} {place}.
{Person}, {thing}, {acted} {party}.""".splitlines()

_VERBS = """visit acquire approve reject hire fund support attack join open close finish
    launch license publish inspect replace defend design own export import praise control
    employ""".split()
_WORDS = {
    "condition": "if|unless|provided that|only if|as long as|in the event that|on condition that|"
    "assuming that|if and when",
    "suppose": "suppose|suppose that|imagine that|assume that",
    "frame": "it is not true that|it is false that|it is not the case that|it is a myth that|"
    "it is possible that|it is unlikely that|it is unclear whether|it is believed that|"
    "it is rumoured that|it was alleged that|there is no evidence that|nobody knows whether|"
    "it seems that|perhaps|it is true that|it is clear that|no one claims that",
    "said": "said|says|claimed|claims|thought|believes|argued|wrote|reported|alleged|insisted|"
    "suspects|feared|announced|predicted|testified|warned",
    "denied": "denied|denies|disputed|doubts|did not say|does not believe|never claimed|"
    "rejected claims|refuted the idea|dismissed reports",
    "asked": "asked whether|wondered if|asked if|does not know whether|is investigating whether",
    "rumour": "rumour|claim|allegation|theory|report|idea|fact|hope",
    "spread": "is false|spread quickly|was denied|is disputed|surprised everyone",
    "hedge": "allegedly|reportedly|probably|supposedly|apparently|may have|might have|"
    "is said to have|is believed to have",
    "modal": "may|might|could|will|must|can|should|shall|plans to|hopes to|is expected to",
    "negative": "did not|didn't|does not|doesn’t|will not|won't|cannot|can't|shall not|must not|"
    "may not|failed to|refused to",
    "never": "never|has not|hasn't|has never|no longer|had not yet",
    "nobody": "nobody|no one|no company|none of them|neither side",
    "later": "later|then|yesterday|soon|afterwards",
    "met": "met|married|divorced|merged|collided|argued|first met|were married|worked together",
    "pair": "brothers|married|friends|rivals|similar|twins|engineers|wealthy",
    "whole": "Trinidad and Tobago|Bosnia and Herzegovina|Antigua and Barbuda|Saint Kitts and Nevis|"
    "Saint Vincent and the Grenadines|Turks and Caicos|Wallis and Futuna|São Tomé and "
    "Príncipe|Johnson and Johnson|Marks and Spencer|"
    "Procter & Gamble|the Food and Drug Administration|Newfoundland and Labrador",
    "title": "President|Senator|Prime Minister|Judge|Professor|Governor|General|Mayor|Chancellor",
}
_FIELD = re.compile(r"\{(\w+)\}")


def invent(docs: Iterable[Doc], count: int) -> list[str]:
    """Up to `count` distinct sentences; none if the corpus lacks names or short clauses."""
    fillers = _fillers(docs)
    if not all(fillers[name] for name in ("clause", "person", "place", "thing")):
        return []
    random = Random(0)

    def fill(field: re.Match[str]) -> str:
        text = random.choice(fillers[field[1].lower()])
        return text[0].upper() + text[1:] if field[1][0].isupper() else text

    return list(dict.fromkeys(_FIELD.sub(fill, random.choice(_TEMPLATES)) for _ in range(count)))


def _fillers(docs: Iterable[Doc]) -> dict[str, list[str]]:
    found = defaultdict(list, {name: options.split("|") for name, options in _WORDS.items()})
    kinds = {"PERSON": "person", "GPE": "place", "ORG": "party"}
    for doc in docs:
        for entity in doc.ents:
            if entity.label_ in kinds and entity.text.replace(" ", "").isalpha():
                found[kinds[entity.label_]].append(entity.text)
        found["thing"] += [
            doc[token.left_edge.i : token.i + 1].text
            for token in doc
            if token.dep_ == "dobj" and token.pos_ == "NOUN" and token.i - token.left_edge.i < 4
        ]
        words, first = doc[:-1], doc[0]
        plain = all(token.text.isalnum() for token in words) and doc[-1].text == "."
        if (
            plain
            and len(doc) < 15
            and first.head.dep_.startswith(("nsubj", "ROOT"))
            and first.pos_ in ("DET", "PRON", "PROPN", "NOUN")
        ):
            keep = first.pos_ == "PROPN" or first.text == "I"
            found["clause"].append(words.text if keep else words.text[0].lower() + words.text[1:])
    found["party"] += found["person"] + ["the company", "officials", "she", "critics"] * 200
    found["act"] = _VERBS
    found["acted"] = [
        verb + ("d" if verb.endswith("e") else "led" if verb.endswith("ol") else "ed")
        for verb in _VERBS
    ]
    found["year"] = [str(year) for year in range(1850, 2030)]
    return found


def fixed_names(docs: Iterable[Doc]) -> list[str]:
    """The words around an "and" that nearly always lies inside the name of a place or a body."""
    seen, inside = Counter[str](), Counter[str]()
    for doc in docs:
        for word in doc[1:-1]:
            if word.text == "and" and word.nbor(-1).text.istitle() and word.nbor().text.istitle():
                sides = canonical(f"{word.nbor(-1).text} {word.nbor().text}")
                seen[sides] += 1
                inside[sides] += word.ent_iob_ == "I" and word.ent_type_ in ("GPE", "ORG")
    known = re.findall(r"(\w+) and (\w+)", canonical(_WORDS["whole"]))
    return sorted(
        {*map(" ".join, known), *(s for s, n in inside.items() if n >= max(2, 0.8 * seen[s]))}
    )
