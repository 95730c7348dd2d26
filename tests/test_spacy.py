import spacy
from spacy.tokens import Doc


def test_the_spacy_component_survives_serialisation():
    nlp = spacy.blank("en")
    nlp.add_pipe("ielm", config={"settings": {"binary": True}})
    _, doc = nlp.pipe(["", "Ada sent letters to Bob."])
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [found.object[0].text for found in doc._.triples] == ["letters", "Bob"]
    assert (doc.spans["ielm"][0].label_, doc.spans["ielm"][0].text) == ("subject", "Ada")
