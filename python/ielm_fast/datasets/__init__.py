"""Readers for the public data sets that the factual models are trained and scored on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ielm_fast.errors import InputError


def locate(data: Path, folder: str, name: str, origin: str) -> Path:
    """A data set's file, gzipped or not, in `data` or its subfolder."""
    for path in (data / folder / name, data / name):
        for candidate in (path, path.with_name(f"{name}.gz")):
            if candidate.is_file():
                return candidate
    raise InputError(f"{name} is not in {data / folder}: get it from {origin}")


@contextmanager
def expecting(path: Path) -> Iterator[Path]:
    """Within it, a field that is missing or of the wrong kind is a fault of this file."""
    try:
        yield path
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is not in the data set's published form: {error!r}") from error
