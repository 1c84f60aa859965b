"""Messages and progress bars, on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

log = logging.getLogger("semrep")

_SECONDS_BETWEEN_LINES = 3


@cache
def _bars() -> Any:
    """One display for all the work in progress, since two would write over each other."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def progress(
    description: str, total: float, quick: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each amount of work done.

    A terminal gets a bar; a log file gets a line every few seconds, as does `quick` work.
    """
    if sys.stderr.isatty() and not quick:
        bars = _bars()
        task = bars.add_task(description, total=total)
        bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
        return

    done, last_line = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            log.info("%s: %.0f%%", description, 100 * done / max(total, 1))
            last_line = time.monotonic()

    yield advance
