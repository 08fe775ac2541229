"""Collects the warnings of one thread, which `warnings.catch_warnings` cannot do in a process that has several."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ecrf.errors import EcrfWarning

_lock = threading.Lock()
_thread = threading.local()
_usual_showwarning: list[Callable[..., None]] = []  # what showed this process's warnings before the first call


@contextmanager
def collect_warnings() -> Iterator[list[Warning | str]]:
    """Yield a list that takes the warnings of this thread, in place of showing them."""
    with _lock:
        if warnings.showwarning is not _show_warning:
            warnings.simplefilter("always", EcrfWarning)
            _usual_showwarning[:] = [warnings.showwarning]
            warnings.showwarning = _show_warning
    outer, _thread.caught = getattr(_thread, "caught", None), []
    try:
        yield _thread.caught
    finally:
        _thread.caught = outer


def _show_warning(message: Warning | str, *details: Any, **options: Any) -> None:
    if getattr(_thread, "caught", None) is None:
        _usual_showwarning[0](message, *details, **options)
    else:
        _thread.caught.append(message)
