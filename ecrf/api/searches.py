"""Reads the exports of a literature search into memory, for `ecrf.dedupe`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from ecrf.api import pieces
from ecrf.api.naming import is_named_file, name_apart
from ecrf.api.pieces import PieceBuilder, Plan, make_mention
from ecrf.database.lookahead import Prepared
from ecrf.database.matching.groups import digest_record
from ecrf.database.search.keys import SearchKeys, make_search_keys
from ecrf.errors import EcrfError, EcrfWarning, InputError, LimitError, WorkerCrashed
from ecrf.formats.pair_table import is_pair_table, name_encoded
from ecrf.formats.readers import Damage, Entry, LibraryFile, name_library, read_library
from ecrf.formats.writers._json import encode_canonical
from ecrf.log import Log
from ecrf.object_types import Mention
from ecrf.parallel.runner import START_FACTOR, Task, TaskRunner, explain_failure
from ecrf.schemas.paper import PAPER

_log = Log(__name__)
MIN_SHARED_BYTES = START_FACTOR << 20  # Less is read sooner than workers start.
_MAX_SHARES = 1.25  # of one worker, that a file may be if it is to be read whole
_MAX_NAMESAKES = 8  # records with one title, among which a copy is sought


class Search(NamedTuple):
    """What one exported file holds."""

    path: str  # or a stream's name
    mentions: list[Mention]
    damages: list[EcrfError]  # one for each entry that could not be read
    prepared: list[Prepared]  # by workers
    failure: EcrfError | None = None  # why the file, or the rest of it, could not be read


class _Options(NamedTuple):
    format: str | None
    encoding: str | None
    companions: list[LibraryFile]


def list_files(files: object, noun: str) -> list[LibraryFile]:
    """Return one file or several as a list of paths and of pairs (stream, name). `noun` names them in an error."""
    is_one = isinstance(files, str | bytes) or hasattr(files, "read") or is_named_file(files)
    listed: list[LibraryFile] = []
    for file in files if isinstance(files, Iterable) and not is_one else [files]:
        if isinstance(file, tuple) and is_named_file(file):
            listed.append((file[0], name_library(file)))
        elif not isinstance(file, str | os.PathLike):
            raise InputError(f"expected the paths of {noun}, or pairs (stream, name), but got {type(file).__name__}")
        elif "\0" in str(file):
            raise InputError(f"{file!r:.80} is no path: give the paths of {noun}")
        else:
            listed.append(os.fspath(file))
    return listed


def read_searches(
    files: list[LibraryFile],
    format: str | None,
    encoding: str | None,
    runner: TaskRunner[None],
    on_error: Callable[[EcrfError], object] | None,
) -> list[Search]:
    """Read each file once. One of many is a task of its own, and any other is shared among the workers in pieces.

    Every fault goes to `on_error`. Without it, a damaged entry becomes a warning, and an unreadable file is raised.
    """
    files = _name_streams_apart(list(_drop_repeats(files)))
    options, searches = _Options(format, encoding, sorted(files, key=name_library)), []
    whole = _choose_whole(files, runner)
    with runner.with_model(options) if whole else nullcontext() as reader:
        replies = reader.map(_read_whole, map(Task, whole)) if reader else iter(())
        for file in files:
            search = next(replies)[1] if file in whole else _read_in_pieces(options, file, runner)
            if isinstance(search, WorkerCrashed):
                path = name_library(file)
                search = Search(path, [], [], [], explain_failure(path, search))
            _log.info("read %r: %d records, %d damaged", search.path, len(search.mentions), len(search.damages))
            for damage in search.damages:
                (on_error or _warn)(damage)
            if search.failure:
                if not on_error:
                    raise search.failure
                on_error(search.failure)
            searches.append(search)
    _warn_of_copies(searches)
    return searches


def _choose_whole(files: list[LibraryFile], runner: TaskRunner[None]) -> list[str]:
    """Choose the files that workers open for themselves: none that would keep the other workers waiting."""
    # Each file may need the others, and a stream cannot be sent.
    if not runner.is_parallel or runner.is_remote or any(isinstance(file, tuple) for file in files):
        return []
    sizes = {file: os.path.getsize(file) for file in files if isinstance(file, str) and _can_be_reopened(file)}
    total = sum(sizes.values())
    largest = total / max(runner.count_workers(), 2) * _MAX_SHARES
    return [file for file, size in sizes.items() if size <= largest] if total >= MIN_SHARED_BYTES else []


def list_prepared(searches: Sequence[Search]) -> list[Prepared]:
    """Return what is prepared for the searches' records, after preparing those that no worker has."""
    prepared = [piece for search in searches for piece in search.prepared]
    done = {id(record) for piece in prepared for record in piece.records}
    return [
        *prepared,
        _prepare([each for search in searches for each in search.mentions if id(each.record) not in done]),
    ]


def _read_whole(options: _Options, file: LibraryFile) -> Search:
    search = _read_search(options, file, PieceBuilder())
    search.prepared.append(_prepare(search.mentions))
    return search


def _read_in_pieces(options: _Options, file: LibraryFile, runner: TaskRunner[None]) -> Search:
    builder = PieceBuilder(Plan(runner, lambda: _prepare, pieces.SMALL_PIECE))
    search = _read_search(options, file, builder)
    search.prepared.extend(builder.take_prepared())
    return search


def _prepare(entries: Sequence[Entry | Mention]) -> Prepared:
    records = [entry.record for entry in entries]
    keys, names, ranks = list[SearchKeys](), list[str](), list[bytes]()
    by_title: dict[str, list[int]] = {}  # the positions of distinct records; searches overlap, so many are equal
    for at, record in enumerate(records):
        earlier = by_title.setdefault(record.get("title", ""), [])
        for other in earlier[-_MAX_NAMESAKES:]:
            if records[other] == record:
                key, name, rank = keys[other], names[other], ranks[other]
                break
        else:
            earlier.append(at)
            encoded = encode_canonical(record).encode()
            key, name, rank = make_search_keys(PAPER, record, False), name_encoded(encoded), digest_record(encoded)
        keys.append(key)
        names.append(name)
        ranks.append(rank)
    return Prepared(records, keys, names=names, ranks=ranks)


def _read_search(options: _Options, file: LibraryFile, builder: PieceBuilder) -> Search:
    path = name_library(file)
    search = Search(path, [], [], [])
    try:
        for entry in read_library(file, **options._asdict(), builder=builder):
            if isinstance(entry, Damage):
                search.damages.append(entry.make_error())
            else:
                search.mentions.append(make_mention(path, entry))
    except (InputError, LimitError) as error:  # Any other, such as a lost cluster, is no fault of the file.
        if not search.mentions and is_pair_table(file):
            message = f"{path}: this is a table of pairs, not an export; give it as the answers"
            return search._replace(failure=InputError(message))
        return search._replace(failure=error)
    return search


def _can_be_reopened(path: str) -> bool:
    """Whether another process would find the same file at this path, which a pipe or a descriptor does not allow."""
    return os.path.isfile(path) and not os.path.abspath(path).startswith(("/dev/", "/proc/"))


def _drop_repeats(files: list[LibraryFile]) -> Iterator[LibraryFile]:
    """Yield each file once, under its first name. To count a search twice would overstate its records."""
    seen: dict[object, str] = {}
    for file in files:
        name, identity = name_library(file), _identify(file)
        if identity in seen:
            cause = "is given twice" if seen[identity] == name else f"is the same file as {seen[identity]}"
            _warn(f"{name} {cause}, so it is read and counted once")
        else:
            seen[identity] = name
            yield file


def _identify(file: LibraryFile) -> object:
    if isinstance(file, tuple):
        return id(file[0])
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return file
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(file)


def _name_streams_apart(files: list[LibraryFile]) -> list[LibraryFile]:
    """Number each stream that has the name of another file, since records are counted by their sources' names."""
    paths = [file for file in files if isinstance(file, str)]
    names = iter(name_apart([*paths, *(file[1] for file in files if isinstance(file, tuple))])[len(paths) :])
    return [(file[0], next(names)) if isinstance(file, tuple) else file for file in files]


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
