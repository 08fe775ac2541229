"""A pool of processes that outlives the death of one. Threads would not help: building records is Python's work.

The standard pool's workers answer through one pipe, so it waits for ever if one dies halfway through an answer. Here
each has a pipe of its own, which its death closes, and a thread in the caller that waits on it. No library does this
for us: loky fails every pending task when one worker dies, and Pebble is under the LGPL.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, TypeVar
from weakref import WeakSet

from ecrf.errors import EcrfError, InputError

_T = TypeVar("_T")
_LARGE_TASK_BYTES = 1 << 24


class ProcessPool(Executor):
    """An executor of processes, which are started by the first task.

    When a worker dies, its task fails, and so may some that wait for it. The next task to be submitted replaces it.
    With a `context` that does not fork, only its own task fails, and many threads may share the pool.
    `detached` processes, which must be spawned, leave the caller's process group, and so miss the signals sent to it.
    """

    def __init__(self, count: int, context: Any = None, *, detached: bool = False) -> None:
        self._is_detached, self._is_stopped = detached and os.name == "posix", False
        self._spares = WeakSet[ProcessPool]()
        self._spares_lock = Lock()
        self._max_workers, self._mp_context = count, context  # named as in the standard pool
        self._may_fork = context is None or context.get_start_method() == "fork"
        self._threads = ThreadPoolExecutor(count)
        self._workers = [_Worker(self._is_detached) for _ in range(count)]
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

    def make_spare(self) -> ProcessPool:
        """Make a pool of one more such process, which `stop` also reaches."""
        with self._spares_lock:
            self._check_running()
            self._spares.add(spare := ProcessPool(1, self._mp_context, detached=self._is_detached))
        return spare

    def stop(self) -> None:
        """Kill the processes, from any thread. Every task then fails with an `EcrfError`, so that none is run again."""
        with self._spares_lock:
            self._is_stopped = True
        for spare in self._spares:
            spare.stop()
        for worker in self._workers:
            worker.kill()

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
            if not (self._may_fork or self._is_stopped or worker.is_running()):
                worker.start(self._mp_context)
            self._check_running()
            return worker.run(task)
        except BrokenExecutor:
            self._check_running()
            raise
        finally:
            self._idle.put(worker)

    def _check_running(self) -> None:
        if self._is_stopped:
            raise EcrfError("the work was stopped before its end; start it again")


class _Worker:
    """One process and its pipe. While `is_alive` is false no thread touches the pipe, so it may be replaced."""

    _pipe: Connection

    def __init__(self, is_detached: bool) -> None:
        self.is_alive, self._is_detached = False, is_detached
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
                process = context.Process(target=_serve_pipe, args=(far_end, self._is_detached), daemon=True)
                with _block_interrupts() if self._is_detached else nullcontext():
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
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process, self.is_alive = None, False


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block Ctrl-C in this thread. A process that it spawns inherits that, and so prints no traceback as it starts."""
    resource_tracker.ensure_running()  # Its start would lift the block.
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _serve_pipe(pipe: Connection, is_detached: bool) -> None:
    """Run the tasks that come down the pipe. Ctrl-C, which reaches the whole process group, is left to the parent."""
    if is_detached:
        os.setpgrp()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGALRM"):  # which ends a task that is past its time
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            if _run_next_task(pipe) > _LARGE_TASK_BYTES:
                gc.collect()  # An error's traceback makes a cycle, which an idle process would keep with the file.
    finally:
        os._exit(1)  # quietly: the parent reports it


def _run_next_task(pipe: Connection) -> int:
    """Receive a task, run it and answer. Return its size in bytes."""
    pickled = pipe.recv_bytes()
    task, size = pickle.loads(pickled), len(pickled)
    del pickled
    try:
        answer: tuple[object, Exception | None] = task(), None
    except Exception as error:
        answer = None, error
    pipe.send(answer)
    return size


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
