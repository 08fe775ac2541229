"""Processes that a long-running program keeps for reading documents, and for work that would hold its GIL."""

import multiprocessing
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ecrf.errors import WorkerCrashed
from ecrf.parallel.pool import ProcessPool
from ecrf.parallel.runner import Task, TaskRunner, explain_failure
from ecrf.parallel.warnings import collect_warnings

__all__ = ["Workers", "collect_warnings"]

Progress = Callable[[int], object]  # is told how much is done
_PROGRESS_SECONDS = 0.2
_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


class Workers:
    """A pool that threads may share. Each process starts when it is first needed, and again after it has died.

    Pass `executor` to the methods that take one. The processes are spawned, since a fork of a program with threads
    could inherit a held lock. A signal to the program's process group spares them, so that it can finish its work.
    """

    def __init__(self, count: int) -> None:
        self.executor = ProcessPool(count, multiprocessing.get_context("spawn"), detached=True)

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

    def run_with_progress(
        self, work: Callable[[_Item, Progress], _Value], item: _Item, progress: Progress, *, name: str
    ) -> _Value:
        """Run a module's function `work(item, progress)` as `run` does. Another thread passes its progress on."""
        has_ended = threading.Event()

        def relay(path: Path) -> None:
            while not has_ended.wait(_PROGRESS_SECONDS):
                if done := path.read_text("ascii").strip():
                    progress(int(done))

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (path := Path(folder, "progress")).touch()
            (thread := threading.Thread(target=relay, args=(path,))).start()
            try:
                return self.run(_work_with_progress, None, (work, item, path), name=name)
            finally:
                has_ended.set()
                thread.join()

    def stop(self) -> None:
        """Have all work fail at once with an `EcrfError`, now and later. Any thread may call this."""
        self.executor.stop()

    def close(self) -> None:
        """End the processes, and any work that they still do."""
        self.stop()
        self.executor.shutdown(cancel_futures=True)


def _work_with_progress(_: None, task: tuple[Callable[[_Item, Progress], _Value], _Item, Path]) -> _Value:
    """Do some work, and keep the latest count in a file. It has one width, so that a reader never finds it empty."""
    work, item, path = task
    with path.open("r+b", buffering=0) as file:
        return work(item, lambda done: (file.seek(0), file.write(b"%20d" % done)))
