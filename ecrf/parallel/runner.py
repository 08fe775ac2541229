"""Runs tasks that share one model, here or on an executor, and yields their results in order.

When a worker dies, every task that it held fails, and nothing tells which was to blame. So each is run again alone, in
a spare process. The one that kills that process too is reported as `WorkerCrashed`, and the others lose nothing.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Generic, NamedTuple, Self, TypeVar

from ecrf.errors import EcrfError, InputError, LimitError, WorkerCrashed, WorkerTimedOut
from ecrf.limits import MAX_DOCUMENT_SECONDS, MAX_JOBS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.parallel.connection import Connection, Submitted

# How much more work it takes to repay the start of a process where that is not forked, and must import ecrf afresh.
START_FACTOR = 1 if sys.platform == "linux" and sys.version_info < (3, 14) else 5

_Model = TypeVar("_Model")
_OtherModel = TypeVar("_OtherModel")
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


class Task(NamedTuple, Generic[_Item]):
    """An item to work on, and where that may be done."""

    item: _Item
    documents: int = 0  # the PDFs and pages that the work reads, which could crash or hang it
    local: bool = False  # whether it must be done by the caller, in its turn


class TaskRunner(Generic[_Model]):
    """Runs `work(model, item)` for a stream of items. The model is sent to each worker once.

    `executor` is any `Executor`, or a number of processes to start. Without one, a task runs in the caller's thread
    when its result is asked for. With `isolate`, a task that reads documents has a time limit, and runs in another
    process even without an executor. `is_new` says that no worker has the model yet, which spares a round trip.
    """

    def __init__(
        self, executor: Executor | int | None, model: _Model, *, isolate: bool = False, is_new: bool = False
    ) -> None:
        self._executor, self._model, self._isolate, self._is_new = executor, model, isolate, is_new
        self._connection: Connection | None = None
        self.is_parallel = executor is not None
        is_here = executor is None or (type(executor) is int and 0 <= executor <= MAX_JOBS)
        self.is_remote = not is_here and self._connect().is_remote  # Its workers cannot open the caller's files.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._connection:
            self._connection.close()

    def with_model(self, model: _OtherModel, *, is_new: bool = False) -> TaskRunner[_OtherModel]:
        """Return a runner of another model on the same workers, which last as long as this runner."""
        return TaskRunner(self._connect().executor if self.is_parallel else None, model, is_new=is_new)

    def count_workers(self) -> int:
        """Count the tasks that can run at once."""
        if type(self._executor) is int and self._executor:
            return self._executor
        return self._connect().size() if self.is_parallel else 1

    def map(
        self, work: Callable[[_Model, _Item], _Value], tasks: Iterable[Task[_Item]], *, ahead: int | None = None
    ) -> Iterator[tuple[_Item, _Value | WorkerCrashed]]:
        """Yield each task's item with its value, or with the crash that it caused, lazily and in order.

        Only enough tasks are read ahead to keep the executor busy, or else `ahead` of them. If `tasks` itself raises,
        the tasks that were read before are finished first. An exception of `work` is raised here: it should handle
        the faults of its own input.
        """
        waiting: deque[tuple[Task[_Item], Submitted | None]] = deque()
        tasks, fault = iter(tasks), None
        while True:
            try:
                task = next(tasks)
            except StopIteration:
                break
            except Exception as error:
                fault = error
                break
            waiting.append((task, self._submit(work, task) if self.is_parallel and not task.local else None))
            while len(waiting) > ((ahead or 2 * self.count_workers() + 1) if self.is_parallel else 0):
                yield self._finish(work, *waiting.popleft())
        while waiting:
            yield self._finish(work, *waiting.popleft())
        if fault:
            raise fault

    def run_alone(self, work: Callable[[_Model, _Item], _Value], item: _Item) -> _Value | WorkerCrashed:
        """Run one task in a spare process, to learn whether it is the cause of a crash."""
        value: _Value | WorkerCrashed = self._connect().run_alone(work, item, None)
        return value

    def _submit(self, work: Callable[[_Model, _Item], object], task: Task[_Item]) -> Submitted:
        seconds = task.documents * MAX_DOCUMENT_SECONDS if task.documents and self._isolate else None
        return self._connect().submit(work, task.item, seconds)

    def _finish(
        self, work: Callable[[_Model, _Item], _Value], task: Task[_Item], submitted: Submitted | None
    ) -> tuple[_Item, _Value | WorkerCrashed]:
        if submitted is None and not (self._isolate and task.documents):
            return task.item, work(self._model, task.item)
        return task.item, self._connect().wait(submitted or self._submit(work, task))

    def _connect(self) -> Connection:
        if self._connection is None:
            from ecrf.parallel.connection import Connection  # A serial run need not pay for multiprocessing.

            self._connection = Connection(self._executor, self._model, is_new=self._is_new)
        return self._connection


def explain_failure(name: str, error: Exception) -> EcrfError:
    """Turn whatever went wrong with one input into one line that names it, so that the others can go on."""
    if isinstance(error, EcrfError):
        return error
    if isinstance(error, WorkerCrashed):
        error_type = LimitError if isinstance(error, WorkerTimedOut) else InputError
        return error_type(
            f"{name}: the process that read it {error}; it is probably damaged, so fetch or save it again"
        )
    fault = InputError(f"{name}: reading it failed with {error!r:.200}; save it again, or report this fault")
    fault.__cause__ = error
    return fault
