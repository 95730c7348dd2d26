"""Errors that a user can mend. The command line prints each as one line."""

import importlib.util
from collections.abc import Sequence
from typing import Any


class IelmError(Exception):
    """The base of this package's own errors."""


class SettingsError(IelmError, ValueError):
    """A setting is unknown, out of range or does not fit the others."""


class InputError(IelmError, ValueError):
    """A file or a text cannot be used."""


class UnknownNameError(IelmError, LookupError):
    """A name is not in the graph, or fits several nodes. `candidates` are the nearest nodes."""

    def __init__(self, message: str, candidates: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


class ModelError(IelmError):
    """A model or a spaCy pipeline is missing or unfit."""


class DeviceError(IelmError):
    """The device that was asked for is not there."""


class NotFiniteError(IelmError, ValueError):
    """Attention holds a NaN or an infinity."""


class MissingExtraError(IelmError, ImportError):
    """An optional part of the package is not installed."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raises, with the command that installs `extra`, unless all its `modules` are present."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f'{purpose} needs {module}, from an extra: pip install "ielm-fast[{extra}]"'
            )


def printable(text: str) -> str:
    """As one line, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in text)
