"""The manifest: a run's settings, and which input files each of its shards came from."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from operator import index
from typing import Any, NamedTuple, Self

from ielm_fast.corpus import shards
from ielm_fast.corpus.store import Store
from ielm_fast.errors import InputError, SettingsError
from ielm_fast.io.readers.records import ReadOptions
from ielm_fast.io.readers.sources import RUN_MARKER

FORMAT = 3
ENDS = "ends"
# In characters. The first shards are small enough to keep every worker busy on a small corpus, and
# no smaller, since a small shard fills its batches less.
_FIRST_SHARD = range(1 << 16, 1 << 18)
_SHARDS_FOR_A_WORKER = 16


class Stamp(NamedTuple):
    """A file is known by its digest. The rest says when to take that again."""

    size: int
    time: int  # of its last change
    inode: int = 0
    digest: str = ""  # empty where it is not known: formats 1 and 2 stored none


@dataclass
class Unit:
    """One large file, or several small ones, read as one stream of records and cut into shards."""

    number: int
    files: dict[str, Stamp]
    # While its shards are behind its files: the sources that stay in them, and their new names.
    staying: dict[str, str] | None = None
    edition: int = 0  # how often its shards have been brought up to date
    recut: bool = False  # its files would now be cut elsewhere, so it cannot be continued


@dataclass
class Manifest:
    signature: dict[str, Any]
    root: str  # the folder that sources are named from
    shard_characters: int
    units: list[Unit] = field(default_factory=list)
    next_unit: int = 0
    first_shard: int = _FIRST_SHARD.start
    folder: str = ""  # where the run itself lay, if on a local disk

    @classmethod
    def read(cls, store: Store) -> Self | None:
        stored = store.read_json(RUN_MARKER)
        if stored is None:
            return None
        try:
            if stored["format"] in (1, 2):
                stored = _migrated(stored)
            elif (found := stored["format"]) != FORMAT:
                raise InputError(
                    f"{store.url} has run format {found}, and this version reads up to {FORMAT}"
                )
            units = list(map(_unit, stored["units"]))
            size, first, following = (
                index(stored[name]) for name in ("shard_characters", "first_shard", "next_unit")
            )
            numbered = all(0 <= unit.number < following for unit in units)
            if min(size, first) < 1 or following < 0 or not numbered:
                raise IndexError("a number is out of range")
            root, folder = os.fspath(stored["root"]), os.fspath(stored["folder"])
            return cls({**stored["signature"]}, root, size, units, following, first, folder)
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{store.path(RUN_MARKER)} is damaged: {error!r}") from error

    def write(self, store: Store) -> None:
        units = list(map(vars, self.units))
        store.write_json(RUN_MARKER, {"format": FORMAT, **vars(self), "units": units})

    @property
    def files(self) -> dict[str, Stamp]:
        return {name: stamp for unit in self.units for name, stamp in unit.files.items()}

    def require_signature(self, signature: Mapping[str, Any]) -> None:
        defaults = asdict(ReadOptions())  # a run may be older than an option for reading
        for name in sorted(self.signature.keys() | signature.keys()):
            before, now = self.signature.get(name, defaults.get(name)), signature.get(name)
            if before != now:
                raise SettingsError(
                    f"this run was made with {name} {before!r}, not {now!r}: "
                    "use the same, or another output folder"
                )

    def shard_size(self, rank: int) -> int:
        return min(self.shard_characters, self.first_shard << min(rank // 64, 16))


def _migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2, as format 3."""
    units = [
        {
            "number": unit["number"],
            "files": {name: Stamp(own[0], own[1]) for name, own in unit["files"].items()},
            "staying": {name: name for name in unit["files"]} if unit["stale"] else None,
            "edition": int(bool(unit["stale"])),
            "recut": True,
        }
        for unit in stored["units"]
    ]
    return {"first_shard": _FIRST_SHARD.start} | stored | {"units": units, "folder": ""}


def _unit(stored: dict[str, Any]) -> Unit:
    files = {
        name: Stamp(index(own[0]), index(own[1]), index(own[2]), os.fspath(own[3]))
        for name, own in stored["files"].items()
    }
    if (staying := stored["staying"]) is not None:
        staying = {old: os.fspath(new) for old, new in staying.items()}
    number, edition = index(stored["number"]), index(stored["edition"])
    return Unit(number, files, staying, edition, bool(stored["recut"]))


def first_shard(size: int, workers: int) -> int:
    """For a new run over so many bytes."""
    even = size // (_SHARDS_FOR_A_WORKER * workers)
    return min(max(even, _FIRST_SHARD.start), _FIRST_SHARD.stop)


class State:
    """Which shards exist. A unit is finished when it has been read to its end, and all do."""

    def __init__(self, store: Store) -> None:
        self._shards: dict[int | None, list[str]] = {}
        for name in store.names(shards.FOLDER):
            self._shards.setdefault(unit_of(name), []).append(name)
        self._ends = {unit_of(name): name for name in store.names(ENDS)}

    def shards_of(self, unit: Unit) -> list[str]:
        return self._shards.get(unit.number, [])

    def finished(self, unit: Unit) -> bool:
        return self._ends.get(unit.number) == _end_name(unit, len(self.shards_of(unit)))

    def all_shards(self, manifest: Manifest) -> Iterator[str]:
        return (name for unit in manifest.units for name in self.shards_of(unit))


def mark_end(store: Store, unit: Unit, count: int) -> None:
    with store.writing(f"{ENDS}/{_end_name(unit, count)}"):
        pass


def _end_name(unit: Unit, count: int) -> str:
    return f"{unit.number:07d}-{count}"


def unit_of(name: str) -> int | None:
    """The number of the unit that a shard or an end mark belongs to."""
    number = name.partition("-")[0]
    return int(number) if number.isdecimal() else None
