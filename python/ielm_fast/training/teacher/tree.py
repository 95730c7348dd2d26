"""A dependency tree over the words that the student sees."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from spacy.tokens import Doc, Token

from ielm_fast.records import Span
from ielm_fast.text.words import canonical, word_spans

NOMINAL = frozenset(["NOUN", "PROPN", "PRON", "NUM"])
VERBAL = frozenset(["VERB", "AUX"])
SUBJECTS = frozenset(["nsubj", "nsubjpass", "csubj", "csubjpass"])
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])


@dataclass(eq=False, slots=True)
class Word:
    i: int
    text: str
    form: str
    lemma: str
    pos: str
    tag: str
    dep: str
    entity: str
    inside_entity: bool  # it goes on the name that the word before it is part of
    span: Span  # in the text that was parsed
    sentence: list["Word"] = field(repr=False)
    head: "Word" = field(init=False, repr=False)  # a root is its own head
    children: list["Word"] = field(default_factory=list, repr=False)

    def kids(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def kid(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self, without: Container["Word"] = ()) -> list[int]:
        found, waiting = [], [self]
        while waiting:
            word = waiting.pop()
            found.append(word.i)
            waiting += [child for child in word.children if child not in without]
        return sorted(found)

    def attach(self, head: "Word", dep: str) -> None:
        if self.head is not self:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        head.children = sorted([*head.children, self], key=lambda word: word.i)

    def lineage(self) -> Iterator["Word"]:
        """This word, its head, and so on up to the root."""
        word = self
        yield word
        while word.head is not word:
            word = word.head
            yield word

    def neighbour(self, step: int) -> str:
        """The form of the word `step` places on, or nothing past either end."""
        return self.sentence[self.i + step].form if 0 <= self.i + step < len(self.sentence) else ""

    @property
    def first_conjunct(self) -> "Word":
        return next(word for word in self.lineage() if word.dep != "conj" or word.head is word)

    @property
    def conjuncts(self) -> list["Word"]:
        """This word and those coordinated with it further on."""
        found = [self]
        for word in found:
            found += word.kids("conj")
        return sorted(found, key=lambda word: word.i)

    @property
    def finite(self) -> bool:
        return self.tag in _FINITE or any(a.tag in _FINITE for a in self.kids("aux", "auxpass"))

    @property
    def past(self) -> bool:
        """Of the nearest finite verb, at or above this word."""
        verb = next((word for word in self.lineage() if word.finite), self)
        return any(word.tag == "VBD" for word in (verb, *verb.kids("aux", "auxpass")))

    @property
    def named(self) -> bool:
        return self.pos == "PROPN" and bool(self.entity)

    @property
    def determiners(self) -> set[str]:
        return {word.form for word in self.kids("det", "predet")}

    @property
    def plural(self) -> bool:
        return self.tag in ("NNS", "NNPS") or self.form in ("they", "we", "you", "these", "those")

    @property
    def relative(self) -> bool:
        return self.form in ("which", "who", "whom", "that") and self.pos != "SCONJ"


def build(doc: Doc, pretokenized: bool) -> list[Word]:
    """Each word takes its analysis from the highest of the parser's tokens that it overlaps."""
    tokens = list(doc)
    depth = [sum(1 for _ in token.ancestors) for token in tokens]
    words: list[Word] = []
    chosen: list[Token] = []
    owner: dict[int, Word] = {}
    cursor, sentence = 0, doc.text
    for start, end in word_spans(sentence, pretokenized):
        text = sentence[start:end]
        while cursor + 1 < len(tokens) and tokens[cursor + 1].idx <= start:
            cursor += 1
        last = cursor
        while last + 1 < len(tokens) and tokens[last + 1].idx < end:
            last += 1
        token = tokens[min(range(cursor, last + 1), key=depth.__getitem__)]
        analysis = (token.lemma_.lower(), token.pos_, token.tag_, token.dep_, token.ent_type_)
        inside = tokens[cursor].ent_iob == 1 or (
            bool(token.ent_type_) and tokens[cursor].idx < start
        )
        word = Word(len(words), text, canonical(text), *analysis, inside, (start, end), words)
        for index in range(cursor, last + 1):
            owner.setdefault(index, word)
        words.append(word)
        chosen.append(token)
    for word, token in zip(words, chosen, strict=True):
        if owner[token.i] is not word:  # a later piece of one token
            word.head, word.dep, word.pos, word.tag = owner[token.i], "piece", "X", "XX"
        else:
            word.head = owner.get(token.head.i, word)
        if word.head is not word:
            word.head.children.append(word)
    return words


def rebuilt(words: Sequence[Word], stand_ins: Mapping[Word, Word] | None = None) -> list[Word]:
    """A new sentence of copies of `words`, which may come from several.

    A word whose head is not among them hangs on the head's stand-in, or else on the head's head.
    """
    sentence: list[Word] = []
    copies = {
        word: replace(word, i=index, sentence=sentence, children=[])
        for index, word in enumerate(words)
    }
    sentence += copies.values()
    stand_ins = stand_ins or {}
    replaced = {new: old for old, new in stand_ins.items()}
    for word, copy in copies.items():
        old = replaced.get(word, word)
        above = (stand_ins.get(head, head) for head in old.lineage() if head is not old)
        copy.head, copy.dep = next((copies[w] for w in above if w in copies), copy), old.dep
        if copy.head is not copy:
            copy.head.children.append(copy)
    return sentence
