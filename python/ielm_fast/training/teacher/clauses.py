"""Candidates around verbs."""

from ielm_fast.model.labels import Label
from ielm_fast.training.teacher import context, cues, lexicon
from ielm_fast.training.teacher.frames import Frame, copula
from ielm_fast.training.teacher.phrases import (
    Argument,
    complement,
    is_name_for,
    phrase,
    role,
    set_off,
    singled_out,
    tidy,
)
from ielm_fast.training.teacher.tree import NOMINAL, SUBJECTS, VERBAL, Word

_NOT_PREDICATES = frozenset("""aux auxpass amod compound prep nmod acomp piece oprd attr""".split())
_CONNECTIVES = frozenset(
    """however thus therefore so moreover furthermore nevertheless nonetheless meanwhile indeed
    instead yet hence also too anyway otherwise additionally consequently similarly likewise
    accordingly besides rather even though well respectively actually
    e.g. i.e.""".split()
)
_PARTICIPLE_HELPERS = frozenset(["being", "having", "been"])
_SEQUENCE = frozenset(["after", "before", "upon", "since", "despite", "by", "while"])
_ASIDES = frozenset("example instance addition fact course particular contrast turn".split())
_SETTINGS = frozenset("way time reason day year moment extent".split())  # "the way she sang"


def verb_frame(verb: Word) -> Frame | None:
    if verb.pos not in VERBAL or verb.dep in _NOT_PREDICATES or _continuation(verb):
        return None
    if verb.dep == "conj" and verb.neighbour(-1) in ("than", "of"):
        return None  # "rather than own it"
    return _Clause(verb).frame()


def _continuation(verb: Word) -> Word | None:
    """The verb that ends this one's relation, as in "refused to grant" or "is able to run"."""
    if verb.kid("dobj", "attr", "ccomp", "dative"):
        return None
    for holder in verb.kids("acomp") or [verb]:
        if any(degree.form in ("too", "enough") for degree in holder.kids("advmod")):
            return None
        for child in holder.kids("xcomp"):
            if child.pos in VERBAL and child.i > holder.i and not child.kid(*SUBJECTS):
                return None if set_off(child) else child
    return None


def _referent(noun: Word) -> Word:
    """In "Ada is a poet who sings" and "Ada, a poet who sings", the singer is Ada."""
    if noun.pos != "NOUN" or not any(det.form in ("a", "an") for det in noun.kids("det")):
        return noun
    head = noun.head
    named = head if noun.dep == "appos" else None
    if noun.dep == "attr" and not head.kid("neg", "aux") and head.dep == "ROOT":
        named = head.kid("nsubj")
    return named if named and named.pos in ("PROPN", "NOUN") and not named.kid("conj") else noun


def _doer(verb: Word) -> Word | None:
    """The subject of "sell" in "made Ada sell the boat" and "asked Ada to sell the boat"."""
    head = verb.head
    if verb.finite or verb.tag != "VB" or head.lemma not in lexicon.CAUSING or head.i > verb.i:
        return None
    doer = {"ccomp": verb.kid("nsubj"), "xcomp": head.kid("dobj")}.get(verb.dep)
    return doer if doer and doer.tag not in ("WP", "WDT") and doer.form != "'s" else None


def _name_of(noun: Word) -> Word:
    """In "its founder, Ada Orlo, died", it is Ada Orlo who died."""
    if not noun.named and noun.pos in ("NOUN", "PROPN") and not noun.kid("conj"):
        for name in noun.kids("appos")[:1]:
            if is_name_for(name):
                return name
    return noun


class _Clause:
    def __init__(self, verb: Word) -> None:
        self.verb = verb
        self.sentence = verb.sentence
        self.chain = [verb]  # from the verb that has the subject down to the anchor
        self.relation: list[int] = []
        self.skipped: set[Word] = set()
        while True:
            top = self.chain[0].first_conjunct
            above = top.head.head if top.head.dep == "acomp" else top.head
            if top.dep != "xcomp" or _continuation(above) is not top:
                break
            self.skipped.add(top)
            self.chain[:0] = [above] if above is top.head else [above, top.head]
        self.top = self.chain[0]
        self.implied = "_"
        self.antecedent: Word | None = None
        self.governors: tuple[Word, ...] = ()  # verbs above the relation, with another subject
        self.skipped.update(self.chain)
        self.kind = self.top.first_conjunct.dep
        if self.kind == "relcl":
            self.antecedent = self.top.first_conjunct.head
        self.subject = self._find_subject()
        for word in self.chain:
            self.relation += self._verb_group(word)

    def _find_subject(self) -> Word | None:
        first = self.top.first_conjunct
        if doer := _doer(first):
            self.kind, self.governors = "caused", context.chain_to(first.head)
            self.skipped.update(self.top.kids("aux", *SUBJECTS), first.kids("aux"))
            return doer
        for verb in self.top.lineage():
            bare = verb.dep == "conj" and verb.tag == "VB" and not verb.kid(*SUBJECTS, "aux")
            if bare and verb.head.tag in ("VBZ", "VBD", "VBG") and not verb.head.kid("xcomp"):
                return None  # "I am in, so call me"
            if subject := verb.kid(*SUBJECTS) or verb.kid("expl"):
                self.skipped.add(subject)
                participle = verb.tag in ("VBG", "VBN") and self.kind in ("advcl", "ROOT")
                headline = self.kind == "ROOT" and any(w.form == "to" for w in verb.kids("aux"))
                subjunctive = verb.tag == "VB" and any(w.form == "that" for w in verb.kids("mark"))
                if not (verb.finite or participle or headline or subjunctive):
                    return None
                if not (verb.finite or subjunctive):
                    self.implied = copula(subject)
                if subject.relative and self.antecedent:
                    self.antecedent = _referent(self.antecedent)
                    return self.antecedent if self.antecedent.pos not in VERBAL else None
                asking = any(
                    w.tag in ("WP", "WP$", "WDT") for w in (subject, *subject.kids("det", "poss"))
                )
                return None if asking or self._is_dummy(subject) else subject
            if verb is first:
                break
        helpers = {helper.form for helper in first.kids("aux", "auxpass")}
        if self.top.tag not in ("VBG", "VBN") or first.finite or not helpers <= _PARTICIPLE_HELPERS:
            return None
        above = (
            first.head.head if self.kind == "pcomp" and first.head.form in _SEQUENCE else first.head
        )
        if first.form in lexicon.PREPOSITIONAL and (self.kind != "acl" or first.tag == "VBG"):
            return None
        if self.kind == "acl" and first.head.pos in NOMINAL:
            subject = self.antecedent = _referent(first.head)
        elif self.kind in ("advcl", "pcomp") and above.pos in VERBAL:
            marks = {mark.form for mark in first.kids("mark")}
            if marks & {"as", "if", "unless"}:
                return None  # "as noted above" is not about the subject
            owners = (verb.kid("nsubj", "nsubjpass") for verb in above.lineage())
            subject = next(filter(None, owners), None)
            if subject is None or subject.relative:
                return None
            if first.head.form == "by" and subject.dep == "nsubjpass":
                return None
            if subject.dep == "nsubjpass" and first.tag == "VBG" and not subject.named:
                return None  # in "was cut, leaving a stump", it is the cutting that leaves it
        else:
            return None
        if "having" not in helpers:
            self.skipped.update(first.kids("auxpass"))  # "being" gives way to the implied verb
            done = self.top.form == "born" or (bool(self.top.kid("agent")) and self.kind == "acl")
            self.implied = copula(subject, first.past or done)
        self.kind += self.top.tag
        return subject

    def _is_dummy(self, subject: Word) -> bool:
        """ "It is easy to see the point" says nothing of "it"."""
        adjective = self.top.kid("acomp")
        if subject.form != "it" or self.top.lemma != "be" or adjective is None:
            return False
        later = [*self.top.kids("xcomp", "ccomp"), *adjective.kids("xcomp", "ccomp")]
        later += [clause for clause in self.top.kids("advcl") if clause.tag == "VB"]
        extraposed = any(clause.i > adjective.i for clause in later)
        return extraposed and not (cues.raises(adjective) and len(self.chain) > 1)

    def _verb_group(self, verb: Word) -> list[int]:
        group = [w for w in verb.kids("aux", "auxpass", "neg", "prt") if w not in self.skipped]
        shares = verb.dep == "conj" and not verb.kid("aux", *SUBJECTS) and verb.head.pos in VERBAL
        if shares and verb.tag in ("VB", "VBN", "VBG"):
            first = verb.first_conjunct
            if first.tag == verb.tag and not verb.kid("auxpass"):
                passive = () if verb.kid("dobj") and first.lemma != verb.lemma else ("auxpass",)
                contrast = any(c.form == "but" for c in verb.head.kids("cc"))
                group += first.kids("aux", *passive, *(() if contrast else ("neg",)))
        group = [w for w in group if not (w.dep == "neg" and w.neighbour(1) in ("only", "just"))]
        group = [w for w in group if not (self.governors and w in self.skipped)]
        self.skipped.update(group)
        return [verb.i, *(index for word in group for index in word.subtree())]

    def _phrase(self, head: Word) -> tuple[int, ...]:
        """A relative pronoun gives way to its antecedent."""
        if self.antecedent and (head is self.antecedent or head.relative):
            noun = self.antecedent
            clause = self.top.first_conjunct
            later = [
                c for c in noun.children if c.i >= clause.i or c.dep in ("cc", "conj", "preconj")
            ]
            if self.top.tag != "VBZ" and noun.kid("conj") and noun.conjuncts[-1].i < clause.i:
                later = [c for c in later if c.i >= clause.i]
            return phrase(noun, clauses=False, without=later)
        if (name := _name_of(head)) is not head and head is self.subject:
            return phrase(name, clauses=False)
        return phrase(head, names=True)

    def _dependents(self) -> list[Word]:
        found = [c for word in self.chain for c in word.children if c not in self.skipped]
        if self.top.dep == "conj" and not self.top.kid(*SUBJECTS):
            # "In May she wrote and sent letters": both verbs get the date and the letters.
            own = {role(c) for c in found if c.dep in ("prep", "npadvmod", "advmod")} - {
                Label.OTHER
            }
            for fronted in self.top.first_conjunct.kids("prep", "npadvmod"):
                if self.subject and fronted.i < self.subject.i and role(fronted) not in own:
                    found.append(fronted)
        return sorted({*found, *self._shared_complements()}, key=lambda word: word.i)

    def _shared_complements(self) -> list[Word]:
        """In "reads, checks and files the forms", all three verbs have the forms."""
        verbs = self.verb.first_conjunct.conjuncts
        run = [self.verb]
        for other in verbs:
            gap = self.sentence[run[-1].i + 1 : other.i]
            if other.i > run[-1].i and other.tag == self.verb.tag:
                if any(word.dep not in ("cc", "punct") for word in gap):
                    break
                run.append(other)
        passive = self.verb.tag == "VBN" and self.verb.first_conjunct.kid("auxpass")
        deps = ("agent", "prep") if passive else ("dobj", "prep")
        return [
            shared
            for verb in verbs
            for shared in verb.kids(*deps)
            if shared.i > run[-1].i and (verb in run or verb.i < self.verb.i)
            if passive or shared.dep == "dobj" or (verb in run and verb.kid("dobj"))
            if all(other.i > shared.i for other in verbs if other.i > run[-1].i)
        ]

    def frame(self) -> Frame | None:
        if self.subject is None:
            return None
        relation = list(self.relation)
        direct: list[Argument] = []
        adjuncts: list[Argument] = []
        dependents = self._dependents()
        for word in dependents:
            if word.dep == "acomp" and not direct and self._opens(word):
                relation += word.subtree(word.kids("prep"))
                dependents += word.kids("prep")
            elif self._is_light_object(word):
                relation.append(word.i)
            elif word.dep in ("dobj", "attr", "acomp", "oprd"):
                if word.tag in ("WP", "WDT") and not (word.relative and self.antecedent):
                    return None  # "what she wrote in May" does not say what she wrote
                direct.append(Argument(word, self._phrase(word)))
            elif word.dep == "dative" and word.pos != "ADP":
                adjuncts.append(Argument(word, self._phrase(word)))
            elif word.dep in ("ccomp", "xcomp"):
                if self.antecedent and word.subtree()[0] < self.top.i:
                    return None  # "the film that she says he made"
                if not cues.stands_apart(word):
                    direct.append(self._clause(word))
            elif word.dep == "advmod" and self._inside_relation(word, relation):
                if word.form not in _CONNECTIVES - {"also", "yet", "too", "well"}:
                    relation += word.subtree()
            elif adjunct := self._adjunct(word):
                adjuncts.append(adjunct)
        if self.verb.dep == "parataxis" and not direct and cues.reports(self.verb):
            said = tidy(self.verb.head.subtree([self.verb]), self.sentence)
            direct.append(Argument(self.verb.head, said, clause=True))
        if not direct and not adjuncts and not self.verb.kid("auxpass"):
            later = [
                word
                for word in self.verb.kids("advcl")
                if word.i > self.verb.i and not set_off(word)
            ]
            adjuncts += [self._clause(word) for word in later[:1]]
        noun = self.antecedent
        if (
            noun
            and noun is not self.subject
            and (noun.pos == "PRON" or noun.lemma in _SETTINGS or singled_out(noun))
        ):
            return None  # "the best film she saw" does not say that she saw the best film
        if self.kind == "relcl" and self.antecedent and self._lacks_object(dependents, direct):
            direct.append(Argument(self.antecedent, self._phrase(self.antecedent)))
        elif self.antecedent and (direct or adjuncts) and (setting := self._setting()):
            adjuncts.append(Argument(self.antecedent, self._phrase(self.antecedent), setting))
        if not direct and any(mark.form in ("than", "as") for mark in self.top.kids("mark")):
            return None  # "more than she paid in May" has its object elsewhere
        subject = Argument(
            self.subject, self._phrase(self.subject), clause=self.subject.pos in VERBAL
        )
        return self._assemble(subject, relation, direct, adjuncts)

    def _is_light_object(self, word: Word) -> bool:
        """Whether a bare noun makes one verb with the anchor, as in "took part in"."""
        light = self.verb.lemma in ("take", "give", "make", "pay") and word.i == self.verb.i + 1
        bare = word.dep == "dobj" and word.tag == "NN" and not word.children
        return light and bare and any(p.i == word.i + 1 for p in self.verb.kids("prep", "dative"))

    def _setting(self) -> Label | None:
        """What the antecedent is to the verb in "Oslo, where she taught"."""
        openers = {word.form for word in self.top.first_conjunct.kids("advmod")}
        if self.subject is self.antecedent or not self.antecedent or not self.antecedent.entity:
            return None
        return Label.PLACE if "where" in openers else Label.TIME if "when" in openers else None

    def _assemble(
        self,
        subject: Argument,
        relation: list[int],
        direct: list[Argument],
        adjuncts: list[Argument],
    ) -> Frame | None:
        direct, adjuncts = ([a for a in found if a.words] for found in (direct, adjuncts))
        if direct:
            object_ = direct.pop(0)
        elif adjuncts:
            object_ = min(adjuncts, key=self._objecthood)
            adjuncts.remove(object_)
            lead, governed = complement(object_.head)
            movable = object_.head.dep in ("prep", "agent", "dative") and not object_.head.kid(
                "conj"
            )
            if movable and governed and lead[0] > self.verb.i:
                relation += [index for index in object_.words if index <= lead[-1]]
                words = tidy((index for index in object_.words if index > lead[-1]), self.sentence)
                object_ = Argument(governed, words)
                for particle in adjuncts[:]:  # "looks forward to"
                    between = particle.words == (self.verb.i + 1,) == (lead[0] - 1,)
                    if between and particle.head.dep == "advmod":
                        relation += particle.words
                        adjuncts.remove(particle)
        elif len(self.chain) > 1 or self.verb.kid("auxpass"):
            cut = self.verb.i - (self.verb.neighbour(-1) == "to")
            object_ = Argument(self.verb, tuple(i for i in sorted(relation) if i >= cut))
            relation = [index for index in relation if index < cut]
        else:
            return None
        if not subject.words or not object_.words:
            return None
        qualifiers = tuple(q._replace(words=_first_run(q.words)) for q in direct + adjuncts)
        chain = self.chain
        if len(chain) > 1 and not any(word.i in relation for word in self.verb.kids("auxpass")):
            chain = chain if self.verb.i in relation else chain[:-1]
        return Frame(
            self.verb, self.kind, subject, tuple(sorted(set(relation))), object_, qualifiers,
            self.implied, (*self.governors, *chain),
        )  # fmt: skip

    def _objecthood(self, adjunct: Argument) -> tuple[bool, ...]:
        word = adjunct.head
        return (
            adjunct.clause,
            word.i < self.verb.i,
            word.dep == "advmod",
            adjunct.label == Label.TIME,
        )

    @staticmethod
    def _opens(adjective: Word) -> bool:
        """Whether an adjective belongs in the relation, as in "is close to"."""
        governs = any(complement(p)[1] for p in adjective.kids("prep") if p.i == adjective.i + 1)
        return governs and not adjective.kid("conj", "ccomp", "xcomp", "advcl")

    def _inside_relation(self, adverb: Word, relation: list[int]) -> bool:
        before = self.subject is not None and self.subject.i < adverb.i < self.verb.i
        near = before and (adverb.i > min(relation) or adverb.neighbour(1) != ",")
        predicate = self.verb.kid("attr", "acomp") if self.verb.lemma == "be" else None
        near |= predicate is not None and adverb.i == self.verb.i + 1 < predicate.i
        return adverb.tag != "WRB" and (near or cues.is_essential(adverb))

    def _lacks_object(self, dependents: list[Word], direct: list[Argument]) -> bool:
        """Whether the antecedent is the object though no pronoun says so: "the book she wrote"."""
        if direct or self.subject is self.antecedent or self.verb.kid("auxpass"):
            return False
        return not any(word.i < self.top.i for word in dependents if word.dep in ("advmod", "prep"))

    def _clause(self, word: Word) -> Argument:
        words = tidy(
            word.subtree([c for c in word.kids("mark") if c.form == "that"]), self.sentence
        )
        return Argument(word, words, clause=True)

    def _adjunct(self, word: Word) -> Argument | None:
        fronted = word.i < self.top.i
        if cues.denies(word) and word.dep == "prep":
            return Argument(word, phrase(word))
        if fronted and word.pos == "ADJ" and word.dep in ("advcl", "amod", "advmod", "dep"):
            return Argument(word, phrase(word))  # "Subject to approval, ..."
        if word.dep == "advcl":
            attached = not fronted and not set_off(word)
            if not (attached or role(word) == Label.TIME or cues.is_condition(word)):
                return None
            return self._clause(word)._replace(label=role(word))
        if word.dep == "advmod":
            bare = not word.children
            if (bare and word.form in _CONNECTIVES - {"well"}) or word.tag == "WRB":
                return None
        elif word.dep not in ("prep", "agent", "dative", "npadvmod"):
            return None
        elif word.dep == "npadvmod" and set_off(word) and role(word) == Label.OTHER:
            return None  # "..., sir"
        words = phrase(word, names=True)
        clause = False
        if word.dep in ("prep", "agent"):
            governed = complement(word)[1]
            if governed is None:
                return Argument(word, words) if word.children and not fronted else None
            aside = governed.lemma in _ASIDES or (fronted and governed.form == "hand")
            if (aside and len(words) < 5) or cues.cites(word):
                return None
            if governed.relative and self.antecedent:
                return None
            clause = governed.finite
        return Argument(word, words, role(word), clause) if words else None


def _first_run(words: tuple[int, ...]) -> tuple[int, ...]:
    """A qualifier is one unbroken span."""
    return tuple(word for step, word in enumerate(words) if word == words[0] + step)
