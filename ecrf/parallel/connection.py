"""The caller's end of the exchange with workers, which `TaskRunner` drives. `worker` is the other end.

A request names its model by a digest. A small model goes with every request. A worker that lacks a large one answers
None, and the request is sent again with the model.
"""

from __future__ import annotations

import os
import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from ecrf.errors import EcrfError, InputError, WorkerCrashed, WorkerTimedOut, choose_error
from ecrf.limits import MAX_JOBS
from ecrf.log import Log
from ecrf.parallel.pool import ProcessPool
from ecrf.parallel.worker import Request, Work, process_identity, serve
from ecrf.version import __version__

_log = Log(__name__)
_SMALL_MODEL_BYTES = 1 << 14


@dataclass(slots=True, eq=False)
class Submitted:
    """A task that an executor holds, with all that is needed to send it again."""

    work: Work
    item: object
    seconds: float | None
    future: Future[Any]


class Connection:
    """Sends tasks to one executor. Given a number it starts so many processes (0: one a core), and given None, one."""

    def __init__(self, executor: Any, model: object, *, is_new: bool = False) -> None:
        self._model, self._submitted, self._is_new, self._count = model, set[Submitted](), is_new, 0
        self._own_pool = None
        if executor is None or (type(executor) is int and 0 <= executor <= MAX_JOBS):
            executor = self._own_pool = ProcessPool(1 if executor is None else executor or os.cpu_count() or 1)
        elif hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor()
        if not hasattr(executor, "submit") or isinstance(executor, type):
            raise choose_error(executor, MAX_JOBS)(
                f"{executor!r:.60} is no executor: give a number of processes up to {MAX_JOBS}, "
                "or an Executor such as ThreadPoolExecutor(4)"
            )
        self.executor: Executor = executor
        self._context = getattr(executor, "_mp_context", None)
        self._in_threads = isinstance(executor, ThreadPoolExecutor)
        self.is_remote = not isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor | ProcessPool)
        self._cluster = None
        self._dumps: Callable[[object], bytes] = pickle.dumps
        if type(executor).__module__.startswith("distributed."):
            import cloudpickle  # as Dask's users expect, for the functions of a notebook or a script

            from ecrf.parallel.dask import Cluster

            self._cluster, self._dumps = Cluster(executor), cloudpickle.dumps

    def size(self) -> int:
        """Count the executor's workers. `Executor` has no public way to tell, so the usual attributes are tried."""
        if self._cluster:
            return self._cluster.size()
        known = getattr(self.executor, "_max_workers", None) or getattr(self.executor, "num_workers", None)
        return known or os.cpu_count() or 1

    def submit(self, work: Work, item: object, seconds: float | None) -> Submitted:
        """Start `work(model, item)`. In another process, it is stopped after `seconds`."""
        future: Future[Any]
        if self._in_threads:
            future = self.executor.submit(work, self._model, item)
        else:
            is_small = len(self._pickled_model) <= _SMALL_MODEL_BYTES
            if self._cluster and not is_small and not self._count:
                self._cluster.run_on_each_worker(serve, __version__, self._loading_request())
            is_first = self._is_new and not self._cluster and self._count < self.size()  # for some worker
            self._count += 1
            future = self._send(work, item, seconds, with_model=is_small or is_first)
        self._submitted.add(task := Submitted(work, item, seconds, future))
        return task

    def wait(self, task: Submitted) -> Any:
        """Return the task's value. If its worker died it is run again alone, and may then give `WorkerCrashed`."""
        try:
            if self._in_threads:
                return task.future.result()
            while (reply := self._receive(task.future)) is None:
                for other in self._submitted:  # all at once, or the workers would get the model one after another
                    if _asks_for_model(other.future):
                        other.future = self._send(other.work, other.item, other.seconds, with_model=True)
            return _open_reply(reply)
        except BrokenExecutor:
            if self._in_threads:
                raise
            _log.info("a worker process died; running its task again, alone")
            return self.run_alone(task.work, task.item, task.seconds)
        finally:
            self._submitted.discard(task)

    def run_alone(self, work: Work, item: object, seconds: float | None) -> Any:
        """Run a task in a spare process, and return its value or `WorkerCrashed`."""
        request = self._request(work, item, seconds, with_model=True)
        pool = self.executor
        with pool.make_spare() if isinstance(pool, ProcessPool) else ProcessPool(1, self._context) as spare:
            for _ in range(2):  # The first death may be a kill from outside.
                try:
                    _open_reply(spare.submit(serve, __version__, self._loading_request()).result())
                except BrokenExecutor:
                    raise EcrfError(
                        "worker processes die as they start: check the free memory, "
                        'and that a script does its work under `if __name__ == "__main__":`'
                    ) from None
                start = time.monotonic()
                with suppress(BrokenExecutor):
                    return _open_reply(spare.submit(serve, __version__, request).result())
                if seconds and time.monotonic() - start >= seconds:
                    _log.info("gave up a task that ran for over %s seconds", seconds)
                    return WorkerTimedOut(f"was stopped after {seconds:,} seconds")
        _log.info("gave up a task that also crashes its process when it runs alone")
        return WorkerCrashed("crashed or ran out of memory")

    def close(self) -> None:
        """Cancel the tasks that nobody waited for, and end the processes that were started here."""
        if not self._cluster:  # There, cancelling costs a round trip each, and races with the arrival of the result.
            for task in self._submitted:
                task.future.cancel()
        if self._own_pool:
            self._own_pool.shutdown(cancel_futures=True)

    def _send(self, work: Work, item: object, seconds: float | None, *, with_model: bool) -> Future[bytes | None]:
        request = self._request(work, item, seconds, with_model=with_model)
        if self._cluster:
            self._cluster.check_running()
        try:
            return self.executor.submit(serve, __version__, request)
        except BrokenExecutor:  # A caller's pool never recovers, so one of the same size takes over.
            self.executor.shutdown()  # A process forked while it winds up would keep its pipes from closing.
            self.executor = self._own_pool = ProcessPool(min(self.size(), os.cpu_count() or 1), self._context)
            return self.executor.submit(serve, __version__, request)

    def _receive(self, future: Future[bytes | None]) -> bytes | None:
        """Wait for a reply. The work reports its own input's faults, so any other would befall every task."""
        try:
            return self._cluster.result(future) if self._cluster else future.result()
        except (EcrfError, BrokenExecutor):
            raise
        except Exception as error:
            raise EcrfError(
                f"a task could not be run ({error!r:.200}): every worker and scheduler needs ecrf {__version__}, "
                "and the modules of a kind's own functions"
            ) from error

    def _request(self, work: Work, item: object, seconds: float | None, *, with_model: bool) -> bytes:
        model = self._pickled_model if with_model else None
        caller, nonce = process_identity(), os.urandom(16)
        return pickle.dumps(Request(work, item, self._model_digest, model, seconds, caller, self._dumps, nonce))

    def _loading_request(self) -> bytes:
        """Return a request that only makes a worker load the model."""
        return self._request(_do_nothing, None, None, with_model=True)

    @cached_property
    def _pickled_model(self) -> bytes:
        try:
            return self._dumps(self._model)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"the model cannot be sent to another process ({error}): define its kind's functions at the top of "
                "a module, or use threads"
            ) from None

    @cached_property
    def _model_digest(self) -> bytes:
        return blake2b(self._pickled_model, digest_size=16).digest()


def _open_reply(reply: bytes | None) -> Any:
    """Return a reply's value, and issue here the warnings that the work gave in the worker."""
    assert reply is not None
    value, caught = pickle.loads(reply)
    for warning in caught:
        warnings.warn(warning, stacklevel=1)
    return value


def _asks_for_model(future: Future[bytes | None]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None and future.result() is None


def _do_nothing(model: object, item: object) -> None:
    pass
