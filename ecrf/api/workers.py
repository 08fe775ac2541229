"""Processes that a long-running program keeps for reading documents, and for work that would hold its GIL."""

import multiprocessing
from collections.abc import Callable
from typing import TypeVar

from ecrf.errors import WorkerCrashed
from ecrf.parallel.pool import ProcessPool
from ecrf.parallel.runner import Task, TaskRunner, explain_failure
from ecrf.parallel.warnings import collect_warnings

__all__ = ["Workers", "collect_warnings"]

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


class Workers:
    """A pool that threads may share. Each process starts when it is first needed, and again after it has died.

    Pass `executor` to the methods that take one. The processes are spawned, since a fork of a program with threads
    could inherit a held lock.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self.executor = ProcessPool(count, multiprocessing.get_context("spawn"))

    def run(
        self, work: Callable[[_Shared, _Item], _Value], shared: _Shared, item: _Item, *, name: str, documents: int = 0
    ) -> _Value:
        """Run a module's function `work(shared, item)` in a worker, and issue its warnings here.

        Workers keep the last few `shared`, such as extractors, so a large one is sent to each once. Work that reads
        `documents` has the time limit of that many. If it crashes also when run alone, the error calls it `name`.
        """
        with TaskRunner(self.executor, shared, isolate=True) as runner:
            [(_, value)] = runner.map(work, [Task(item, documents)])
        if isinstance(value, WorkerCrashed):
            raise explain_failure(name, value)
        return value

    def close(self) -> None:
        """End the processes, and any work that they still do."""
        self.executor.shutdown(cancel_futures=True)
