"""A run's input files, as they are now."""

import hashlib
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ielm_fast.corpus.manifest import Stamp
from ielm_fast.io.readers import sources
from ielm_fast.io.readers.reader import UNSUPPORTED, Reader
from ielm_fast.io.readers.records import Broken
from ielm_fast.io.readers.sources import Source


@dataclass
class Inputs:
    sources: dict[str, Source] = field(default_factory=dict)
    stamps: dict[str, Stamp] = field(default_factory=dict)
    unsupported: list[Broken] = field(default_factory=list)
    unreadable: list[Broken] = field(default_factory=list)


def survey(given: Sequence[str], root: Path, reader: Reader, scratch: Path) -> Inputs:
    """Standard input is copied to `scratch`, and named by its content so that it can resume."""
    inputs = Inputs()
    for source in sources.find(given, root):
        if not reader.supports(source):
            inputs.unsupported.append(Broken(source.name, None, UNSUPPORTED))
            continue
        try:
            if source.path is None:
                source, stamp = _spool(scratch / "stdin")
            else:
                with source.path.open("rb") as file:
                    status = os.fstat(file.fileno())
                stamp = [status.st_size, status.st_mtime_ns]
        except OSError as error:
            inputs.unreadable.append(Broken(source.name, None, error.strerror or str(error)))
        else:
            inputs.sources[source.name], inputs.stamps[source.name] = source, stamp
    return inputs


def _spool(path: Path) -> tuple[Source, Stamp]:
    with path.open("w+b") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        size = file.tell()
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Source(f"stdin-{digest[:12]}", path), [size, 0]
