"""Messages and progress, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from ielm_fast.errors import printable

SET_ASIDE = 3  # the exit status when the work is done but for some broken records


def say(message: str) -> None:
    print(f"ielm: {printable(message)}", file=sys.stderr, flush=True)


def say_passed_over(sentences: int) -> None:
    if sentences:
        say(f"passed over {sentences:,} sentence(s) in another language: the model reads English")


def progress_bar(**options: Any) -> Any:
    """Shows once work has gone on for a while: smoothly on a terminal, and rarely in a log."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would keep a run from forking its workers
    pace = (
        {"delay": 1} if sys.stderr.isatty() else {"delay": 30, "mininterval": 30, "maxinterval": 60}
    )
    return tqdm(leave=False, miniters=1, dynamic_ncols=True, smoothing=0.05, **pace, **options)


def named_bar(items: Iterable[Any], total: int, name: str) -> Iterable[Any]:
    return progress_bar(iterable=items, total=total, desc=name)
