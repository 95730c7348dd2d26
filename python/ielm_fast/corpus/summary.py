"""What a run has done, in all."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace

from ielm_fast.corpus import shards
from ielm_fast.corpus.manifest import Manifest, State
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError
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
    examples: list[Broken] = field(default_factory=list)  # the first of the records that failed
    finished: bool = False
    shards_done: int = 0  # by this call
    unread: list[Broken] = field(default_factory=list)  # files that the last call could not read
    vanished: int = 0  # files that are gone, and whose results were kept


def summarise(
    store: Store, manifest: Manifest, unread: list[Broken], vanished: int, shards_done: int
) -> Summary:
    """Adds up the shards' reports, lists the failures, and stores both."""
    state = State(store)
    finished = all(map(state.finished, manifest.units))
    stored = _stored(store) if finished and not shards_done else None
    if stored and (stored.finished, stored.unread, stored.vanished) == (True, unread, vanished):
        return stored
    total: Counter[str] = Counter()
    examples: list[Broken] = []
    with store.writing(FAILURES) as file:
        file.write(rows.json_lines(broken._asdict() for broken in unread))
        for name in state.all_shards(manifest):
            report = shards.read_report(store, name)
            total += report.total
            examples += report.broken[: _EXAMPLES - len(examples)]
            file.write(rows.json_lines(broken._asdict() for broken in report.broken))
    counts = {f.name: total[f.name] for f in fields(Summary) if f.name in total}
    summary = Summary(examples=examples, finished=finished, unread=unread, vanished=vanished)
    summary = replace(summary, **counts)  # type: ignore[arg-type]
    store.write_json(CACHE, asdict(summary))
    return replace(summary, shards_done=shards_done)


def _stored(store: Store) -> Summary | None:
    """None if it is missing or damaged, since the shards have all that it says."""
    with suppress(InputError, LookupError, TypeError):
        stored, blank = store.read_json(CACHE), vars(Summary())
        if FAILURES in store.names() and all(type(stored[n]) is type(blank[n]) for n in blank):
            lists = {n: [Broken(*item) for item in stored[n]] for n in ("examples", "unread")}
            return Summary(**stored | lists)
    return None
