"""Mentions, and which of them stand for one thing within a document."""

import json
import shutil
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ielm_fast import Document, Extractor, presets
from ielm_fast._core import Ranker
from ielm_fast.config import Settings
from ielm_fast.datasets.gap import Puzzle
from ielm_fast.datasets.gum import Coreferent, GoldMention
from ielm_fast.entities.coreference import RANKER, Coreference
from ielm_fast.errors import ModelError
from ielm_fast.evaluation import coreference as evaluation
from ielm_fast.model.folder import SHIPPED
from ielm_fast.text.sentences import split_sentences
from ielm_fast.training import coreference as training

FORMAT_1 = Path(__file__).parent / "stored/0.2.0/model"


@pytest.fixture(scope="module")
def coreference():
    return Coreference(Settings(), presets.load(Settings()))


@pytest.fixture(scope="module")
def mentions(coreference):
    def find(text, title=None):
        passages = evaluation.passages_of([(text, title)], split_sentences)
        return evaluation.by_document(coreference.analyse(passages))[0]

    return find


def marked(mentions, text, title=None):
    """The mention that ends where the text has a star."""
    end = text.index("*")
    return next(m for m in mentions(text.replace("*", ""), title) if m.end == end)


def test_mentions_have_forms_types_and_spans(mentions):
    text = "On 4 May 2011, Helen Marsh sold her shares in Microsoft for $40 million in London."
    assert [(m.text, m.form, m.type) for m in mentions(text) if m.text != "shares"] == [
        ("4 May 2011", "name", "DATE"),
        ("Helen Marsh", "name", "PER"),
        ("her", "pronoun", "PER"),
        ("Microsoft", "name", "ORG"),
        ("$40 million", "name", "MONEY"),
        ("London", "name", "LOC"),
    ]
    assert all(text[m.start : m.end] == m.text for m in mentions(text))


@pytest.mark.parametrize(
    "text",
    [
        'Her songs included "*Leave the Light to Joan*" and others.',
        "The city also houses the *Supreme Court of Estonia*.",
        "He won a medal at the *2002 Winter Olympics*.",
        "Yates ran for the *United States Senate*.",
        "It is a bird in the finch family, *Fringillidae*.",
    ],
)
def test_a_name_is_not_cut_short(mentions, text):
    names = [m.text for m in mentions(text.replace("*", "")) if m.form == "name"]
    assert text.split("*")[1] in names


def test_a_numbered_forebear_is_not_the_topic(mentions):
    text = "The son of Otto VIII Rask*, he ruled Livonia."
    assert marked(mentions, text, "Otto Rask").cluster != 0


def test_an_escaped_name_is_whole(mentions):
    text = "She worked for Johnson &amp; Johnson in 1990."
    name = next(m for m in mentions(text) if m.form == "name")
    assert (name.text, text[name.start : name.end]) == ("Johnson & Johnson", text[15:36])


@pytest.mark.parametrize(
    ("antecedent", "text"),
    [
        ("Helen Marsh", "Helen Marsh teaches chemistry. She* owns a vineyard."),
        ("Peter Dunn", "Helen Marsh met Peter Dunn in Leeds. He* was a chemist."),
        ("Helen Marsh", "When she* was ten, Helen Marsh moved to Leeds."),
        ("A nurse", "A nurse found a wallet. She* called the police."),
        ("Helen Marsh and Peter Dunn", "Helen Marsh and Peter Dunn married. They* moved to Leeds."),
        ("Dunn Motors", "Dunn Motors closed its* plant in Leeds."),
        ("Helen Marsh", "Helen Marsh teaches chemistry. Dr. Marsh* owns a vineyard."),
        ("Helen Marsh", "Peter Marsh hired Helen Marsh in 1990. Ms. Marsh* left in 1995."),
        ("Peter Marsh", "Peter Marsh hired Helen Marsh in 1990. Mr. Marsh* left in 1995."),
        ("Helen Anne Marsh", "Helen Anne Marsh is a chemist. Helen Marsh* lives in Leeds."),
        ("Dunn Motors Ltd", "Dunn Motors Ltd makes vans. Last year Dunn Motors* hired ten people."),
        ("Leeds Water Board", "The Leeds Water Board met on Monday. The LWB* raised its prices."),
        ("Bureau of Tides", "The Bureau of Tides (BUTI) met in May. BUTI* hired ten people."),
        ("Leeds Rovers", "He signed for the Leeds Rovers in 1990. The Rovers* sold him in 1994."),
        ("Dunn Motors", "Dunn Motors makes vans in Leeds. The company* employs 90 people."),
        ("Dunn Motors Ltd", 'Dunn Motors Ltd (the "Seller") makes vans. The Seller* shall pay.'),
        ("Salt Harbour", "Salt Harbour is a 1998 thriller. The film* was shot in Wales."),
        ("University of Leeds", "The University of Leeds grew fast. The university* has a farm."),
    ],
)
def test_a_mention_gets_its_antecedent(mentions, antecedent, text):
    assert marked(mentions, text).antecedent == antecedent


@pytest.mark.parametrize(
    "text",
    [
        "She* owns a vineyard.",
        "The printer broke down in March. He* was furious.",
        "Microsoft opened an office in Leeds. She* works there.",
        "Mr. Dunn owns a vineyard. She* sells the grapes.",
        "Peter Dunn owns a vineyard. He sells grapes. He likes wine. She* does not.",
        "Peter Marsh owns a vineyard. Mrs. Marsh* sells the grapes.",
        "Helen Marsh owns a vineyard. Peter Marsh* sells the grapes.",
        "Robert Hall built a mill. The novelist Robert Louis Hall* grew up there.",
        "Robert Louis Hall wrote novels. His grandfather Robert Hall* built a mill.",
        "The museum opened in 1990. It* is hard to say why people come.",
        "Salt Harbour is a 1998 thriller. The screenplay* was written in Wales.",
        "Dunn Motors makes vans in Leeds. The government* raised taxes.",
        "George Washington was a surveyor. Many senators live in Washington*.",
        "The Bank of Leeds failed in 1990. Leeds* lost many jobs.",
    ],
)
def test_what_has_no_antecedent_gets_none(mentions, text):
    assert marked(mentions, text).antecedent is None


def test_namesakes_stay_apart(mentions):
    text = "Peter Dunn died in 1950. Peter Dunn Jr. hired the novelist Peter James Dunn in 1990."
    assert len({m.cluster for m in mentions(text) if "Dunn" in m.text}) == 3


def test_a_description_keeps_its_own_cluster_and_names_the_other(mentions):
    name, noun, *_ = mentions("Helen Marsh, a chemist, lives in Leeds.")
    assert noun.describes == name.cluster != noun.cluster
    assert all(m.describes is None for m in mentions("Helen Marsh is not a chemist."))


@pytest.mark.parametrize(
    ("title", "text", "antecedent"),
    [
        ("Peter Dunn", "He* was born in Leeds in 1950.", "Peter Dunn"),
        ("Peter Dunn (chemist)", "In 1970 Dunn* moved to Leeds.", "Peter Dunn"),
        ("Bill Dunn", "William Henry Dunn* is an English chemist.", None),
        ("Salt Harbour (1998 film)", "The film* was shot in Wales.", "Salt Harbour"),
        ("Nobody Came Home", "Nobody Came Home* is a 1998 thriller.", None),
        ("Nobody Came Home", "Nobody Came Home is a novel. It* won a prize.", "Nobody Came Home"),
        ("Where Is Home", '"Where is home" is a 1998 song. It* sold well.', "Where is home"),
        ("Dover, Ohio", "Dover* is a city in Ohio.", None),
        ("Otter", "Most people have never seen an otter*.", None),
        ("Peter Dunn", "Peter Dunn is the son of Mark Dunn. In 1970 Dunn* moved.", "Peter Dunn"),
        (
            "Peter Dunn",
            "Born in Hull as the son of Helen Dunn, Dunn* studied in Leeds.",
            "Peter Dunn",
        ),
        ("Ana Ruiz Vega", "Ana Ruiz Vega is a lawyer. Ruiz* lives in Lima.", "Ana Ruiz Vega"),
        ("Helen Dunn", "Helen Dunn is a poet. Helen Marsh* was born in Leeds.", None),
        ("Olav IV of Norway", "Olav* was born in Bergen.", "Olav IV of Norway"),
        (
            "Helen Dunn",
            "Helen Dunn is a poet. The daughter of the painter Kim Marsh, she* was born in Leeds.",
            "Helen Dunn",
        ),
    ],
)
def test_the_title_is_the_topic(mentions, title, text, antecedent):
    mention = marked(mentions, text, title)
    assert (mention.cluster, mention.antecedent) == (0, antecedent)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Quarterly Sales Report", "He said that the figures were bad. It is late."),
        ("Microsoft buys a farm", "Microsoft bought a farm. It paid in cash."),
        ("Peter Dunn", "Helen Marsh was born in Leeds. She studied chemistry."),
        ("Leeds", "The University of Leeds has a farm."),
        *((title, "He left. It rained.") for title in ["", " ", "()", "(", "\ud800", "a " * 500]),
    ],
)
def test_a_title_takes_nothing_that_is_not_its_own(mentions, title, text):
    assert 0 not in [mention.cluster for mention in mentions(text, title)]


def resolved(triples):
    return {(t.subject, t.subject_resolved) for t in triples if t.subject_resolved}


@pytest.mark.parametrize("settings", [{}, {"preset": "paper"}])
def test_slots_are_resolved_and_keep_their_own_text(settings):
    text = "Mara Lind teaches chemistry. She owns a vineyard. Lind sold the grapes."
    found = Extractor(resolve_pronouns=True, **settings)(text)
    assert resolved(found) == {("She", "Mara Lind"), ("Lind", "Mara Lind")}
    plain = Extractor(**settings)(text)
    assert [(str(t), t.subject_spans) for t in found] == [(str(t), t.subject_spans) for t in plain]
    assert not resolved(plain)


def test_what_is_unsure_stays_unresolved():
    text = "She owns a vineyard. Mara Lind met Jon Lind. Lind sold the grapes."
    assert [t.subject_resolved for t in Extractor(resolve_pronouns=True)(text)] == [None] * 3


def test_a_model_of_format_1_takes_its_names_from_the_shipped_one():
    text = "Mara Lind teaches chemistry. She owns a vineyard."
    settings = {"model": str(FORMAT_1), "threshold": 0}
    extractor = Extractor(resolve_pronouns=True, **settings)
    assert list(map(str, extractor(text))) == list(map(str, Extractor(**settings)(text)))
    assert Extractor().engine.revision in extractor.signature["revision"]


def test_results_depend_on_neither_batches_nor_other_documents():
    story = "Mara Lind teaches chemistry. She owns a vineyard. Lind sold her grapes. " * 120
    documents = [Document(story, "a"), Document("She owns a boat.", "b"), Document(story, "c")]
    alone, together = (Extractor(resolve_pronouns=True, threads=n) for n in (1, 3))
    expected = [alone(document) for document in documents]
    assert list(together.pipe(documents)) == expected
    assert resolved(expected[0][-9:]) >= {("She", "Mara Lind")}
    assert not resolved(expected[1])


def test_any_text_gives_well_formed_mentions(coreference):
    random = Random(0)
    words = """he she it they her its I the a The Mr. Ms. Helen Marsh Dunn Motors LWB film company
        is was and of 's , , . ( ) " “ ” 1990 $ 5 &amp; \ufffc É 王 - said""".split()

    def draw(most):
        return " ".join(random.choices(words, k=random.randrange(most)))

    texts = [(draw(90), draw(6)) for _ in range(300)] + [(draw(9000).replace(".", ""), "Marsh")]
    analysis = coreference.analyse(evaluation.passages_of(texts, split_sentences))
    for (text, _), found in zip(texts, evaluation.by_document(analysis), strict=True):
        assert all(0 <= m.start < m.end <= len(text) and m.cluster >= 0 for m in found)
        assert all(one.end < other.end for one, other in pairwise(found))
        names = [m for m in found if m.form == "name"]
        assert all(one.end <= other.start for one, other in pairwise(names))


def test_the_weights_are_those_of_the_chosen_folder(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    path, text = folder / RANKER, "Mara Lind teaches chemistry. She owns a vineyard."
    stored = json.loads(path.read_bytes())
    path.write_text(json.dumps(stored | {"thresholds": [2] * len(stored["thresholds"])}))
    timid, shipped = (Extractor(resolve_pronouns=True, model=m) for m in (str(folder), None))
    assert resolved(shipped(text)) and not resolved(timid(text))
    assert timid.signature["revision"] != shipped.signature["revision"]
    changes = [{"outputs": [1]}, {"thresholds": [float("nan")] * 5}, {"categories": {"a": "b"}}]
    for content in ["", "[]", "{}", *(json.dumps(stored | change) for change in changes)]:
        path.write_text(content)
        with pytest.raises(ModelError, match=r"coreference\.json is damaged"):
            Extractor(resolve_pronouns=True, model=str(folder))
    path.write_text('{"format": 9}')
    with pytest.raises(ModelError, match="has format 9"):
        Extractor(resolve_pronouns=True, model=str(folder))
    path.unlink()
    with pytest.raises(ModelError, match=r"has no coreference\.json"):
        Extractor(resolve_pronouns=True, model=str(folder))


def test_the_measures_count_right_wrong_and_missed_pronouns(mentions):
    text = "Helen Marsh teaches chemistry. She owns a vineyard. She sells grapes.\n"
    name, first, second = (0, 11), (31, 34), (52, 55)
    gold = [(name, "a", "name"), (first, "a", "pronoun"), (second, "b", "pronoun")]
    document = Coreferent(text, [GoldMention(s, s, own, "person", form) for s, own, form in gold])
    scores = evaluation.score_pronouns([document], [mentions(text)])
    assert (scores["precision"], scores["recall"]) == (0.5, 1)
    puzzles = [Puzzle(text, first, [(name, own), ((20, 29), not own)], "") for own in (True, False)]
    assert evaluation.score_puzzles(puzzles, [mentions(text)] * 2)["f1"] == 0.5


def test_fitting_teaches_the_native_ranker(coreference):
    """Against all habit, these puzzles' pronouns stand for the object."""
    random, names = Random(0), ["Peter Dunn", "James Hall", "David Brook", "Robert Lane"]
    puzzles = []
    for one, other in (random.sample(names, 2) for _ in range(200)):
        text = f"{one} met {other} in Leeds. He was a chemist."
        spans = [(at := text.index(word), at + len(word)) for word in (one, other, "He")]
        puzzles.append(Puzzle(text, spans[2], [(spans[0], False), (spans[1], True)], ""))
    corpus = training.puzzle_corpus(coreference.model, puzzles * 4, seen=False)
    ranker = training.fit_network([corpus]).ranker()
    ranker.resolve(corpus.analysis)
    found = evaluation.by_document(corpus.analysis)
    assert evaluation.score_puzzles(puzzles * 4, found)["f1"] == 1
    assert np.frombuffer(ranker.trace(corpus.analysis)[1], np.uint8).max() < Ranker.SHAPE[1]


@pytest.mark.parametrize(
    ("name", "least"), [("pronouns", 0.75), ("gap", 0.68), ("english-names", 0.78)]
)
def test_quality_on_unseen_text(ielm, data, name, least):
    (scores,) = ielm("benchmark", name, "--data", data, "--json").rows
    assert scores.get("snippet", scores)["f1"] > least
