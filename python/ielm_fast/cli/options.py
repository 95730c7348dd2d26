"""Options that several commands share."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Container
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from ielm_fast.config import Settings
from ielm_fast.io.readers.formats import FORMATS
from ielm_fast.io.readers.records import ReadOptions


def layer(text: str) -> int | str:
    return text if text == "mean" else int(text)


_PARSERS: dict[str, Any] = {
    "threads": int,
    "threshold": float,
    "layer": layer,
    "beam": int,
    "max_triples": int,
    "max_subwords": int,
}


def add_settings(parser: ArgumentParser, without: Container[str] = ()) -> None:
    """An option for each field of `Settings`."""
    groups = {
        None: parser.add_argument_group("extraction"),
        "default": parser.add_argument_group("the default preset"),
        "paper": parser.add_argument_group("the paper preset"),
    }
    for setting in fields(Settings):
        if setting.name in without:
            continue
        text, default = setting.metadata["help"], setting.default
        extra: dict[str, Any] = {"type": _PARSERS.get(setting.name, str)}
        if isinstance(default, bool):
            both_ways = default or setting.metadata["preset"] == "paper"
            extra = {"action": BooleanOptionalAction if both_ways else "store_true"}
            if setting.name == "resolve_pronouns":  # facts have it on unless told otherwise
                extra, default = {"action": BooleanOptionalAction}, None
        elif get_origin(setting.type) is Literal:
            extra = {"choices": get_args(setting.type)}
        if default not in (None, False):
            text += f" (default: {default})"
        flag = "--" + setting.name.replace("_", "-")
        groups[setting.metadata["preset"]].add_argument(flag, default=default, help=text, **extra)


def given_settings(options: Namespace) -> dict[str, Any]:
    found = {f.name: getattr(options, f.name, None) for f in fields(Settings)}
    return {name: value for name, value in found.items() if value is not None}


def settings_of(options: Namespace, **fixed: Any) -> Settings:
    return Settings(**given_settings(options) | fixed)


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("IELM_DATA", "data"), metavar="DIR",
        help="the folder of data sets (default: $IELM_DATA, or data)",
    )  # fmt: skip


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--input-format", choices=list(FORMATS), help="by default, by extension")
    group.add_argument("--text-field", default="text", metavar="NAME", help="(default: text)")
    group.add_argument("--id-field", metavar="NAME", help="(default: id, if there is one)")
    group.add_argument(
        "--title-field", metavar="NAME",
        help="the field that names a document's topic (default: title, if there is one)",
    )  # fmt: skip
    group.add_argument(
        "--keep-field", action="append", default=[], metavar="NAME",
        help="copy this field to each result; may be repeated",
    )  # fmt: skip
    group.add_argument(
        "--whole-page", action="store_true",
        help="read all of a web page, and not only its main content",
    )  # fmt: skip
    group.add_argument("--encoding", default=ReadOptions.encoding, help="(default: UTF-8)")


def reading_of(options: Namespace) -> ReadOptions:
    return ReadOptions(
        options.text_field,
        options.id_field,
        tuple(options.keep_field),
        options.input_format,
        options.encoding,
        options.title_field,
        options.whole_page,
    )
