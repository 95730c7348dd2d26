"""`ielm train`."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from ielm_fast.cli.console import named_bar, say
from ielm_fast.cli.options import add_reading, reading_of
from ielm_fast.errors import require_extra
from ielm_fast.training.recipe import Recipe


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "train", help="build a model for the default preset from raw text; run it again to resume"
    )
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="English text, in any input format"
    )
    parser.add_argument(
        "--gold", type=Path, required=True, help="tuples in CaRB's format, such as its dev.tsv"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="to give to --model")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the public data sets, to learn from them too"
    )
    parser.add_argument("--threads", type=int)
    for setting in fields(Recipe):
        parser.add_argument(
            "--" + setting.name.replace("_", "-"),
            type=str if setting.default is None else type(setting.default),
            default=setting.default,
            help=f"{setting.metadata['help']} (default: {setting.default})",
        )
    add_reading(parser)
    parser.set_defaults(run=_train)


def _train(options: Namespace) -> None:
    require_extra("train", "ielm train", "torch", "transformers", "spacy", "onnx", "sklearn")
    from ielm_fast.io.readers.reader import read
    from ielm_fast.training.steps import train

    recipe = Recipe(**{setting.name: getattr(options, setting.name) for setting in fields(Recipe)})
    documents = read(*options.inputs, set_aside=lambda b: say(str(b)), **vars(reading_of(options)))
    train(
        (document.text for document in documents), options.gold, options.out,
        recipe, options.data, options.threads,
        named_bar,
    )  # fmt: skip
    say(f"the model is ready: ielm extract --model {options.out}")
