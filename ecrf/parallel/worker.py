"""What a worker process does with a task, whichever executor brought it.

A task and its reply travel as bytes, so that a scheduler on the way neither searches them nor loads a model.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import threading
import time
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TextIO

from ecrf.errors import EcrfError, EcrfWarning, StoreError
from ecrf.version import check_version

_MODELS_KEPT = 4
_IMPORT = os.urandom(8)  # with the process id, it tells this process from its forks and from those of other machines

_lock = threading.Lock()
_models: OrderedDict[bytes, object] = OrderedDict()  # by ticket, the last used last
_deadlines: list[float] = []
_thread = threading.local()
_shown_before: list[Callable[..., None]] = []  # what showed this process's warnings before the first task


class Request(NamedTuple):
    work: Callable[[Any], object]  # is given the model
    ticket: bytes  # names the model
    parcel: bytes | None  # the model, pickled
    seconds: float | None
    caller: tuple[int, bytes]
    dumps: Callable[[object], bytes]  # for the reply
    serial: bytes  # random, as Dask takes equal tasks for one


def this_process() -> tuple[int, bytes]:
    return os.getpid(), _IMPORT


def serve(version: str, pickled: bytes) -> bytes | None:
    """The work's value and its warnings, pickled. None asks for the model. Every version must keep this signature."""
    check_version(version)
    request: Request = pickle.loads(pickled)
    with _lock:
        if request.ticket not in _models:
            if request.parcel is None:
                return None
            _models[request.ticket] = _opened(request.parcel)
            if len(_models) > _MODELS_KEPT:
                _models.popitem(last=False)
        _models.move_to_end(request.ticket)
        model = _models[request.ticket]
    if request.caller == this_process():  # whose warnings need no help, and which must not be killed
        return request.dumps((request.work(model), []))
    with _caught_warnings() as caught, _time_limit(request.seconds):
        value = request.work(model)
    return request.dumps((value, caught))


def _opened(parcel: bytes) -> object:
    try:
        return pickle.loads(parcel)
    except StoreError as error:
        cause = str(error).partition("; ")[0]
        raise EcrfError(f"on a worker, {cause}; each worker needs the database, or a copy, at that path") from None


@contextmanager
def _caught_warnings() -> Iterator[list[Warning | str]]:
    """This thread's alone: `warnings.catch_warnings` is unsafe in a worker that has several."""
    with _lock:
        if warnings.showwarning is not _show_warning:
            warnings.simplefilter("always", EcrfWarning)
            _shown_before[:] = [warnings.showwarning]
            warnings.showwarning = _show_warning
    _thread.caught = []
    try:
        yield _thread.caught
    finally:
        _thread.caught = None


def _show_warning(message: Warning | str, *details: Any, **options: Any) -> None:
    if getattr(_thread, "caught", None) is None:
        _shown_before[0](message, *details, **options)
    else:
        _thread.caught.append(message)


@contextmanager
def _time_limit(seconds: float | None) -> Iterator[None]:
    """Past it the process ends, since nothing else stops compiled code."""
    if seconds is None:
        yield
        return
    with _lock:
        _deadlines.append(deadline := time.monotonic() + seconds)
        _set_alarm()
    try:
        yield
    finally:
        with _lock:
            _deadlines.remove(deadline)
            _set_alarm()


def _set_alarm() -> None:
    """A process has one alarm, so it is set for the earliest deadline of its threads. It works without the GIL."""
    delay = max(min(_deadlines) - time.monotonic(), 0.001) if _deadlines else 0
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, delay)
    elif delay:  # Windows
        faulthandler.dump_traceback_later(delay, exit=True, file=_nowhere())
    else:
        faulthandler.cancel_dump_traceback_later()


@cache
def _nowhere() -> TextIO:
    return open(os.devnull, "w")
