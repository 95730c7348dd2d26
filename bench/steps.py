"""Where each preset's time goes on one core, and how near its model is to the machine's limit."""

import os
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import inputs
import limits
from ielm_fast import Extractor, _core, kernel
from ielm_fast.paper import chunks, subwords
from ielm_fast.runtime import session
from table import figure, show

# For each preset: its input, its model's work, and each step's function.
PRESETS = {
    "default": (
        2e6, "int8", limits.default_products,
        {
            "words and subwords": (_core, "TokenBatch"),
            "model": (_core.TokenBatch, "encode"),  # with the search
            "triples' text": (_core.TokenBatch, "finish"),
            "columns": (_core.Analysis, "triples"),
        },
    ),
    "paper": (
        4e4, "float32", limits.paper_products,
        {
            "noun chunks": (chunks.Chunker, "units"),
            "subwords": (subwords.Aligner, "windows"),
            "model": (session.Session, "run"),
            "kernel": (kernel, "search"),
        },
    ),
}  # fmt: skip


def profile(extractor, texts, steps):
    """Each step's processor time."""
    seconds = Counter()

    def timed(name, function):
        def call(*arguments, **keywords):
            started = time.thread_time()
            result = function(*arguments, **keywords)
            seconds[name] += time.thread_time() - started
            return result

        return call

    extractor.split = timed("sentences", lambda text, split=extractor.split: iter([*split(text)]))
    with ExitStack() as stack:
        for name, (owner, attribute) in reversed(steps.items()):
            stack.enter_context(
                patch.object(owner, attribute, timed(name, getattr(owner, attribute)))
            )
        write, started = timed("JSONL", _core.Table.json_lines), time.process_time()
        for chunk in extractor.stream(texts):
            write(chunk.table)
        seconds["all else"] = time.process_time() - started - seconds.total()
    return seconds


def main():
    data = Path(os.environ.get("IELM_DATA", "data"))
    show(["preset", "step", "µs a sentence", "of the time", "of limit"])
    print("|---" * 5 + "|")
    for preset, (characters, kind, products, steps) in PRESETS.items():
        texts, extractor = inputs.articles(data, characters), Extractor(preset, threads=1)
        sentences = [text[a:b] for text in texts for a, b in extractor.split(text)]
        seconds = profile(extractor, texts, steps)
        for name, taken in seconds.items():
            rate = products(sentences) / taken if name == "model" else 0
            share = f"{figure(100 * rate / limits.peak(kind, 1))}% {kind}" if rate else ""
            each, part = figure(1e6 * taken / len(sentences)), taken / seconds.total()
            show([preset, name, each, f"{part:.1%}", share])


if __name__ == "__main__":
    main()
