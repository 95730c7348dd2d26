"""From parsed text and the public data sets to the entity model's folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path

import torch
from spacy.tokens import Doc

from ielm_fast.datasets.relations import Passage
from ielm_fast.model import folder
from ielm_fast.runtime.files import write_json
from ielm_fast.runtime.progress import Progress
from ielm_fast.training import parsing, pretrained
from ielm_fast.training.entities import examples, learner
from ielm_fast.training.export import export_network
from ielm_fast.training.loop import Schedule, fit

_LEAST_FACTS = 20  # of a relation in Re-DocRED, for it to be learned
_RATE = 1.2e-3


def train_tagger(
    shards: Sequence[Path],
    knowledgenet: Iterable[tuple[Doc, Passage]],
    docred: Sequence[Passage],
    out: Path,
    steps: int,
    progress: Progress,
) -> None:
    """Starts from the default model's encoder. `shards` hold parses of plain text."""
    counts = Counter(fact.predicate for passage in docred for fact in passage.facts)
    wikidata = sorted(name for name, count in counts.items() if count >= _LEAST_FACTS)
    relations = [*examples.KNOWLEDGENET, *wikidata]
    plain = [examples.from_parse(doc) for path in shards for doc in parsing.read_shard(path)]
    sources = [
        (plain, 0.38),
        ([example for example in plain if example.feminine] or plain, 0.1),
        ([examples.from_parse(doc, passage) for doc, passage in knowledgenet], 0.28),
        ([one for passage in docred for one in examples.from_docred(passage, wikidata)], 0.24),
    ]
    torch.manual_seed(0)
    lexicon = folder.read_lexicon(folder.SHIPPED)
    model = learner.Learner(pretrained.resumed(folder.SHIPPED), len(relations))
    stream = partial(learner.stream, sources, relations, lexicon)
    done = fit(model, stream, lexicon, Schedule(steps, _RATE), out / "work/entities.safetensors")
    for _ in progress(done, steps, "training"):
        pass
    config = {
        "format": folder.FORMAT,
        "revision": export_network(model.network, islice(stream(0), 8), out),
        "dimensions": asdict(model.network.size),
        "relations": relations,
        "pairs": {
            name: values.detach().double().round(decimals=5).tolist()
            for name, values in model.pairs.items()
        },
    }
    write_json(out / folder.CONFIG, config)


def lemmas(shards: Sequence[Path]) -> dict[str, str]:
    """Each inflected word's lemma, and for a word that is as a rule an adjective or adverb, ""."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for doc in chain.from_iterable(map(parsing.read_shard, shards)):
        for token in doc:
            if token.text.islower() and token.text.isalpha():
                seen[token.text]["" if token.pos_ in ("ADJ", "ADV") else token.lemma_.lower()] += 1
    usual = {word: counts.most_common(1)[0][0] for word, counts in sorted(seen.items())}
    return {word: lemma for word, lemma in usual.items() if lemma != word}
