"""Fuzzes the parsers, the native text path and the tensor border, guided by coverage.

    python fuzz/run.py [PATTERN] [--seconds N]

A target may raise the package's own errors and no others, and may take five seconds on an input.
What fails is saved in build/fuzz; `python fuzz/run.py TARGET --input FILE` runs it again.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["ielm_fast", "border"]):
    import border
    import native_text
    import parsers
    from ielm_fast import IelmError
    from ielm_fast.runtime.devices import thread_count

TARGETS = {
    **parsers.TARGETS,
    "border": (border.cross, [bytes(range(200))]),
    "native-text": (native_text.run, native_text.SEEDS),
}
FOUND = Path("build/fuzz")

_STRETCHED = 200_000  # bytes
_VALUES = [
    re.compile(pattern)
    for pattern in (rb'"[^"]*"(?!:)|\b\d+\b|true|false', rb"\[[^][]*]|{[^{}]*}", rb"[^\t\n<>]+")
]
_ODD = [
    *rb"""null true [] {} [[]] [1] ["a"] {"a":1} "" "a" "\ud800" "\u0000" "\u007f" "\u00b2" 0 -1 1.5
    1e999 NaN nan NIL 4294967296 1-0 D:5-1""".split(),
    *(b"", b"9" * 5000, b"D:0-" + b"9" * 5000, b"[" * 2000, "²".encode(), "٣".encode()),
]


def mutate(content, most, seed):
    """Half the time, puts an odd value in the place of a cell, or of a value in JSON or TOML."""
    chance = Random(seed)
    if chance.random() < 0.5 and (places := list(chance.choice(_VALUES).finditer(content))):
        start, end = chance.choice(places).span()
        return (content[:start] + chance.choice(_ODD) + content[end:])[:most]
    return atheris.Mutate(content, most)


def stretch(name, one, seeds, seconds):
    """Repeats a few bytes of a seed to a great length, which shows a parser that is quadratic."""
    chance, end = Random(0), time.monotonic() + seconds
    while (started := time.monotonic()) < end:
        seed = chance.choice(seeds)
        first = chance.randrange(len(seed))
        last = min(first + chance.choice([1, 2, 3, 5, 8, 30]), len(seed))
        content = seed[:first] + seed[first:last] * (_STRETCHED // (last - first)) + seed[last:]
        saved = FOUND / f"{name}-stretched"
        saved.write_bytes(content)
        one(content)
        if time.monotonic() - started > 2:
            raise TimeoutError(f"{seed[first:last]!r} after {seed[:first][-20:]!r}, in {saved}")
        saved.unlink()


def fuzz(name, seconds, given):
    run, seeds = TARGETS[name]
    seeds = [seed if isinstance(seed, bytes) else seed.encode() for seed in seeds]
    corpus, words = FOUND / "corpus" / name, Path(__file__).with_name("words.txt")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed{number}").write_bytes(seed)
    options = (
        f"-max_total_time={seconds} -timeout=5 -max_len=20000 -len_control=0 -rss_limit_mb=4000"
    )
    paths = [str(given or corpus), f"-dict={words}", f"-artifact_prefix={FOUND}/{name}-"]
    with tempfile.TemporaryDirectory() as scratch:

        def one(content):
            with suppress(IelmError):
                run(content, Path(scratch))

        one(seeds[0])
        stretch(name, one, seeds, 0 if given else seconds / 2)
        atheris.Setup(["fuzz", *paths, *options.split()], one, custom_mutator=mutate)
        atheris.Fuzz()


def report(name, seconds):
    command = [
        sys.executable,
        *["-S"] * sys.flags.no_site,
        __file__,
        name,
        "--seconds",
        str(seconds),
        "--alone",
    ]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    runs = re.findall(r"Done (\d+) runs", done.stderr)
    failure = done.stdout[-1200:] + done.stderr[-1200:] if done.returncode else ""
    print(
        f"{name}: {f'{int(runs[0]):,} inputs' if runs else 'FAILED'}\n{failure}".strip(), flush=True
    )
    return done.returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--seconds", type=int, default=30, help="for each target")
    parser.add_argument("--input", type=Path)
    parser.add_argument("--alone", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.alone or options.input:
        return fuzz(options.pattern, options.seconds, options.input)
    names = [name for name in TARGETS if re.search(options.pattern, name)]
    with ThreadPoolExecutor(thread_count(None)) as pool:
        return int(any(list(pool.map(report, names, [options.seconds] * len(names)))))


if __name__ == "__main__":
    sys.exit(main())
