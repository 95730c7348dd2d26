"""The linker on held-out Wikipedia documents, and on AIDA."""

import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ielm_fast.config import Settings
from ielm_fast.datasets import links, locate
from ielm_fast.datasets.links import Linked
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.io.readers import dumps, sources
from ielm_fast.io.readers.wikitext import text_and_links
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.staging import building
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.scoring.overlap import measures

FOLDS = 8
TEST_FOLDS = (0, 1)


def fold_of(document: Linked) -> int:
    return zlib.crc32(document.id.encode()) % FOLDS


def wikipedia(data: Path) -> list[Linked]:
    """WNED-Wiki's documents, and the articles of an excerpt of a dump."""
    path = locate(
        data,
        "mediawiki_xml",
        "enwiki-pages-articles-shortened.xml.bz2",
        "https://github.com/piskvorky/gensim (gensim/test/test_data)",
    )
    with sources.Source(path.name, path).open() as stream:
        pages = [page for page in dumps.pages(stream) if page.redirect is None]  # type: ignore[arg-type]
    articles = [(page.title, *text_and_links(page.text)) for page in pages]
    return links.wned(data) + [Linked(title, text, list(found)) for title, text, found in articles]


@contextmanager
def built_from(documents: Sequence[Linked]) -> Iterator[KnowledgeBase]:
    with tempfile.TemporaryDirectory(prefix="ielm-", ignore_cleanup_errors=True) as folder:
        with building(Path(folder)) as staging:
            for document in documents:
                staging.add_article(None, document.text, document.links)
        yield KnowledgeBase(folder)


def score_held_out(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """Each fold is linked with a knowledge base built from the other documents' links.

    A mention is ambiguous if its name has several candidates, the right one among them.
    """
    documents, split = wikipedia(config.data), config.split
    if split != "test":
        documents = [document for document in documents if fold_of(document) not in TEST_FOLDS]
    counts: Counter[str] = Counter()
    for fold in TEST_FOLDS if split == "test" else sorted(set(map(fold_of, documents))):
        with built_from([d for d in documents if fold_of(d) != fold]) as kb:
            linkers = {"prior": Linker(kb, "prior"), "context": Linker(kb)}
            for _, text, gold in (d for d in documents if fold_of(d) == fold):
                for start, end, title in gold:
                    wanted, candidates = (
                        kb.by_title(title),
                        [c.id for c in kb.candidates(text[start:end])],
                    )
                    ambiguous = len(candidates) > 1 and wanted in candidates
                    counts.update(mentions=1, held=wanted is not None, ambiguous=ambiguous)
                    for name, linker in linkers.items():
                        right = linker.link(text[start:end], text, start) == wanted
                        counts.update({name: right, f"ambiguous {name}": right and ambiguous})
    return {
        "mentions": counts["mentions"],
        "gold_in_kb": counts["held"] / counts["mentions"],
        **{f"accuracy_{name}": counts[name] / counts["mentions"] for name in ("prior", "context")},
        "ambiguous_mentions": counts["ambiguous"],
        **{
            f"ambiguous_accuracy_{name}": counts[f"ambiguous {name}"] / counts["ambiguous"]
            for name in ("prior", "context")
        },
    }


def score_aida(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """End to end, as in the paper's Table 1: the dictionary finds the names; spans must match."""
    kb = config.knowledge_base("aida")
    linker = Linker(kb, config.linker)
    counts: Counter[str] = Counter()
    for _, text, gold in links.aida(config.data, config.split):
        wanted = {(start, end, kb.by_title(title)) for start, end, title in gold}
        linked = ((a, b, linker.link(text[a:b], text, a)) for a, b, _ in linker.spot(text))
        found = {link for link in linked if link[2]}
        counts.update(
            right=len(found & wanted),
            found=len(found),
            gold=len(gold),
            held=sum(bool(w[2]) for w in wanted),
        )
    result = measures(counts["right"], counts["found"], counts["right"], counts["gold"])
    return result | {
        "gold_in_kb": counts["held"] / max(counts["gold"], 1),
        "kb": kb.meta["revision"],
    }
