"""The `ielm` command. Each module here parses, calls and prints, and imports its work late."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from ielm_fast.cli import benchmark, corpus, extract, graph, kb, scores, tac, train
from ielm_fast.cli.console import say
from ielm_fast.errors import IelmError
from ielm_fast.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="ielm", description="Turns text into (subject; relation; object) facts.")
    parser.add_argument("--version", action="version", version=f"ielm-fast {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (extract, corpus, graph, kb, tac, scores, benchmark, train):
        module.add_commands(commands)
    options = parser.parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            return int(options.run(options) or 0)
    except BrokenPipeError:  # the reader has had enough, as head does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except IelmError as error:
        say(str(error))
        return 1
