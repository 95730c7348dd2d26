"""Times commands that take turns on the same cores.

A shared machine's speed drifts by a fifth within a minute. Commands that alternate five times a
second all meet the same drift, so their ratios hold to a few percent in one run. Linux only.
"""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field

TURN = 0.2  # seconds


@dataclass
class Timing:
    turns: list = field(default_factory=list)  # when each began and ended
    said: dict = field(default_factory=dict)  # the last line of its output, if that is JSON

    def seconds(self, start=0.0, end=float("inf")):
        """How long it ran between two readings of `time.monotonic`."""
        return sum(max(0, min(b, end) - max(a, start)) for a, b in self.turns)

    @property
    def warm(self):
        """For a command of `calls.py`: its time without start-up."""
        return self.seconds(self.said["ready"], self.said["done"])


def take_turns(commands, cores):
    """A `Timing` for each name in `commands`, which run on the first `cores` cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    timings = {name: Timing() for name in commands}
    running = {}
    try:
        for name, command in commands.items():
            running[name] = _Stopped(command, allowed)
        while running:
            for name, job in list(running.items()):
                started = time.monotonic()
                ended = job.run(TURN)
                timings[name].turns.append((started, time.monotonic()))
                if ended:
                    timings[name].said = running.pop(name).result()
    finally:
        for job in running.values():
            job.signal(signal.SIGKILL)
    return timings


class _Stopped:
    def __init__(self, command, cores):
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (result closes it)
        self._process = subprocess.Popen(
            ["sh", "-c", 'kill -STOP $$; exec "$@"', "sh", *map(str, command)],
            stdout=self._output, stderr=self._output, process_group=0,
        )  # fmt: skip
        os.waitpid(self._process.pid, os.WUNTRACED)
        os.sched_setaffinity(self._process.pid, cores)
        self._end = os.pidfd_open(self._process.pid)

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)

    def run(self, seconds):
        self.signal(signal.SIGCONT)
        ended = bool(select.select([self._end], [], [], seconds)[0])
        self.signal(signal.SIGKILL if ended else signal.SIGSTOP)
        return ended

    def result(self):
        os.close(self._end)
        with self._output as output:
            output.seek(0)
            text = output.read().decode(errors="replace")
        if self._process.wait():
            raise RuntimeError(f"{self._process.args[4:]} failed: {text[-2000:]}")
        last = text.strip().rpartition("\n")[2]
        return json.loads(last) if last.startswith('{"ready"') else {}
