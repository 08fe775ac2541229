"""A pool of processes that outlives the death of one. Threads would not help: building records is Python's work."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing import parent_process
from multiprocessing.context import BaseContext
from threading import Thread
from typing import Any, TypeVar

from ecrf.errors import EcrfError

_T = TypeVar("_T")


class Workers(Executor):
    """It starts with its first task. A death fails the tasks in hand, and the next task gets new processes."""

    def __init__(self, count: int, context: BaseContext | None = None) -> None:
        # Named as in the standard pool, which on Windows refuses more than 61.
        self._max_workers, self._mp_context = min(count, 61) if os.name == "nt" else count, context
        self._pool: ProcessPoolExecutor | None = None

    def __exit__(self, *exception: object) -> None:
        self.shutdown(cancel_futures=True)

    def submit(self, function: Callable[..., _T], /, *arguments: Any, **options: Any) -> Future[_T]:
        on_interrupt = signal.SIG_IGN if signal.getsignal(signal.SIGINT) == signal.SIG_IGN else signal.SIG_DFL
        task = partial(_interruptibly, on_interrupt, partial(function, *arguments, **options))
        if self._pool:
            try:
                return self._pool.submit(task)
            except BrokenExecutor:
                self._pool.shutdown()
        try:
            self._pool = ProcessPoolExecutor(self._max_workers, self._mp_context, initializer=_follow_parent)
            return self._pool.submit(task)
        except OSError as error:
            raise EcrfError(f"cannot start worker processes ({error.strerror}); check the limits on them") from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(wait, cancel_futures=cancel_futures)


def _interruptibly(on_interrupt: signal.Handlers, task: Callable[[], _T]) -> _T:
    """Ctrl-C ends a worker that is stuck in a task, but never one that has sent half of its answer."""
    signal.signal(signal.SIGINT, on_interrupt)
    try:
        return task()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _follow_parent() -> None:
    """Leave Ctrl-C, which reaches the whole process group, to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGALRM"):  # which ends a task that is past its time
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()
