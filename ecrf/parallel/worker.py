"""The worker's end of a task, whichever executor brought it: it finds the model, does the work and replies.

A task and its reply travel as bytes, so that a scheduler on the way neither searches them nor loads a model.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TextIO

from ecrf.errors import StoreError
from ecrf.parallel.warnings import collect_warnings
from ecrf.version import check_version

Work = Callable[[Any, Any], Any]  # is given the model and an item

_MODELS_KEPT = 4
_IMPORT_NONCE = os.urandom(8)  # with the process id, it tells this process from its forks and from other machines

_lock = threading.Lock()
_models: OrderedDict[bytes, object] = OrderedDict()  # by digest, the most recently used last
_deadlines: list[float] = []


class Request(NamedTuple):
    """One task, as it is pickled for a worker."""

    work: Work
    item: object
    model_digest: bytes
    model: bytes | None  # pickled, unless the worker is expected to have it
    seconds: float | None  # the time limit
    caller: tuple[int, bytes]  # the identity of the process that sent it
    dumps: Callable[[object], bytes]  # pickles the reply
    nonce: bytes  # random, since Dask takes equal tasks for one


def process_identity() -> tuple[int, bytes]:
    return os.getpid(), _IMPORT_NONCE


def serve(version: str, pickled: bytes) -> bytes | None:
    """Do a request's work, and return its value and its warnings, pickled. None asks for the model.

    Every version must keep this name and signature, so that a worker of another version can say so.
    """
    check_version(version)
    request: Request = pickle.loads(pickled)
    with _lock:
        if request.model_digest not in _models:
            if request.model is None:
                return None
            _models[request.model_digest] = _load_model(request.model)
            if len(_models) > _MODELS_KEPT:
                _models.popitem(last=False)
        _models.move_to_end(request.model_digest)
        model = _models[request.model_digest]
    if request.caller == process_identity():  # whose warnings need no help, and which must not be killed
        return request.dumps((request.work(model, request.item), []))
    with collect_warnings() as caught, _limit_time(request.seconds):
        value = request.work(model, request.item)
    return request.dumps((value, caught))


def _load_model(pickled_model: bytes) -> object:
    try:
        return pickle.loads(pickled_model)
    except StoreError as error:
        cause = str(error).partition("; ")[0]
        raise type(error)(f"on a worker, {cause}; each worker needs the database, or a copy, at that path") from None


@contextmanager
def _limit_time(seconds: float | None) -> Iterator[None]:
    """End the process if the block runs for too long, since nothing else stops compiled code."""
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
    """Set the one alarm of the process for the earliest deadline of its threads. It goes off without the GIL."""
    delay = max(min(_deadlines) - time.monotonic(), 0.001) if _deadlines else 0
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, delay)
    elif delay:  # Windows
        faulthandler.dump_traceback_later(delay, exit=True, file=_null_device())
    else:
        faulthandler.cancel_dump_traceback_later()


@cache
def _null_device() -> TextIO:
    return open(os.devnull, "w")
