"""Entity discovery and linking: mentions, their entities in a document, and links or NIL keys."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.corpus.stage import Stage
from ielm_fast.entities.names import acronym, key_of
from ielm_fast.errors import SettingsError
from ielm_fast.io.readers.tac import AUTHOR
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.presets import Pace
from ielm_fast.records import Document, Sentence
from ielm_fast.runtime.pipeline import Pipeline, as_document
from ielm_fast.tac.mentions import Encoder, Finder, Found
from ielm_fast.tac.names import plain, variants

LANGUAGES = {"eng": "ENG", "spa": "SPA", "cmn": "CMN"}
_CHINESE = re.compile("[\u3400-\u9fff]")
_SPANISH, _ENGLISH = (
    re.compile(r"\b(?:el|la|los|que|de|en|y)\b"),
    re.compile(r"\b(?:the|of|and|is|in|to)\b"),
)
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
    name: str
    kind: str
    link: str | None
    cluster: str
    end: int = 0  # of its latest mention


def language_of(document: Document) -> str:
    """By TAC's document id, or else by the text."""
    for language, mark in LANGUAGES.items():
        if re.search(rf"(?:^|[_-]){mark}[_-]", document.id, re.IGNORECASE):
            return language
    sample = document.text[:5000]
    counts = {"eng": _ENGLISH, "spa": _SPANISH, "cmn": _CHINESE}
    return max(counts, key=lambda language: len(counts[language].findall(sample)))


def name_key(name: str) -> str:
    """Chinese is read in pinyin, so that 王明 and Wang Ming are one."""
    if _CHINESE.search(name):
        from pypinyin import lazy_pinyin

        name = "".join(lazy_pinyin(name))
    return re.sub(r"\W", "", key_of(name)) or name


class Discoverer(Pipeline[tuple[Sentence, list[Found]], Discovered]):
    """`settings.model` may name a folder with the multilingual encoder."""

    def __init__(
        self, settings: Settings, kb: str | None = None, languages: Sequence[str] = ()
    ) -> None:
        if settings.device != "cpu":
            raise SettingsError("entity discovery runs on the CPU only")
        self._finder, self._languages = (
            Finder(Encoder(settings.model)),
            sorted(languages or LANGUAGES),
        )
        self._linker = Linker(KnowledgeBase(kb)) if kb else None
        super().__init__(settings, Pace(1024, 16_000))

    @property
    def signature(self) -> dict[str, Any]:
        kb = self._linker and self._linker.kb.meta["revision"]
        return {
            "device": "cpu",
            "revision": self._finder.revision,
            "kb": kb,
            "languages": self._languages,
        }

    def stream(self, texts: Any) -> Any:
        """A document in a language that was not asked for counts as empty."""
        from threadpoolctl import threadpool_limits

        documents = (as_document(text, n) for n, text in enumerate(texts))
        # The pipeline's threads fill the cores, and idle BLAS threads would spin on them.
        with threadpool_limits(1, "blas"):
            yield from super().stream(
                d if language_of(d) in self._languages else replace(d, text="") for d in documents
            )

    def _analyse(self, sentences: Sequence[Sentence]) -> list[tuple[Sentence, list[Found]]]:
        return list(zip(sentences, self._finder.find([s.text for s in sentences]), strict=True))

    def _finisher(
        self, document: Document
    ) -> Callable[[tuple[Sentence, list[Found]]], list[Discovered]]:
        return _Entities(document, self._linker).add


class _Entities:
    """Groups one document's mentions as they come."""

    def __init__(self, document: Document, linker: Linker | None) -> None:
        self._document, self._linker = document, linker
        self._by_name: dict[str, _Entity] = {}  # also by their short forms
        self._by_noun: dict[str, _Entity] = {}
        self._latest: dict[str, _Entity] = {}  # the named one of each kind
        self._previous: _Entity | None = None

    def add(self, analysis: tuple[Sentence, list[Found]]) -> list[Discovered]:
        (sentence, found), text, offset = analysis, self._document.text, self._document.offset
        at = sentence.offset - offset
        if text[at - 1 : at] == AUTHOR:
            found = [Found(0, len(sentence.text), "PER", "NAM", 1.0)]
        rows = []
        for mention, following in zip(found, [*found[1:], None], strict=False):
            if mention.kind == "MISC":
                continue
            start, end = at + mention.start, at + mention.end
            string = plain(text[start:end])
            if mention.form == "NOM":
                entity = self._nominal(string, mention.kind, start)
            else:
                glossed = following and _GLOSS.fullmatch(
                    sentence.text, mention.end, following.start
                )
                gloss = (
                    sentence.text[following.start : following.end]
                    if following and glossed
                    else None
                )
                entity = self._named(html.unescape(string), gloss, mention.kind, start)
                self._latest[entity.kind] = entity
            entity.end, self._previous = end, entity
            confidence = max(round(mention.confidence, 3), 0.001)
            place = (sentence.doc_id, sentence.source, string, offset + start, offset + end)
            rows.append(
                Discovered(
                    *place, entity.kind, mention.form, entity.link, entity.cluster, confidence
                )
            )
        return rows

    def _named(self, name: str, gloss: str | None, kind: str, start: int) -> _Entity:
        """`gloss` is the name in brackets after this one: its acronym, or its English form."""
        if known := self._by_name.get(key_of(name)):
            return known
        english = gloss if gloss and _CHINESE.search(name) and not _CHINESE.search(gloss) else name
        link = None
        if linker := self._linker:
            forms = (
                form for form in [*variants(name), *variants(english)] if linker.candidates(form)
            )
            if form := next(forms, None):
                link = linker.link(form, self._document.text, start, _KB_KINDS.get(kind, kind))
        # A lone given name or surname may be anyone, so it is not joined across documents.
        lone = kind == "PER" and len(english.split()) == 1 and not _CHINESE.search(english)
        author = self._document.text[start - 1 : start] == AUTHOR
        scope = self._document.id if lone and not author else ""
        entity = _Entity(
            name, kind, link, link or f"{_KB_KINDS.get(kind, kind)} {name_key(english)} {scope}"
        )
        words = re.split(r"[ ·]", name)
        shorter = (
            [words[0], words[-1]]
            if kind == "PER"
            else [variants(name)[-1], acronym(name) * (len(words) > 1)]
        )
        if gloss and (english == gloss or gloss.isupper()):
            shorter.append(gloss)
        self._by_name |= {key_of(form): entity for form in (name, *shorter) if form}
        return entity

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
            entity = _Entity(
                noun, kind, None, f"{self._document.id} {self._document.offset + start}"
            )
        self._by_noun[noun.lower()] = entity
        return entity


@dataclass(frozen=True)
class EdlStage(Stage):
    kb: str | None = None
    languages: tuple[str, ...] = ()

    @property
    def record(self) -> type:
        return Discovered

    @property
    def shard_characters(self) -> int:
        return 1 << 17

    def load(self) -> Discoverer:
        return Discoverer(self.settings, self.kb, self.languages)
