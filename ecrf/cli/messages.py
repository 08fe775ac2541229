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
    """Yield a callback of (files done, files, records), which a terminal shows once the run proves long."""

    def describe(done: int, total: int, records: int) -> str:
        files = f"{_make_bar(done, total)} files, " if total > 1 else ""
        return f"{files}{pluralise(records, 'record')}"

    with _show_status(describe, wanted) as show:
        yield show


@contextmanager
def stage_line() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yield a callback of (stage, done, total), which a terminal shows once the run proves long."""
    with _show_status(lambda stage, done, total: f"{_make_bar(done, total)} {stage}", True) as show:

        def show_until_done(stage: str, done: int, total: int | None) -> None:
            if done == total:  # Results may follow on the same terminal.
                _draw("")
            else:
                show(stage, done, total)

        yield show_until_done


@contextmanager
def _show_status(describe: Callable[..., str], wanted: bool) -> Iterator[Callable[..., None]]:
    """Yield a callback that now and then draws what `describe` makes of its arguments.

    Unlike `progress_bar` it has no thread, which would make it unsafe to fork workers, and costs a short run nothing.
    """
    due = time.monotonic() + _QUIET_SECONDS

    def show(*state: object) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REDRAW_SECONDS
            _draw(describe(*state))

    try:
        yield show if wanted and is_watched() else lambda *_: None
    finally:
        _draw("")


def _make_bar(done: int, total: int | None) -> str:
    if not total:
        return f"{done:,}"
    return f"[{('#' * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, '-')}] {done:,}/{total:,}"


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
