"""Runs commands as a user would, and measures them."""

import json
import os
import subprocess
import sys
import time

# A child starts with its parent's peak memory, so a small process launches the command.
_LAUNCH = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def ielm(*arguments):
    return python("-m", "ielm_fast", *arguments)


def python(*arguments):
    """Runs Python to its end, and gives the peak megabytes of its largest process."""
    command = [sys.executable, "-S", "-c", _LAUNCH, sys.executable]
    done = subprocess.run([*command, *map(os.fspath, arguments)], capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return int(done.stdout) / 1024


def seconds(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def write_jsonl(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path
