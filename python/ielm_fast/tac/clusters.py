"""Groups a document's mentions into entities, each with a link or a key for its NIL cluster."""

import re
from dataclasses import dataclass

from ielm_fast._core import NameDirectory
from ielm_fast.entities.names import key_of, parse, spellings
from ielm_fast.io.readers.tac import AUTHOR
from ielm_fast.kb.linker import Linker
from ielm_fast.records import Document, Sentence
from ielm_fast.tac.mentions import Found
from ielm_fast.tac.strings import plain, readable

_CHINESE = re.compile("[\u3400-\u9fff]")
_AUTHOR = re.compile(rf"{AUTHOR} *+([^{AUTHOR}\u2029]*[^\s\u2029]) *{AUTHOR}")
_GLOSS = re.compile(r"\s*[(（]\s*")
_RENAMING = re.compile(r",? (?:(?:is|was|es|fue|era) )?(?:the|el|la) (?:[\w-]+ ){0,2}|是.{0,6}")
_KB_KINDS = {"GPE": "LOC", "FAC": "LOC"}
# A nominal looks this many characters back for a name of its kind. A person's seldom has one.
_REACH = {"ORG": 600, "GPE": 3000, "LOC": 0, "FAC": 300, "PER": 0}


@dataclass
class Discovered:
    doc_id: str
    source: str | None
    text: str
    start: int
    end: int  # exclusive
    kind: str
    form: str
    link: str | None
    cluster: str  # equal for the mentions of one entity, in any document and language
    confidence: float


@dataclass(eq=False)
class _Entity:
    kind: str
    link: str | None
    cluster: str
    end: int = 0  # of its latest mention


def _spelling(name: str, kind: str) -> str:
    """Equal for the forms of one name. Chinese is read in pinyin, so 王明 is Wang Ming."""
    if _CHINESE.search(name):
        from pypinyin import lazy_pinyin

        name = "".join(lazy_pinyin(name))
    parsed = parse(name, kind)
    return "".join(parsed.words) + parsed.suffix * (kind == "PER")


class Clusters:
    """Takes one document's sentences in order."""

    def __init__(self, document: Document, linker: Linker | None) -> None:
        self._document, self._linker = document, linker
        self._by_name: dict[str, _Entity] = {}  # whatever kind a later mention is taken for
        self._directory = NameDirectory()
        self._named_ones: list[_Entity] = []  # by their numbers in the directory
        self._by_noun: dict[str, _Entity] = {}
        self._latest: dict[str, _Entity] = {}  # the named one of each kind
        self._previous: _Entity | None = None
        self._authors = [found.span(1) for found in _AUTHOR.finditer(document.text)][::-1]
        self._author_end = 0

    def add(self, analysis: tuple[Sentence, list[Found]]) -> list[Discovered]:
        (sentence, found), text = analysis, self._document.text
        at, rows = sentence.offset - self._document.offset, []
        # An author is one mention, though its full stops may have made several sentences of it.
        while self._authors and self._authors[-1][0] < at + len(sentence.text):
            start, self._author_end = self._authors.pop()
            author = Found(start, self._author_end, "PER", "NAM", 1.0)
            rows.append(self._row(author, self._named(author, None, author=True)))
        found = [m._replace(start=at + m.start, end=at + m.end) for m in found]
        for mention, following in zip(found, [*found[1:], None], strict=False):
            if mention.kind == "MISC" or mention.start < self._author_end:
                continue
            if mention.form == "NOM":
                noun = readable(text[mention.start : mention.end])
                entity = self._nominal(noun, mention.kind, mention.start)
            elif following and _GLOSS.fullmatch(text, mention.end, following.start):
                entity = self._named(mention, readable(text[following.start : following.end]))
            else:
                entity = self._named(mention, None)
            rows.append(self._row(mention, entity))
        return rows

    def _row(self, mention: Found, entity: _Entity) -> Discovered:
        document, (start, end, _, form, confidence) = self._document, mention
        entity.end, self._previous = end, entity
        if form == "NAM":
            self._latest[entity.kind] = entity
        return Discovered(
            document.id, document.source, plain(document.text[start:end]),
            document.offset + start, document.offset + end,
            entity.kind, form, entity.link, entity.cluster, max(round(confidence, 3), 0.001),
        )  # fmt: skip

    def _named(self, mention: Found, gloss: str | None, author: bool = False) -> _Entity:
        """`gloss` is the name in brackets after this one: its acronym, or its English form."""
        name, kind = readable(self._document.text[mention.start : mention.end]), mention.kind
        if known := self._by_name.get(key_of(name)) or (not author and self._shortened(name, kind)):
            return known
        english = gloss if gloss and _CHINESE.search(name) and not _CHINESE.search(gloss) else name
        link, kb_kind = None, _KB_KINDS.get(kind, kind)
        if linker := self._linker:
            forms = filter(linker.candidates, [*spellings(name), *spellings(english)])
            if form := next(forms, None):
                link = linker.link(form, self._document.text, mention.start, kb_kind)
        if author:  # a user name, in which "Mr." and "_" count
            key = key_of(name) if parse(name, kind).lone else _spelling(name, kind)
        elif parse(english, kind).lone and not _CHINESE.search(english):
            key = f"{_spelling(english, kind)} {self._document.id}"
        else:
            key = _spelling(english, kind)
        entity = _Entity(kind, link, link or f"{kb_kind} {key}")
        for form in (name, gloss) if gloss and (english == gloss or gloss.isupper()) else (name,):
            self._by_name[key_of(form)] = entity
            self._directory.add(form, kind, len(self._named_ones))
        self._named_ones.append(entity)
        return entity

    def _shortened(self, name: str, kind: str) -> _Entity | None:
        """The latest entity that the name is short for. A bare surname's kind is often mistaken."""
        found = self._directory.find(name, kind)
        if not found and " " not in name:
            found = self._directory.find(name, "PER")
        return max((self._named_ones[n] for n in found), key=lambda e: e.end, default=None)

    def _nominal(self, noun: str, kind: str, start: int) -> _Entity:
        previous, latest = self._previous, self._latest.get(kind)
        if (
            previous
            and previous.kind == kind
            and _RENAMING.fullmatch(self._document.text, previous.end, start)
        ):
            entity = previous
        elif noun.lower() in self._by_noun:
            entity = self._by_noun[noun.lower()]
        elif latest and start - latest.end <= _REACH[kind]:
            entity = latest
        else:
            entity = _Entity(kind, None, f"{self._document.id} {self._document.offset + start}")
        self._by_noun[noun.lower()] = entity
        return entity
