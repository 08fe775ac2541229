"""Does long work on a database in a worker, so that the caller's other threads stay quick meanwhile."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ecrf.api.database import Database
from ecrf.api.workers import Progress, Workers
from ecrf.database.connection import MEMORY
from ecrf.errors import EcrfError

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
_Work = Callable[[Database, _Item, Progress], _Value]


def offload(
    database: Database,
    workers: Workers | None,
    work: _Work[_Item, _Value],
    item: _Item,
    progress: Progress | None = None,
    *,
    name: str,
) -> _Value:
    """Run a module's function `work(database, item, progress)` in one of the workers, or else in this thread.

    A database in memory cannot be shared, so its work is always done here. `name` is what an error calls the work.
    """
    progress, location = progress or (lambda done: None), database._store.location
    if workers is None or location == MEMORY:
        return work(database, item, progress)
    reopen = partial(Database, location, create=False, timeout=database._store.timeout)
    try:
        return workers.run_with_progress(_open_and_work, (reopen, work, item), progress, name=name)
    except EcrfError as error:  # The worker knew the file by its full path, which the caller may not have given.
        raise type(error)(str(error).replace(location, database.path)) from None


def _open_and_work(task: tuple[Callable[[], Database], _Work[_Item, _Value], _Item], progress: Progress) -> _Value:
    reopen, work, item = task
    with reopen() as database:
        return work(database, item, progress)
