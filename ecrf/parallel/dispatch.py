"""The caller's end of a task in a thread, another process or another machine. `serving` is the worker's end."""

from __future__ import annotations

import os
import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, TypeVar

from ecrf.errors import EcrfError
from ecrf.parallel.pool import ProcessPool
from ecrf.parallel.runner import WorkerCrashed
from ecrf.parallel.worker import Request, serve, this_process
from ecrf.version import __version__

if TYPE_CHECKING:
    from ecrf.parallel.dask import Cluster

_T = TypeVar("_T")
_SMALL_PARCEL = 1 << 14  # bytes; such a model goes with every task, and a larger one only to a worker that asks


@dataclass(slots=True, eq=False)
class _Task:
    work: Callable[[Any], Any]
    seconds: float | None
    future: Future[Any]


class Dispatcher:
    """Without an executor it has one process of its own."""

    def __init__(self, executor: Any, model: object) -> None:
        self._model, self._tasks, self._has_begun = model, set[_Task](), False
        self._own = ProcessPool(1) if executor is None else None
        executor = self._own or (executor.get_executor() if hasattr(executor, "get_executor") else executor)
        if not hasattr(executor, "submit") or isinstance(executor, type):
            raise EcrfError(f"{executor!r:.60} is no executor: give one such as ProcessPoolExecutor(4)")
        self._executor: Executor = executor
        self._context = getattr(executor, "_mp_context", None)
        self._in_threads = isinstance(executor, ThreadPoolExecutor)
        self.is_remote = not isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor | ProcessPool)
        self._cluster: Cluster | None = None
        self._dumps: Callable[[object], bytes] = pickle.dumps
        if type(executor).__module__.startswith("distributed."):
            import cloudpickle  # as Dask's users expect, for the functions of a notebook or a script

            from ecrf.parallel import dask

            self._cluster, self._dumps = dask.Cluster(executor), cloudpickle.dumps

    def size(self) -> int:
        """`Executor` has no public way to tell it. One that has neither of the usual attributes is taken for local."""
        if self._cluster:
            return self._cluster.size()
        known = getattr(self._executor, "_max_workers", None) or getattr(self._executor, "num_workers", None)
        return known or os.cpu_count() or 1

    def start(self, work: Callable[[Any], _T], seconds: float | None) -> Callable[[], _T]:
        if self._in_threads:
            task = _Task(work, seconds, self._executor.submit(work, self._model))
        else:
            is_small = len(self._parcel) <= _SMALL_PARCEL
            if self._cluster and not is_small and not self._has_begun:
                self._cluster.on_each_worker(serve, __version__, self._request(_nothing, None, True))
            self._has_begun = True
            task = _Task(work, seconds, self._send(work, seconds, is_small))
        self._tasks.add(task)
        return partial(self._finish, task)

    def alone(self, work: Callable[[Any], _T], seconds: float | None) -> _T:
        request = self._request(work, seconds, True)
        with ProcessPool(1, self._context) as spare:
            for _ in range(2):  # The first death may be a kill from outside.
                try:
                    self._value(spare.submit(serve, __version__, self._request(_nothing, None, True)).result())
                except BrokenExecutor:
                    raise EcrfError(
                        "worker processes die as they start: check the free memory, "
                        'and that a script does its work under `if __name__ == "__main__":`'
                    ) from None
                start = time.monotonic()
                with suppress(BrokenExecutor):
                    value: _T = self._value(spare.submit(serve, __version__, request).result())
                    return value
                if seconds and time.monotonic() - start >= seconds:
                    raise WorkerCrashed(f"was stopped after {seconds:,} seconds")
        raise WorkerCrashed("crashed or ran out of memory")

    def close(self) -> None:
        if not self._cluster:  # There, cancelling costs a round trip each, and races with the arrival of the result.
            for task in self._tasks:
                task.future.cancel()
        if self._own:
            self._own.shutdown(cancel_futures=True)

    def _finish(self, task: _Task) -> Any:
        try:
            if self._in_threads:
                return task.future.result()
            while (reply := self._reply(task.future)) is None:
                for each in self._tasks:  # all at once, or the workers would get the model one after another
                    if _asks_for_model(each.future):
                        each.future = self._send(each.work, each.seconds, True)
            return self._value(reply)
        except BrokenExecutor:
            if self._in_threads:
                raise
            return self.alone(task.work, task.seconds)
        finally:
            self._tasks.discard(task)

    def _send(self, work: Callable[[Any], Any], seconds: float | None, with_model: bool) -> Future[bytes | None]:
        request = self._request(work, seconds, with_model)
        if self._cluster:
            self._cluster.check()
        try:
            return self._executor.submit(serve, __version__, request)
        except BrokenExecutor:  # A caller's pool never recovers, so one of the same size takes over.
            self._executor.shutdown()  # A process forked while it winds up would keep its pipes from closing.
            self._executor = self._own = ProcessPool(min(self.size(), os.cpu_count() or 1), self._context)
            return self._executor.submit(serve, __version__, request)

    def _reply(self, future: Future[bytes | None]) -> bytes | None:
        """The work reports its own input's faults, so any other would befall every task."""
        try:
            return self._cluster.result(future) if self._cluster else future.result()
        except (EcrfError, BrokenExecutor):
            raise
        except Exception as error:
            raise EcrfError(
                f"a task could not be run ({error!r:.200}): every worker and scheduler needs ecrf {__version__}, "
                "and the modules of a kind's own functions"
            ) from error

    def _request(self, work: Callable[[Any], Any], seconds: float | None, with_model: bool) -> bytes:
        parcel = self._parcel if with_model else None
        return pickle.dumps(Request(work, self._ticket, parcel, seconds, this_process(), self._dumps, os.urandom(16)))

    @cached_property
    def _parcel(self) -> bytes:
        try:
            return self._dumps(self._model)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise EcrfError(
                f"the model cannot be sent to another process ({error}): define its kind's functions at the top of "
                "a module, or use threads"
            ) from None

    @cached_property
    def _ticket(self) -> bytes:
        return blake2b(self._parcel, digest_size=16).digest()

    @staticmethod
    def _value(reply: bytes | None) -> Any:
        assert reply is not None
        value, caught = pickle.loads(reply)
        for warning in caught:
            warnings.warn(warning, stacklevel=1)
        return value


def _asks_for_model(future: Future[bytes | None]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None and future.result() is None


def _nothing(model: object) -> None:
    pass
