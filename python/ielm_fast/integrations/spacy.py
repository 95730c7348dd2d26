"""`nlp.add_pipe("ielm")`: the triples of a `Doc`, as its own spans."""

from dataclasses import asdict, dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ielm_fast.extractor import Extractor
from ielm_fast.records import Qualifier, Triple

KEY = "ielm"


@dataclass
class DocTriple:
    """A slot may lie in several spans, and a relation that is only implied in none."""

    subject: list[Span]
    relation: list[Span]
    object: list[Span]
    qualifiers: list[list[Span]]
    triple: Triple


class Component:
    """Fills `doc._.triples`, and `doc.spans["ielm"]` with every slot's spans, labelled."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._extractor = Extractor(**settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Any, batch_size: int = 1000) -> Any:
        for batch in minibatch(docs, batch_size):
            for doc, triples in zip(
                batch, self._extractor.pipe(d.text for d in batch), strict=True
            ):
                # Plain data, so that the Doc can be saved and sent between processes.
                doc.user_data[KEY] = [asdict(triple) for triple in triples]
                doc.spans[KEY] = [
                    span
                    for found in _triples(doc)
                    for slot in (found.subject, found.relation, found.object, *found.qualifiers)
                    for span in slot
                ]
                yield doc


def _triples(doc: Doc) -> list[DocTriple]:
    def spans(offsets: Any, label: str) -> list[Span]:
        found = (
            doc.char_span(start, end, label, alignment_mode="expand") for start, end in offsets
        )
        return [span for span in found if span is not None]

    results = []
    for stored in doc.user_data.get(KEY, ()):
        triple = Triple(**{**stored, "qualifiers": [Qualifier(**q) for q in stored["qualifiers"]]})
        results.append(
            DocTriple(
                spans(triple.subject_spans, "subject"),
                spans(triple.relation_spans, "relation"),
                spans(triple.object_spans, "object"),
                [spans(qualifier.spans, qualifier.role) for qualifier in triple.qualifiers],
                triple,
            )
        )
    return results


@Language.factory(KEY, default_config={"settings": {}})
def make_component(nlp: Language, name: str, settings: dict[str, Any]) -> Component:
    if not Doc.has_extension("triples"):  # another package's stays as it is
        Doc.set_extension("triples", getter=_triples)
    return Component(settings)
