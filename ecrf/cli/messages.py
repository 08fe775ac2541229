"""What the commands say on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1
_BAR_WIDTH = 20
_status = ""  # what stands on the terminal's last line


def report(level: str, message: object) -> None:
    say(f"ecrf: {level}: {message}")


def say(message: str) -> None:
    """Print one line, whatever file names or text it quotes."""
    if sys.stderr:
        _draw("")
        print(make_printable(message), file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether standard error is a terminal, so that a person sees what is said there."""
    return bool(sys.stderr) and sys.stderr.isatty()


@contextmanager
def status_line(wanted: bool) -> Iterator[Callable[[int, int, int], None]]:
    """Yield a callback of (files done, files, records), which a terminal shows once the run proves long.

    Unlike `progress_bar` it has no thread, which would make it unsafe to fork workers, and costs a short run nothing.
    """
    due = time.monotonic() + _QUIET_SECONDS

    def show(done: int, total: int, records: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REDRAW_SECONDS
            bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "-")
            files = f"[{bar}] {done:,}/{total:,} files, " if total > 1 else ""
            _draw(f"{files}{pluralise(records, 'record')}")

    try:
        yield show if wanted and is_watched() else lambda *_: None
    finally:
        _draw("")


def _draw(status: str) -> None:
    global _status
    if status or _status:
        print(f"\r{status.ljust(len(_status))}\r", end="", file=sys.stderr, flush=True)
        _status = status


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None] | None]:
    """Yield a callback of (stage, done, total) that draws a bar, or None if standard error is no terminal."""
    if not is_watched():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("reading", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
