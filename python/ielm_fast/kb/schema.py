"""A schema: predicates, the kinds of their arguments, and the phrases that express them."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, Self

from ielm_fast._core import NAMES
from ielm_fast.errors import InputError
from ielm_fast.runtime.files import replacing, text_lines

FORMAT = 1
FOLDER = Path(__file__).parent / "schemas"
PLACES = ("CONTINENT", "COUNTRY", "STATE", "REGION", "CITY")  # each is a LOC
EXAMPLE_MARKS = (re.compile(r"\[([^][{}]+)]"), re.compile(r"{([^][{}]+)}"))
_MOST_DOTS, _LONGEST_TEXT = 1000, 1000
_ALL_KINDS = (*NAMES[1:], *PLACES, "NATIONALITY", "DEMONYM", "FAITH", "TITLE", "URL", "NOUN")

Given = Mapping[str, Any] | list[str] | str | os.PathLike[str]


@dataclass
class Predicate:
    subject: list[str] = field(default_factory=list)  # kinds; with none, anything fits
    object: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)  # "subject PHRASE object"
    inverse: list[str] = field(default_factory=list)  # "object PHRASE subject"
    learned: list[str] = field(default_factory=list)  # the model's relations; "-" inverts one
    description: str = ""
    examples: list[str] = field(default_factory=list)  # "[Subject] and {object}" in a sentence
    subject_nouns: list[str] = field(default_factory=list)  # what the text may call it: "film"
    object_nouns: list[str] = field(default_factory=list)
    follows_from: list[str] = field(default_factory=list)  # "A", its inverse "-A", or "A + B"


class Step(NamedTuple):
    predicate: str
    inverse: bool


def path_of(text: str) -> list[Step]:
    """The steps of an item of `follows_from`."""
    return [Step(own.removeprefix("-"), own.startswith("-")) for own in text.split(" + ")]


@dataclass
class Schema:
    predicates: dict[str, Predicate]
    note: str = ""

    @classmethod
    def of(cls, given: "Schema | Given") -> "Schema":
        """A schema, what its file would hold, or what `load` takes."""
        if isinstance(given, Schema):
            return given
        if not isinstance(given, Mapping | list):
            return cls.load(given)
        try:
            return cls._from(given)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the schema: {error}") from error

    @classmethod
    def load(cls, name: str | os.PathLike[str]) -> Self:
        """A shipped schema by its name, or a TOML or JSON file."""
        shipped = {path.stem: path for path in FOLDER.glob("*.toml")}
        path = shipped.get(os.fspath(name), Path(name))
        if not path.is_file():
            raise InputError(
                f"the schema {name} is no file, and none of {', '.join(sorted(shipped))}"
            )
        text = "".join(text_lines(path))
        try:
            return cls._from(
                json.loads(text) if path.suffix.lower() == ".json" else _from_toml(text)
            )
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from error

    @classmethod
    def _from(cls, stored: Any) -> Self:
        if isinstance(stored, list) and all(isinstance(label, str) for label in stored):
            stored = {"predicates": dict.fromkeys(stored, ())}
        if not isinstance(stored, Mapping) or not all(isinstance(key, str) for key in stored):
            raise ValueError("it must name predicates and their phrases")
        stored = dict(stored)
        json.dumps(stored, ensure_ascii=False, default=str).encode()  # no half of a character
        # A list under one of these two names is a predicate's phrases.
        found, note = (
            default if isinstance(stored.get(key), list | dict) else stored.pop(key, default)
            for key, default in (("format", FORMAT), ("note", ""))
        )
        if found != FORMAT:
            raise ValueError(f"it has schema format {found}, and this version reads {FORMAT}")
        given = stored.get("predicates", stored)
        if not isinstance(given, Mapping) or not given:
            raise ValueError("it names no predicates")
        predicates = {key: _predicate(key, value) for key, value in given.items()}
        for name, own in predicates.items():
            for path in map(path_of, own.follows_from):
                if len(path) > 2:
                    raise ValueError(f"{name}: follows_from joins more than two predicates")
                if unknown := {step.predicate for step in path} - predicates.keys():
                    raise ValueError(f"{name} follows from {min(unknown)!r}, which is no predicate")
        return cls(predicates, str(note))

    def save(self, path: Path) -> None:
        """As TOML, whose strings are JSON's."""
        lines = [f"format = {FORMAT}", f"note = {_toml(self.note)}"]
        for name, predicate in self.predicates.items():
            lines += ["", f"[predicates.{_toml(name)}]"]
            lines += [
                f"{key} = {_toml(value)}" for key, value in asdict(predicate).items() if value
            ]
        with replacing(path) as file:
            file.write("\n".join([*lines, ""]).encode())


def _from_toml(text: str) -> Any:
    # The parser's time and memory grow with the square of a key's parts.
    if any(line.count(".") > _MOST_DOTS for line in text.split("\n")):
        raise ValueError(f"a line has over {_MOST_DOTS:,} dots")
    return tomllib.loads(text)


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _predicate(name: str, given: Any) -> Predicate:
    given = given if isinstance(given, Mapping) else {"phrases": given}
    known = [item.name for item in fields(Predicate)]
    own: dict[str, Any] = {}
    for key, value in given.items():
        if key not in known:
            raise ValueError(f"{name} has {key!r}, which is none of {', '.join(known)}")
        values = list(value) if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str) for item in values):
            raise ValueError(f"{name}: {key} must be text, or a list of it")
        if any(len(item) > _LONGEST_TEXT for item in values):
            raise ValueError(f"{name}: a text in {key} has over {_LONGEST_TEXT:,} characters")
        if key == "examples" and any(len(m.findall(v)) != 1 for v in values for m in EXAMPLE_MARKS):
            raise ValueError(f"{name}: each example must mark one [subject] and one {{object}}")
        if key in ("subject", "object"):
            values = [kind.strip().upper() for kind in values]
            if unknown := set(values) - set(_ALL_KINDS):
                raise ValueError(
                    f"{name}: the kind {min(unknown)} is none of {', '.join(_ALL_KINDS)}"
                )
        if key.endswith("_nouns") and any(len(noun.split()) != 1 for noun in values):
            raise ValueError(f"{name}: each of {key} must be one word")
        own[key] = " ".join(values) if key == "description" else values
    return Predicate(**own)
