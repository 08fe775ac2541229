"""Work that needs one model, done here or on any executor: ahead of its turn, in bounded memory, and past crashes.

When a worker dies, every task in its hand fails, and nothing tells which was to blame. So each is done again alone,
in a spare process. The one that kills that too is lost, and the others lose nothing.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from ecrf.errors import EcrfError
from ecrf.limits import MAX_DOCUMENT_SECONDS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.parallel.dispatch import Dispatcher

_Model = TypeVar("_Model")
_T = TypeVar("_T")


class WorkerCrashed(Exception):
    """A task killed its process even when it ran alone. The message says how, as in "crashed"."""


class TaskRunner(Generic[_Model]):
    """With `isolate`, documents have a time limit, and are read in another process even without an executor."""

    def __init__(self, executor: Executor | None, model: _Model, *, isolate: bool = False) -> None:
        self.model, self._isolate = model, isolate
        self._dispatcher: Dispatcher | None = None
        self.is_parallel = executor is not None
        self.is_remote = executor is not None and self._dispatching(executor).is_remote

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._dispatcher:
            self._dispatcher.close()

    def start(self, work: Callable[[_Model], _T], *, documents: int = 0) -> Callable[[], _T]:
        """Return the call that waits for `work(model)`, which reads so many PDFs or pages. It may raise `Lost`.

        Without an executor, nothing is done until that call, so the work sees all that was saved before its turn.
        """
        seconds = documents * MAX_DOCUMENT_SECONDS if documents and self._isolate else None
        if self.is_parallel:
            return self._dispatching().start(work, seconds)
        return partial(work, self.model) if seconds is None else lambda: self._dispatching().start(work, seconds)()

    def alone(self, work: Callable[[_Model], _T]) -> _T:
        """In a spare process. It may raise `Lost`."""
        return self._dispatching().alone(work, None)

    def ahead(self, started: Iterable[_T]) -> Iterator[_T]:
        """Draw on items that each start a task, far enough ahead to keep the executor busy."""
        waiting: deque[_T] = deque()
        for item in started:
            waiting.append(item)
            while len(waiting) >= (2 * self._dispatching().size() + 2 if self.is_parallel else 1):
                yield waiting.popleft()
        while waiting:
            yield waiting.popleft()

    def _dispatching(self, executor: Executor | None = None) -> Dispatcher:
        if self._dispatcher is None:
            from ecrf.parallel.dispatch import Dispatcher

            self._dispatcher = Dispatcher(executor, self.model)
        return self._dispatcher


def until_fault(items: Iterable[_T], faults: list[Exception]) -> Iterator[_T]:
    """End quietly where the source fails, so that what was drawn ahead is still done."""
    try:
        yield from items
    except Exception as error:
        faults.append(error)


def explained(name: str, error: Exception) -> EcrfError:
    """One line for whatever went wrong with one input: one strange input in a thousand must not cost the others."""
    if isinstance(error, EcrfError):
        return error
    if isinstance(error, WorkerCrashed):
        return EcrfError(f"{name}: the process that read it {error}; it is probably damaged, so fetch or save it again")
    fault = EcrfError(f"{name}: reading it failed with {error!r:.200}; save it again, or report this fault")
    fault.__cause__ = error
    return fault
