"""The manifest: a run's settings, and which input files each of its shards came from."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from operator import index
from typing import Any, Self

from ielm_fast.corpus import shards
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError, SettingsError
from ielm_fast.io.readers.sources import RUN_MARKER

FORMAT = 2
# In characters. The first shards are small enough to keep every worker busy on a small corpus, and
# no smaller, since a small shard fills its batches less.
_FIRST_SHARD = range(1 << 16, 1 << 18)
_SHARDS_FOR_A_WORKER = 8
_ENDS = "ends"
_EXPANSION = 5  # of a compressed file, as a guess
_MOST_IN_UNIT = 1000

Stamp = list[int]
"""A file's size and time of change."""


@dataclass
class Unit:
    """One large file, or several small ones, read as one stream of records and cut into shards."""

    number: int
    files: dict[str, Stamp]
    stale: bool = False  # its shards still hold results of files that have left it


@dataclass
class Manifest:
    signature: dict[str, Any]
    root: str  # the folder that sources are named from
    shard_characters: int
    units: list[Unit] = field(default_factory=list)
    next_unit: int = 0
    first_shard: int = _FIRST_SHARD.start

    @classmethod
    def read(cls, store: Store) -> Self | None:
        stored = store.read_json(RUN_MARKER)
        if stored is None:
            return None
        try:
            if stored["format"] == 1:
                stored |= {"format": 2, "first_shard": 1 << 16}
            if (found := stored["format"]) != FORMAT:
                raise InputError(
                    f"{store.url} has run format {found}, and this version reads {FORMAT}"
                )
            units = [
                Unit(
                    index(unit["number"]),
                    {name: [index(own[0]), index(own[1])] for name, own in unit["files"].items()},
                    bool(unit["stale"]),
                )
                for unit in stored["units"]
            ]
            size, first, following = (
                index(stored[name]) for name in ("shard_characters", "first_shard", "next_unit")
            )
            numbered = all(0 <= unit.number < following for unit in units)
            if min(size, first) < 1 or following < 0 or not numbered:
                raise IndexError("a number is out of range")
            signature, root = {**stored["signature"]}, os.fspath(stored["root"])
            return cls(signature, root, size, units, following, first)
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{store.path(RUN_MARKER)} is damaged: {error!r}") from error

    def write(self, store: Store) -> None:
        store.write_json(RUN_MARKER, {"format": FORMAT, **asdict(self)})

    def require_signature(self, signature: Mapping[str, Any]) -> None:
        for name in sorted(self.signature.keys() | signature.keys()):
            if (before := self.signature.get(name)) != (now := signature.get(name)):
                raise SettingsError(
                    f"this run was made with {name} {before!r}, not {now!r}: "
                    "use the same, or another output folder"
                )

    def update(
        self, stamps: Mapping[str, Stamp], compressed: set[str], state: "State", prune: bool
    ) -> None:
        """Brings the units in line with the input files. `sweep` then does so for the shards."""
        kept = []
        for unit in self.units:
            changed = {
                name for name, stamp in unit.files.items() if stamps.get(name, stamp) != stamp
            }
            gone = unit.files.keys() - stamps.keys()
            if state.finished(unit):
                leaving = changed | gone if prune else changed
                files = {name: stamp for name, stamp in unit.files.items() if name not in leaving}
                if files:
                    kept.append(Unit(unit.number, files, unit.stale or bool(leaving)))
            elif gone and not prune and state.shards_of(unit):
                raise InputError(
                    f"{min(gone)} is gone, half extracted: bring it back, or give --prune"
                )
            elif not changed and not gone:  # otherwise its shards would start at other records
                kept.append(unit)
        self.units = kept
        known = {name for unit in kept for name in unit.files}
        room = -1
        for name in stamps:
            if name in known:
                continue
            size = stamps[name][0] * (_EXPANSION if name in compressed else 1)
            if size > room or len(self.units[-1].files) >= _MOST_IN_UNIT:
                self.units.append(Unit(self.next_unit, {}))
                room = self.shard_size(self.next_unit)
                self.next_unit += 1
            self.units[-1].files[name] = stamps[name]
            room -= size

    def shard_size(self, rank: int) -> int:
        return min(self.shard_characters, self.first_shard << min(rank // 32, 16))

    def sweep(self, store: Store, state: "State", leftovers: bool) -> None:
        """Deletes what the manifest no longer lists, and with `leftovers` half-written files."""
        live = {None, *(unit.number for unit in self.units)}
        for folder in (_ENDS, shards.FOLDER):
            for name in store.names(folder):
                if _unit_of(name) not in live or (leftovers and name.endswith(".partial")):
                    store.remove(f"{folder}/{name}")
        if stale := [unit for unit in self.units if unit.stale]:
            for unit in stale:
                for name in state.shards_of(unit):
                    shards.keep_only(store, name, unit.files)
                unit.stale = False
            self.write(store)


def first_shard(size: int, workers: int) -> int:
    """For a new run over so many bytes."""
    even = size // (_SHARDS_FOR_A_WORKER * workers)
    return min(max(even, _FIRST_SHARD.start), _FIRST_SHARD.stop)


class State:
    """Which shards exist. A unit is finished when it has been read to its end, and all do."""

    def __init__(self, store: Store) -> None:
        self._shards: dict[int | None, list[str]] = {}
        for name in store.names(shards.FOLDER):
            self._shards.setdefault(_unit_of(name), []).append(name)
        self._ends = {_unit_of(name): name for name in store.names(_ENDS)}

    def shards_of(self, unit: Unit) -> list[str]:
        return self._shards.get(unit.number, [])

    def finished(self, unit: Unit) -> bool:
        return self._ends.get(unit.number) == _end_name(unit, len(self.shards_of(unit)))

    def all_shards(self, manifest: Manifest) -> Iterator[str]:
        return (name for unit in manifest.units for name in self.shards_of(unit))


def mark_end(store: Store, unit: Unit, count: int) -> None:
    with store.writing(f"{_ENDS}/{_end_name(unit, count)}"):
        pass


def _end_name(unit: Unit, count: int) -> str:
    return f"{unit.number:07d}-{count}"


def _unit_of(name: str) -> int | None:
    number = name.partition("-")[0]
    return int(number) if number.isdecimal() else None
