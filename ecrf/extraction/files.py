"""Many files through an extractor: in order, with bounded memory, and past any file that fails or crashes its reader.

When a process of a pool dies, every task in hand fails, and nothing tells which was to blame. So each of those files
is read again alone, in a spare process. The one that kills that too is reported, and the others lose nothing.
"""

from __future__ import annotations

import io
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ecrf.document.sorts import File, opened
from ecrf.errors import EcrfError
from ecrf.extraction.batches import BATCH_CHARACTERS, held, in_flight, ticket_of
from ecrf.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from ecrf.extraction.extractor import Extractor

_WHOLE_TEXT_BYTES = 2 * BATCH_CHARACTERS  # a longer text is shared out in batches instead


@dataclass(frozen=True, slots=True)
class _Task:
    file: File
    source: str | None
    one_per_line: bool
    encoding: str | None

    def results(self, extractor: Extractor, executor: Executor | None = None) -> Iterator[Result]:
        return extractor.extract_file(
            self.file, one_per_line=self.one_per_line, encoding=self.encoding, source=self.source, executor=executor
        )

    @property
    def name(self) -> str:
        return "standard input" if self.source == "-" else self.source or "the input"


@dataclass(slots=True)
class _Outcome:
    results: list[Result] = field(default_factory=list)
    warnings: list[Warning | str] = field(default_factory=list)
    error: str | None = None

    def replayed(self) -> Iterator[Result]:
        for warning in self.warnings:
            warnings.warn(warning, stacklevel=1)
        yield from self.results
        if self.error is not None:
            raise EcrfError(self.error)


def by_file(
    extractor: Extractor,
    files: Iterable[tuple[File, str | None]],
    *,
    one_per_line: bool,
    encoding: str | None,
    executor: Executor | None,
    isolate: bool,
) -> Iterator[Iterator[Result]]:
    """For each (file, source), its results, which end in an `EcrfError` if it fails. Use each up before the next."""
    pending: deque[tuple[_Task, Future[_Outcome | None] | None]] = deque()
    with ExitStack() as stack:
        reader = _Reader(extractor, executor, isolate or executor is not None, stack)
        try:
            for file, source in files:
                task = _Task(file, source, one_per_line, encoding)
                pending.append((task, reader.start(task)))
                if executor is None or len(pending) >= in_flight():
                    yield reader.finish(*pending.popleft())
            while pending:
                yield reader.finish(*pending.popleft())
        finally:
            for _, future in pending:
                if future:
                    future.cancel()


class _Reader:
    def __init__(self, extractor: Extractor, executor: Executor | None, isolate: bool, stack: ExitStack) -> None:
        self._extractor, self._executor, self._isolate, self._stack = extractor, executor, isolate, stack
        self._spare: Executor | None = None

    def start(self, task: _Task) -> Future[_Outcome | None] | None:
        """Send the file ahead of its turn, if it is one to be read whole and the executor still works."""
        if self._executor and _is_read_whole(task.file):
            from concurrent.futures import BrokenExecutor

            try:
                return self._submit(self._executor, task)
            except BrokenExecutor:
                self._drop_executor()
        return None

    def finish(self, task: _Task, future: Future[_Outcome | None] | None) -> Iterator[Result]:
        if future:
            yield from self._collected(task, future).replayed()
        elif not self._isolate:
            yield from task.results(self._extractor)
        else:
            with opened(task.file, None if task.source == "-" else task.source) as document:
                if document.sort is None:
                    yield from self._streamed(replace(task, file=document.stream))
                    return
                content = document.content()
            file = io.BytesIO(content) if isinstance(content, bytes) else content
            yield from self._in_spare(replace(task, file=file)).replayed()

    def _streamed(self, task: _Task) -> Iterator[Result]:
        if self._executor is None:
            yield from task.results(self._extractor)
            return
        from concurrent.futures import BrokenExecutor

        try:
            yield from task.results(self._extractor, self._executor)
        except BrokenExecutor:
            raise EcrfError(
                f"{task.name}: a worker process was killed, perhaps for lack of memory; try fewer processes"
            ) from None

    def _collected(self, task: _Task, future: Future[_Outcome | None]) -> _Outcome:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        with suppress(BrokenExecutor):
            if outcome := future.result():
                return outcome
            if self._executor and (outcome := self._submit(self._executor, task, self._extractor).result()):
                return outcome
        if isinstance(self._executor, ProcessPoolExecutor):  # which never recovers
            self._drop_executor()
        return self._in_spare(task)

    def _drop_executor(self) -> None:
        """Wait for a broken pool to wind up, since a process forked meanwhile would keep its pipes from closing."""
        if self._executor:
            self._executor.shutdown()
        self._executor = None

    def _in_spare(self, task: _Task) -> _Outcome:
        from concurrent.futures import BrokenExecutor

        from ecrf.extraction.workers import Workers

        with ExitStack() as stack:
            if self._executor:  # Two pools would hold each other's pipes, so this one is gone before the other goes on.
                spare: Executor = stack.enter_context(Workers(1))
            else:
                spare = self._spare = self._spare or self._stack.enter_context(Workers(1))
            for _ in range(2):  # The first death may be a kill from outside, even of an idle process.
                with suppress(BrokenExecutor):
                    outcome = self._submit(spare, task).result() or self._submit(spare, task, self._extractor).result()
                    if outcome:
                        return outcome
        return _Outcome(
            error=f"{task.name}: the process that read it crashed or ran out of memory; "
            "the file is probably damaged, so fetch or save it again"
        )

    def _submit(self, executor: Executor, task: _Task, extractor: Extractor | None = None) -> Future[_Outcome | None]:
        return executor.submit(_work, ticket_of(self._extractor), extractor, task, os.getpid())


def _is_read_whole(file: File) -> bool:
    """A stream or pipe can be read only once, and a long text would not fit in memory."""
    if isinstance(file, str | os.PathLike) and os.path.isfile(file):
        with suppress(EcrfError), opened(file) as document:
            return document.sort is not None or os.path.getsize(file) <= _WHOLE_TEXT_BYTES
    return False


def _work(ticket: str, sent: Extractor | None, task: _Task, caller: int) -> _Outcome | None:
    """In a worker. None asks for the extractor."""
    if (extractor := held(ticket, sent)) is None:
        return None
    outcome = _Outcome()
    with ExitStack() as stack:
        if os.getpid() != caller:  # A thread's warnings reach the caller by themselves, and catching them is unsafe.
            stack.enter_context(warnings.catch_warnings(action="always", category=UserWarning))
            warnings.showwarning = lambda message, *_, **__: outcome.warnings.append(message)
        try:
            outcome.results.extend(task.results(extractor))
        except EcrfError as error:
            outcome.error = str(error)
        except Exception as error:  # One strange file in a thousand must not cost the others.
            outcome.error = f"{task.name}: reading it failed with {error!r:.200}; save it again, or report this fault"
    return outcome
