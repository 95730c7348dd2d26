"""Where each preset's time goes on one core, and how near each step is to the machine's limit."""

import os
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import inputs
import limits
from ielm_fast import Extractor, kernel
from ielm_fast.io import rows
from ielm_fast.model import engine, sheet
from ielm_fast.paper import chunks, subwords
from ielm_fast.runtime import session
from table import figure, show


def _attention_bytes(attention, *_):
    return attention.nbytes


# For each preset: its input, its model's work, and each step's function with the bytes it reads.
PRESETS = {
    "default": (
        2e6, "int8", limits.default_products,
        {
            "words and subwords": (sheet.Sheet, "__init__", None),
            "model": (session.Session, "run", None),
            "kernel": (kernel, "label", _attention_bytes),
            "triples": (engine, "compose", None),
        },
    ),
    "paper": (
        4e4, "float32", limits.paper_products,
        {
            "noun chunks": (chunks.Chunker, "units", None),
            "subwords": (subwords.Aligner, "windows", None),
            "model": (session.Session, "run", None),
            "kernel": (kernel, "search", _attention_bytes),
        },
    ),
}  # fmt: skip


def profile(extractor, texts, steps):
    """Each step's processor time and, where it is not just the text, the bytes that it moves."""
    seconds, moved = Counter(), Counter()

    def timed(name, function, size):
        def call(*arguments, **keywords):
            started = time.thread_time()
            result = function(*arguments, **keywords)
            seconds[name] += time.thread_time() - started
            moved[name] += size(*arguments) if size else 0
            return result

        return call

    extractor.split = timed("sentences", lambda text, split=extractor.split: [*split(text)], None)
    with ExitStack() as stack:
        for name, (owner, attribute, size) in steps.items():
            stack.enter_context(
                patch.object(owner, attribute, timed(name, getattr(owner, attribute), size))
            )
        write, started = timed("JSONL", rows.json_lines, None), time.process_time()
        written = sum(len(write(triples)) for triples in extractor.pipe(texts))
        seconds["all else"] = time.process_time() - started - seconds.total()
    moved["JSONL"] = written
    return seconds, moved


def main():
    data = Path(os.environ.get("IELM_DATA", "data"))
    show(["preset", "step", "µs a sentence", "of the time", "of limit"])
    print("|---" * 5 + "|")
    for preset, (characters, kind, products, steps) in PRESETS.items():
        texts, extractor = inputs.articles(data, characters), Extractor(preset, threads=1)
        sentences = [text[a:b] for text in texts for a, b in extractor.split(text)]
        seconds, moved = profile(extractor, texts, steps)
        for name, taken in seconds.items():
            work, limit = moved[name] or characters, "memory"
            if name == "model":
                work, limit = products(sentences), kind
            share = f"{figure(100 * work / taken / limits.peak(limit, 1))}% {limit}"
            each, part = figure(1e6 * taken / len(sentences)), taken / seconds.total()
            show([preset, name, each, f"{part:.1%}", share * (name != "all else")])


if __name__ == "__main__":
    main()
