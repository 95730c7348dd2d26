"""Times every feature through each interface, at two sizes, on one core and on two.

    python bench/table.py [PATTERN] [--cores N] [--scale X]

Only the features whose names match the pattern run. `docs/speed.md` explains the columns.
"""

import argparse
import os
import re
import shutil
import tempfile
from pathlib import Path

import features
import limits
from turns import take_turns

INTERFACES = ("Python", "CLI", "run")
COLUMNS = ["feature", "cores", "large input", "small: Python / CLI / run, s", "large, s", "gap"]
COLUMNS += ["warm, a second", "x reference", "growth", "of limit"]


def measure(cases, cores, scratch):
    """Each case's timing in each interface, and the bytes that its Python program wrote."""
    commands, outs = {}, {}
    for size, case in cases.items():
        for interface, command in case.commands.items():
            outs[size, interface] = out = Path(tempfile.mkdtemp(dir=scratch))
            commands[size, interface] = [
                str(word).replace(features.OUT, str(out)) for word in command
            ]
    timings, written = take_turns(commands, cores), features.size_of(outs["large", "Python"])
    for out in outs.values():
        shutil.rmtree(out)
    return timings, written


def row(name, cases, cores, scratch, reference):
    """`reference` gains the reference's rate on these cores, if it is one of the cases."""
    timings, written = measure(cases, cores, scratch)
    large = cases["large"]
    rates = {size: case.count / timings[size, "Python"].warm for size, case in cases.items()}
    if "reference" in rates:
        reference[cores] = rates["reference"]
    whole = {
        size: [timings[size, i].seconds() for i in INTERFACES if i in large.commands]
        for size in ("small", "large")
    }
    work = large.work + written * (large.limit == "memory")
    share = work / timings["large", "Python"].warm / limits.peak(large.limit, cores)
    comparable = large.unit == "sentences" and cores in reference
    return [
        name,
        str(cores),
        f"{large.count:,} {large.unit}",
        *(" / ".join(f"{seconds:.1f}" for seconds in own) for own in whole.values()),
        f"{max(whole['large']) / min(whole['large']) - 1:.0%}" if len(large.commands) > 1 else "",
        f"{rates['large']:,.0f}",
        figure(rates["large"] / reference[cores]) if comparable else "",
        f"{10 * rates['small'] / rates['large']:.1f}",
        f"{figure(100 * share)}% {large.limit}",
    ]


def figure(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def show(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--scale", type=float, default=1.0, help="of every input")
    options = parser.parse_args()
    data, reference = Path(os.environ.get("IELM_DATA", "data")).resolve(), {}
    show(COLUMNS)
    print("|---" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory(prefix="ielm-bench-") as scratch:
        for name, feature in features.FEATURES.items():
            if not re.search(options.pattern, name):
                continue
            wanted = {"small": (feature, 0.1), "large": (feature, 1)}
            if name == "default":
                wanted["reference"] = features.reference, 1
            folders = {size: Path(tempfile.mkdtemp(dir=scratch)) for size in wanted}
            cases = {
                size: make(data, folders[size], share * options.scale)
                for size, (make, share) in wanted.items()
            }
            for cores in options.cores:
                show(row(name, cases, cores, scratch, reference))
            for folder in folders.values():
                shutil.rmtree(folder)
    for cores in options.cores:
        peaks = [
            f"{kind} {limits.peak(kind, cores) / 1e9:.0f}" for kind in ("int8", "float32", "memory")
        ]
        rate = f"; the reference, {reference[cores]:.1f} sentences/s" if cores in reference else ""
        print(f"\nOn {cores} core(s), billions a second: {', '.join(peaks)}{rate}.")


if __name__ == "__main__":
    main()
