"""Brings a run's manifest in line with its input files, and then its shards with the manifest."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ielm_fast.corpus import editing, shards, summary
from ielm_fast.corpus.identity import identify
from ielm_fast.corpus.inputs import Input, Inputs
from ielm_fast.corpus.manifest import ENDS, Manifest, State, Unit, unit_of
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError
from ielm_fast.io.readers.records import Broken

_EXPANSION = 5  # of a compressed file, as a guess
_MOST_IN_UNIT = 1000
_HALF_DONE = "it is gone, half extracted: bring it back, or give --prune"


def plan(
    store: Store,
    manifest: Manifest,
    found: Inputs,
    prune: bool,
    shared: bool,
    check_lock: Callable[[], None],
) -> None:
    """Old results go before new ones come, and the manifest says so first, so none is doubled.

    With `shared`, other jobs are at work, and the inputs must be theirs.
    """
    state = State(store)
    _edit_shards(store, manifest, state, check_lock)  # if the last run was stopped halfway
    stored, contents = _copy(manifest), _contents(manifest)
    moves = identify(manifest, found, store.root if store.local else "")
    now, unread = found.readable, {broken.source for broken in found.unread}

    def keeps(name: str) -> bool:  # what cannot be read just now has not vanished
        return not prune or name in unread

    units = (_updated(unit, store, state, now, moves, keeps) for unit in manifest.units)
    manifest.units = [unit for unit in units if unit]
    _add_units(manifest, now)
    if _contents(manifest) != contents:
        if shared:
            raise InputError(f"the inputs differ from those of the jobs now working in {store.url}")
        store.remove(summary.CACHE)
    if manifest != stored and not shared:
        check_lock()
        manifest.write(store)
    live = {None, *(unit.number for unit in manifest.units)}
    for folder in (ENDS, *editing.FOLDERS):
        for name in store.names(folder):
            if unit_of(name) not in live or (not shared and name.endswith(".partial")):
                check_lock()
                store.remove(f"{folder}/{name}")
    _edit_shards(store, manifest, state, check_lock)


def awaited(store: Store, manifest: Manifest, found: Inputs) -> list[Broken]:
    """The files that are no longer among the inputs, and without which the run cannot finish."""
    state, given = State(store), {file.name for file in found.all}
    unfinished = (unit for unit in manifest.units if not state.finished(unit))
    return [
        Broken(n, None, _HALF_DONE) for unit in unfinished for n in unit.files if n not in given
    ]


def _copy(manifest: Manifest) -> Manifest:
    return replace(manifest, units=[replace(u, files=dict(u.files)) for u in manifest.units])


def _contents(manifest: Manifest) -> list[object]:
    """A file that has changed leaves its unit, so this differs whenever the results will."""
    return [(unit.number, unit.edition, list(unit.files)) for unit in manifest.units]


def _updated(
    unit: Unit,
    store: Store,
    state: State,
    now: Mapping[str, Input],
    moves: Mapping[str, str],
    keeps: Callable[[str], bool],
) -> Unit | None:
    """The unit without the files whose results must go, or None if it is to be done afresh."""
    files, staying, away = {}, {}, set()
    for old, stamp in unit.files.items():
        name = moves.get(old, old)
        if name in now:
            if now[name].stamp.digest == stamp.digest:
                files[name], staying[old] = now[name].stamp, name
        elif keeps(name):
            files[name], staying[old] = stamp, name
            away.add(name)
    if not state.finished(unit) and (away or len(files) < len(unit.files) or unit.recut):
        # Its shards would now start at other records. It waits only if it holds what is away.
        reports = (shards.read_report(store, name) for name in state.shards_of(unit))
        if not away or all(away.isdisjoint(report.counts) for report in reports):
            return None
        if len(files) < len(unit.files):
            unit = replace(unit, recut=True)
    if not files:
        return None
    if list(files) == list(staying) == list(unit.files):
        return replace(unit, files=files)
    return replace(unit, files=files, staying=staying, edition=unit.edition + 1)


def _add_units(manifest: Manifest, now: Mapping[str, Input]) -> None:
    known, room = manifest.files, -1
    for name, file in now.items():
        if name in known:
            continue
        size = file.stamp.size * (_EXPANSION if file.source.compressed else 1)
        if size > room or len(manifest.units[-1].files) >= _MOST_IN_UNIT:
            manifest.units.append(Unit(manifest.next_unit, {}))
            room = manifest.shard_size(manifest.next_unit)
            manifest.next_unit += 1
        manifest.units[-1].files[name] = file.stamp
        room -= size


def _edit_shards(
    store: Store, manifest: Manifest, state: State, check_lock: Callable[[], None]
) -> None:
    behind = [unit for unit in manifest.units if unit.staying is not None]
    for unit in behind:
        for name in state.shards_of(unit):
            check_lock()
            editing.keep_sources(store, name, unit.staying or {}, unit.edition)
        unit.staying = None
    if behind:
        check_lock()
        manifest.write(store)
