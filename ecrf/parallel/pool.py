"""A pool of processes that outlives the death of one. Threads would not help: building records is Python's work.

The standard pool's workers answer through one pipe, so it waits for ever if one dies halfway through an answer. Here
each has a pipe of its own, which its death closes, and a thread in the caller that waits on it. No library does this
for us: loky fails every pending task when one worker dies, and Pebble is under the LGPL.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from ecrf.errors import EcrfError, InputError

_T = TypeVar("_T")


class ProcessPool(Executor):
    """An executor of processes, which are started by the first task.

    When a worker dies, its task fails, and so may some that wait for it. The next task to be submitted replaces it.
    With a `context` that does not fork, only its own task fails, and many threads may share the pool.
    """

    def __init__(self, count: int, context: Any = None) -> None:
        self._max_workers, self._mp_context = count, context  # named as in the standard pool
        self._may_fork = context is None or context.get_start_method() == "fork"
        self._threads = ThreadPoolExecutor(count)
        self._workers = [_Worker() for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def __exit__(self, *exception: object) -> None:
        self.shutdown(cancel_futures=True)

    def submit(self, function: Callable[..., _T], /, *arguments: Any, **options: Any) -> Future[_T]:
        for worker in self._workers if self._may_fork else ():
            if not worker.is_alive:  # Forked by another thread, it could inherit a lock that the caller holds.
                worker.start(self._mp_context or multiprocessing.get_context())
        return self._threads.submit(self._run, partial(function, *arguments, **options))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the processes, and always wait for that. Cancelling also stops the tasks that are running."""
        self._threads.shutdown(wait=not cancel_futures, cancel_futures=cancel_futures)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _run(self, task: Callable[[], _T]) -> _T:
        worker = self._idle.get()
        try:
            if not (self._may_fork or worker.is_running()):
                worker.start(self._mp_context)
            return worker.run(task)
        finally:
            self._idle.put(worker)


class _Worker:
    """One process and its pipe. While `is_alive` is false no thread touches the pipe, so it may be replaced."""

    _pipe: Connection

    def __init__(self) -> None:
        self.is_alive = False
        self._process: multiprocessing.Process | None = None

    def is_running(self) -> bool:
        """Whether it can take a task. Unlike `is_alive`, this notices a death while it was idle."""
        return self.is_alive and self._process is not None and self._process.is_alive()

    def start(self, context: Any) -> None:
        if multiprocessing.current_process().daemon:
            raise InputError(
                "a daemon process, such as a worker of multiprocessing.Pool, may start no others: "
                "leave out isolate, or run it in a ProcessPoolExecutor"
            )
        self.close()
        try:
            self._pipe, far_end = context.Pipe()
            with far_end:  # closed here, before another worker can inherit it
                process = context.Process(target=_serve_pipe, args=(far_end,), daemon=True)
                process.start()
        except OSError as error:
            raise EcrfError(f"cannot start worker processes ({error.strerror}); check the limits on them") from None
        self._process, self.is_alive = process, True

    def run(self, task: Callable[[], _T]) -> _T:
        if not self.is_alive:
            raise BrokenExecutor("a worker process died")
        try:
            self._pipe.send(task)
            answer: tuple[_T, Exception | None] = self._pipe.recv()
        except (EOFError, OSError):
            self.is_alive = False
            raise BrokenExecutor("a worker process died") from None
        value, error = answer
        if error is not None:
            raise error
        return value

    def kill(self) -> None:
        if self._process:
            self._process.kill()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process, self.is_alive = None, False


def _serve_pipe(pipe: Connection) -> None:
    """Run the tasks that come down the pipe. Ctrl-C, which reaches the whole process group, is left to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGALRM"):  # which ends a task that is past its time
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            task = pipe.recv()
            try:
                answer: tuple[object, Exception | None] = task(), None
            except Exception as error:
                answer = None, error
            pipe.send(answer)
    finally:
        os._exit(1)  # quietly: the parent reports it


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
