"""What the commands say on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ecrf.formats.printable import printable


def report(level: str, message: object) -> None:
    say(f"ecrf: {level}: {message}")


def say(message: str) -> None:
    """One line, whatever file names or text it quotes."""
    if sys.stderr:
        print(printable(message), file=sys.stderr, flush=True)


def is_watched() -> bool:
    return bool(sys.stderr) and sys.stderr.isatty()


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
