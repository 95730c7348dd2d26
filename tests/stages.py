"""A stage with no model, whose records can make it fail. Workers import it by name."""

import errno
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from ielm_fast import Settings, Triple
from ielm_fast.corpus.stage import Stage
from ielm_fast.runtime.results import Passage, ResultChunk


@dataclass(frozen=True)
class Echo(Stage):
    settings: Settings = Settings(threads=2)
    pause: float = 0
    shard_characters = 1000

    def load(self):
        return self

    with_graph = load

    @property
    def signature(self):
        return {"device": "cpu", "threshold": self.settings.threshold}

    def stream(self, documents):
        for document in documents:
            order, _, flag = document.text.partition(" ")
            if not flag or not Path(flag).exists():  # with a file's name, it happens only once
                if order in ("die", "full") and flag:
                    Path(flag).touch()
                _obey(order)
            time.sleep(self.pause)
            place = (document.id, document.source, 0, document.text, 0)
            triple = Triple(*place, document.text, "is", "here", [], [], [], [], 1.0)
            yield ResultChunk(Triple, [Passage(document, [], 0, True)], [(1, 0, 0, 1)], [triple])


class Faulty(Echo):
    def stream(self, documents):
        _obey("raise")


def _obey(order):
    if order == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    elif order == "hang":
        time.sleep(600)
    elif order == "raise":
        raise KeyError("odd")
    elif order == "full":
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
