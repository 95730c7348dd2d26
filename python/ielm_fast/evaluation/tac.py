"""The TAC tasks on open stand-ins, since the LDC's data cannot be shared."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ielm_fast.config import Settings
from ielm_fast.datasets import locate, names, relations
from ielm_fast.datasets.gum import gum
from ielm_fast.entities.names import key_of
from ielm_fast.entities.pronouns import is_pronoun
from ielm_fast.evaluation.config import EvalConfig
from ielm_fast.io.rows import json_lines
from ielm_fast.io.textfiles import json_records
from ielm_fast.kb import staging
from ielm_fast.kb.linker import Linker
from ielm_fast.kb.store import KnowledgeBase
from ielm_fast.scoring import clusters
from ielm_fast.scoring.overlap import measures
from ielm_fast.tac import tasks
from ielm_fast.tac.edl import Discoverer
from ielm_fast.tac.filling import SlotFiller, slot_names
from ielm_fast.tac.index import Index
from ielm_fast.tac.linking import link_query
from ielm_fast.tac.mentions import Encoder, Finder
from ielm_fast.tac.queries import Query
from ielm_fast.tac.slots import SINGLE_VALUED

# The 2009 slot behind each labelled relation; a minus marks one that runs the other way.
_SLOTS = {
    "knowledgenet": """SUBSIDIARY_OF=org:parents -SUBSIDIARY_OF=org:subsidiaries
        FOUNDED_BY=org:founded_by
        EMPLOYEE_OR_MEMBER_OF=per:employee_of CEO=org:top_members/employees DATE_FOUNDED=org:founded
        HEADQUARTERS=org:headquarters EDUCATED_AT=per:schools_attended NATIONALITY=per:origin
        PLACE_OF_RESIDENCE=per:residences PLACE_OF_BIRTH=per:place_of_birth SPOUSE=per:spouse
        DATE_OF_DEATH=per:date_of_death DATE_OF_BIRTH=per:date_of_birth CHILD_OF=per:parents
        -CHILD_OF=per:children POLITICAL_AFFILIATION=per:member_of""",
    "redocred": """P20=per:place_of_death P3373=per:siblings P140=per:religion P576=org:dissolved
        P36=gpe:capital P194=gpe:subsidiary_orgs P6=gpe:top_employees P35=gpe:top_employees""",
}
_RELATIVES = frozenset("who whom whose which that where when".split())


def score_names(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """Exact spans. UNER has one kind for all places; AnCora's spans include names of any kind."""
    finder = Finder(Encoder(settings.model))
    sets = {
        f"uner {name}": names.uner(config.data, f"{name}-ud-{config.split}")
        for name in ["zh_gsdsimp", *["zh_pud", "en_pud"] * (config.split == "test")]
    }
    results = {}
    for title, sentences in (sets | {"ancora": names.ancora(config.data, config.split)}).items():
        counts: Counter[str] = Counter()
        texts, golds = zip(*sentences, strict=True)
        for mentions, gold in zip(finder.find(texts), golds, strict=True):
            found = {
                (m.start, m.end, "LOC" if m.kind in ("GPE", "FAC") else m.kind)
                for m in mentions
                if m.form == "NAM"
            }
            given: set[Any] = {name for name in found if name[2] != "MISC"}
            wanted: set[Any] = set(gold)
            if title == "ancora":
                given, wanted = ({name[:2] for name in each} for each in (found, gold))
            counts.update(right=len(given & wanted), given=len(given), wanted=len(wanted))
        results[title] = measures(
            counts["right"], counts["given"], counts["right"], counts["wanted"]
        )
    return results


def score_discovery(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """On GUM. A mention stands for the first gold head within it; clusters are by document."""
    documents = gum(config.data, config.split)
    gold: dict[Hashable, Hashable] = {}
    system: dict[Hashable, Hashable] = {}
    found = Discoverer(replace(settings, lines=True)).pipe(document.text for document in documents)
    for number, (document, mentions) in enumerate(zip(documents, found, strict=True)):
        heads = {mention.head: mention.cluster for mention in document.tac_mentions}
        gold |= {(number, head): (number, cluster) for head, cluster in heads.items()}
        for mention in mentions:
            inside = [head for head in heads if mention.start <= head[0] < mention.end]
            system[number, min(inside, default=(mention.start, mention.end))] = (
                number,
                mention.cluster,
            )
    shared = len(gold.keys() & system.keys())
    return {
        "mentions": measures(shared, len(system), shared, len(gold)),
        "ceafm": clusters.mention_ceaf(gold, system),
    }


def score_cross_lingual(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """Links the title of each concept's Spanish or Chinese article to its English node.

    The store has every concept's labels in all three languages, and only English text.
    """
    path = locate(
        config.data, "codex_trilingual", "types_en_es_zh.jsonl", "https://github.com/tsafavi/codex"
    )
    concepts = list(json_records(path))
    with tempfile.TemporaryDirectory(prefix="ielm-", ignore_cleanup_errors=True) as folder:
        with staging.building(Path(folder)) as building:
            for concept in concepts:
                labels = {
                    code: label
                    for code in ("en", "es", "zh")
                    if (label := (concept.get(code) or {}).get("label"))
                }
                building.add_item(
                    concept["qid"], labels, (), (concept.get("en") or {}).get("extract") or ""
                )
        linker, results = Linker(KnowledgeBase(folder)), {}
        for code in ("es", "zh"):
            asked = [
                (c["qid"], c[code])
                for c in concepts
                if (c.get(code) or {}).get("extract") and c[code].get("wiki")
            ]
            titles = [
                re.sub(r" \(.*", "", unquote(own["wiki"].rpartition("/")[2]).replace("_", " "))
                for _, own in asked
            ]
            right = sum(
                link_query(linker, Query("", title), own["extract"]) == qid
                for title, (qid, own) in zip(titles, asked, strict=True)
            )
            results[code] = {"queries": len(asked), "accuracy": right / len(asked)}
    return results


def score_slots(config: EvalConfig, settings: Settings) -> dict[str, Any]:
    """The 2009 slots. "all" is over KnowledgeNet; Re-DocRED measures seven more."""
    counts = _slot_counts(
        relations.knowledgenet(config.data, config.split), _SLOTS["knowledgenet"], settings
    )
    every = sum(counts.values(), Counter())
    counts |= _slot_counts(
        relations.redocred(config.data, config.split),
        _SLOTS["redocred"],
        replace(settings, pretokenized=True),
    )
    return {
        slot: measures(own["right"], own["given"], own["right"], own["wanted"])
        if own
        else "unmeasured"
        for slot, own in {
            "all": every,
            **{slot: counts.get(slot) for slot in slot_names(2009)},
        }.items()
    }


def _slot_counts(
    passages: Sequence[relations.Passage], table: str, settings: Settings
) -> dict[str, Counter[str]]:
    """Each passage is a document, and each name that has a fact in one is a query.

    An answer is judged only if its document is labelled for its slot.
    """
    pairs = [pair.split("=") for pair in table.split()]
    gold: defaultdict[Query, defaultdict[str, set[frozenset[str]]]] = defaultdict(
        lambda: defaultdict(set)
    )
    for passage in passages:
        for fact in passage.facts:
            for relation, slot in (pair for pair in pairs if pair[0].lstrip("-") == fact.predicate):
                one, other = (
                    _names(passage.text, spans)
                    for spans in fact[1:3][:: -1 if relation[0] == "-" else 1]
                )
                if one and other:
                    gold[Query("", max(sorted(one), key=len), kind=slot[:3].upper())][slot].add(
                        frozenset(map(key_of, other))
                    )
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory(prefix="ielm-", ignore_cleanup_errors=True) as scratch:
        corpus, folder = Path(scratch, "corpus.jsonl"), Path(scratch, "index")
        corpus.write_bytes(
            json_lines({"id": str(n), "text": p.text} for n, p in enumerate(passages))
        )
        tasks.index([str(corpus)], folder, 2009, replace(settings, lines=True))
        filler = SlotFiller(Index(folder), None)
        for query, wanted in gold.items():
            for slot, fillers in filler.answer(query).items():
                labelled = {relation.lstrip("-") for relation, own in pairs if own == slot}
                values = wanted.get(slot, set())
                judged = [
                    f
                    for f in fillers
                    if labelled & (passages[int(f.fact.document)].predicates or labelled)
                ]
                hits = {value for f in judged for value in values if key_of(f.value) in value}
                if labelled:
                    most = 1 if slot in SINGLE_VALUED[2009] else len(values)
                    counts[slot].update(
                        right=min(len(hits), len(judged)),
                        given=len(judged),
                        wanted=min(len(values), most),
                    )
    return dict(counts)


def _names(text: str, spans: Iterable[tuple[int, int]]) -> set[str]:
    found = (text[start:end].removesuffix("'s").removesuffix("’s") for start, end in spans)
    return {name for name in found if not is_pronoun(name) and name.lower() not in _RELATIVES}
