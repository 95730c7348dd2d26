"""What a run has done, in all."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields

from ielm_fast.corpus import shards
from ielm_fast.corpus.manifest import Manifest, State
from ielm_fast.corpus.store import Store
from ielm_fast.io import rows
from ielm_fast.io.readers.records import Broken

FAILURES = "failures.jsonl"
CACHE = "summary.json"
_EXAMPLES = 10


@dataclass
class Summary:
    """The first four fields count documents."""

    extracted: int = 0
    empty: int = 0
    other_language: int = 0
    failed: int = 0
    sentences: int = 0
    passed_over: int = 0  # of the sentences, those in another language
    rows: int = 0
    examples: list[Broken] = field(default_factory=list)  # the first of those in FAILURES
    finished: bool = False
    shards_done: int = 0  # by this call
    unread: list[Broken] = field(default_factory=list)  # files that are no part of the run
    vanished: int = 0  # files that are gone, and whose results were kept


def summarise(store: Store, manifest: Manifest) -> Summary:
    """Adds up the shards' reports and lists the failures. A finished run's sums are stored."""
    state = State(store)
    finished = all(map(state.finished, manifest.units))
    if finished and (stored := store.read_json(CACHE)):
        return Summary(**stored | {"examples": [Broken(*item) for item in stored["examples"]]})
    total: Counter[str] = Counter()
    examples: list[Broken] = []
    with store.writing(FAILURES) as file:
        for name in state.all_shards(manifest):
            report = shards.read_report(store, name)
            total += report.total
            examples += report.broken[: _EXAMPLES - len(examples)]
            file.write(rows.json_lines(broken._asdict() for broken in report.broken))
    counts = {f.name: total[f.name] for f in fields(Summary) if f.name in total}
    summary = Summary(**counts, examples=examples, finished=finished)  # type: ignore[arg-type]
    if finished:
        store.write_json(CACHE, asdict(summary))
    return summary
