"""Reads the exports of a literature search into memory, for `ecrf.dedupe`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ecrf.datatypes import Mention
from ecrf.errors import EcrfError, EcrfWarning, InputError, WorkerCrashed
from ecrf.formats.pair_table import is_pair_table
from ecrf.formats.readers import Damage, read_library
from ecrf.parallel.runner import Task, TaskRunner, explain_failure

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Search(NamedTuple):
    """What one exported file holds."""

    path: str
    mentions: list[Mention]
    damages: list[str]  # a message for each entry that could not be read
    failure: str = ""  # why the file, or the rest of it, could not be read


class _Options(NamedTuple):
    format: str | None
    encoding: str | None
    companions: list[str]


def list_paths(paths: object, noun: str) -> list[str]:
    """Return one path or several as a list. `noun` names them in the error for anything else."""
    many = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    names = []
    for path in [paths] if hasattr(paths, "read") else many:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"expected the paths of {noun}, but got {type(path).__name__}")
        if "\0" in str(path):
            raise InputError(f"{path!r:.80} is no path: give the paths of {noun}")
        names.append(os.fspath(path))
    return names


def read_searches(
    paths: list[str],
    format: str | None,
    encoding: str | None,
    executor: Executor | int | None,
    on_error: Callable[[EcrfError], object] | None,
) -> list[Search]:
    """Read each file once, as a task of its own.

    Every fault goes to `on_error`. Without it, a damaged entry becomes a warning, and an unreadable file is raised.
    """
    paths = list(_drop_repeats(paths))
    searches = []
    with TaskRunner(executor, _Options(format, encoding, sorted(paths))) as runner:
        is_alone = len(paths) == 1 or runner.is_remote
        tasks = (Task(path, local=is_alone or not _can_be_reopened(path)) for path in paths)
        for path, search in runner.map(_read_search, tasks):
            if isinstance(search, WorkerCrashed):
                search = Search(path, [], [], str(explain_failure(path, search)))
            for message in search.damages:
                (on_error or _warn)(InputError(message))
            if search.failure:
                if not on_error:
                    raise InputError(search.failure)
                on_error(InputError(search.failure))
            searches.append(search)
    _warn_of_copies(searches)
    return searches


def _read_search(options: _Options, path: str) -> Search:
    search = Search(path, [], [])
    try:
        for entry in read_library(path, **options._asdict()):
            if isinstance(entry, Damage):
                search.damages.append(entry.message)
            else:
                search.mentions.append(Mention(entry.record, path, entry.id, parsed=False, original=entry.original))
    except EcrfError as error:
        if not search.mentions and is_pair_table(path):
            return search._replace(failure=f"{path}: this is a table of pairs, not an export; give it as the answers")
        return search._replace(failure=str(error))
    return search


def _can_be_reopened(path: str) -> bool:
    """Whether another process would find the same file at this path, which a pipe or a descriptor does not allow."""
    return os.path.isfile(path) and not os.path.abspath(path).startswith(("/dev/", "/proc/"))


def _drop_repeats(paths: list[str]) -> Iterator[str]:
    """Yield each file once, under its first name. To count a search twice would overstate its records."""
    seen: dict[object, str] = {}
    for path in paths:
        try:
            status = os.stat(path)
            identity: object = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        except (OSError, ValueError):
            identity = path
        if identity in seen:
            cause = "is given twice" if seen[identity] == path else f"is the same file as {seen[identity]}"
            _warn(f"{path} {cause}, so it is read and counted once")
        else:
            seen[identity] = path
            yield path


def _warn_of_copies(searches: list[Search]) -> None:
    """Warn of a file that repeats another record for record, as when one page of results was downloaded twice."""
    by_ids: dict[tuple[str | int, ...], list[Search]] = {}
    for search in filter(lambda search: search.mentions, searches):
        alike = by_ids.setdefault(tuple(mention.id for mention in search.mentions), [])
        for other in alike:
            if all(a.record == b.record for a, b in zip(search.mentions, other.mentions, strict=True)):
                _warn(
                    f"{search.path} has the same records as {other.path}, and both are counted; leave out a mere copy"
                )
                break
        else:
            alike.append(search)


def _warn(message: object) -> None:
    warnings.warn(str(message), EcrfWarning, stacklevel=2)
