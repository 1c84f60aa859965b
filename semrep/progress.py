"""Messages and progress bars, on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("semrep")

_SECONDS_BETWEEN_LINES = 3


@contextmanager
def progress(
    description: str, total: float, quick: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each amount of work done.

    A terminal gets a bar; a log file gets a line every few seconds, as does `quick` work.
    """
    if sys.stderr.isatty() and not quick:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(escape(description), total=total)
            yield lambda amount: bar.advance(task, amount)
        return

    done, last_line = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            log.info("%s: %.0f%%", description, 100 * done / max(total, 1))
            last_line = time.monotonic()

    yield advance
