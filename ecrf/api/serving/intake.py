"""Stores uploaded files of any sort in a database, and gives an account of each.

An export is imported, as by `ecrf db import`. Anything else is ingested, as by `ecrf extract --save`.
"""

from __future__ import annotations

import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ecrf.api.corrected import is_corrected
from ecrf.api.database import Database
from ecrf.api.extractor import Extractor
from ecrf.api.importing import open_library
from ecrf.api.serving.aliases import make_alias, name_file
from ecrf.api.serving.browsing import Browser
from ecrf.api.serving.offloading import offload
from ecrf.api.serving.uploads import name_upload, strip_upload_prefixes
from ecrf.api.workers import Progress, Workers, collect_warnings
from ecrf.database import browsing, objects, sources, words
from ecrf.database.mentions import select_by_ids
from ecrf.database.store import BATCH_MENTIONS
from ecrf.datatypes import Result
from ecrf.document.detect import open_document
from ecrf.errors import EcrfError, EcrfWarning, NothingCitedError, StoreError
from ecrf.formats.readers import Damage, Entry, detect_library

_MAX_LISTED_ERRORS = 100  # of one file
_HEAD_BYTES = 4096


@dataclass(slots=True, kw_only=True)
class Account:
    """What became of one file. Each of its entries is new, joined or known."""

    name: str
    source: str | None = None  # under which its content is stored, if any is
    format: str | None = None  # of an export; None if it was read as a document or a text
    entries: int = 0  # that could be read
    new: int = 0  # Each started an object.
    joined: int = 0  # Each joined the object of another entry.
    known: int = 0  # They had been stored from this content before.
    failed: int = 0  # the errors, of which only the first are listed
    errors: list[str] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)  # the aliases of other sources with this file name

    def add_error(self, error: EcrfError) -> None:
        self.failed += 1
        if len(self.errors) < _MAX_LISTED_ERRORS:
            self.errors.append(strip_upload_prefixes(str(error)))

    def set_counts(self, entries: int, new_mentions: int, new_objects: int) -> None:
        self.entries, self.new = entries, new_objects
        self.joined, self.known = new_mentions - new_objects, entries - new_mentions


class _Import(NamedTuple):
    """An export, as a worker needs it. Each file is a temporary copy and its name."""

    account: Account
    source: str
    file: tuple[Path, str]
    companions: list[tuple[Path, str]]
    encoding: str | None
    first_mention: int  # the lowest id that its new mentions can have


def store_uploads(
    database: Database,
    extractor: Extractor,
    files: Sequence[tuple[BinaryIO, str]],
    *,
    one_per_line: bool = False,
    encoding: str | None = None,
    workers: Workers | None = None,
    progress: Callable[[int, int], object] = lambda files, entries: None,
) -> list[Account]:
    """Store seekable streams, each with its file's name, under the sources that `name_upload` gives them.

    A fault of one file or entry is put in its account, and the rest is still stored. Only the kind citation takes
    exports. `progress` is told how many files are done, and how many entries of the next.
    """
    formats = [_detect_export(file, encoding) if extractor.kind == "citation" else None for file in files]
    accounts = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copies = {at: _copy(files[at], Path(folder, str(at))) for at, format in enumerate(formats) if format}
        for at, ((stream, name), format) in enumerate(zip(files, formats, strict=True)):
            progress(at, 0)
            account, source, report = (
                Account(name=name, format=format),
                name_upload(stream, name),
                partial(progress, at),
            )
            if format:
                lenders = [copies[other] for other in copies if other != at and formats[other] == format == "bibtex"]
                with database._store.read_transaction() as connection:
                    first_mention = objects.next_id(connection, "mentions")
                task = _Import(account, source, copies[at], lenders, encoding, first_mention)
                account = _import_in_worker(database, workers, task, report)
            else:
                options = {"one_per_line": one_per_line, "encoding": encoding}
                _ingest(database, extractor, (stream, source), options, workers, account, report)
            _name_source(database, source, account)
            accounts.append(account)
    return accounts


def _detect_export(file: tuple[BinaryIO, str], encoding: str | None) -> str | None:
    """Return the format of an export, or None for a document, a list of references or corrected results."""
    stream, name = file
    stream.seek(0)
    with open_document(stream, name) as document:
        head = document.stream.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
        if document.type or (head.lstrip().startswith("<") and is_corrected([head])):
            return None
    with collect_warnings():  # They come again when it is read.
        return detect_library(file, encoding)


def _copy(file: tuple[BinaryIO, str], path: Path) -> tuple[Path, str]:
    file[0].seek(0)
    try:
        with path.open("wb") as copy:
            shutil.copyfileobj(file[0], copy)
    except OSError as error:
        raise EcrfError(f"cannot use a temporary file: {error.strerror}; make room, or set TMPDIR") from None
    return path, file[1]


def _import_in_worker(database: Database, workers: Workers | None, task: _Import, progress: Progress) -> Account:
    try:
        return offload(database, workers, _import, task, progress, name=task.account.name)
    except StoreError:
        raise
    except EcrfError as error:
        task.account.add_error(error)
        return task.account


def _import(database: Database, task: _Import, progress: Progress) -> Account:
    """Import an export. If the rest of it is unusable, the entries before the fault are still stored and counted."""

    def read_until_fault(entries: Iterator[Entry | Damage]) -> Iterator[Entry | Damage]:
        try:
            yield from entries
        except EcrfError as error:
            task.account.add_error(error)

    def note_batch(done: int) -> None:
        progress(done)
        if done >= BATCH_MENTIONS and words.is_supported():  # Searches must not wait for a long import's worker.
            Browser(database).build_index()

    mentions, founded = _count_first_attempt(database, task)
    with ExitStack() as stack:
        files = [(stack.enter_context(path.open("rb")), name) for path, name in (task.file, *task.companions)]
        library = open_library(files[0], encoding=task.encoding, companions=files[1:])
        library = library._replace(source=task.source, entries=read_until_fault(library.entries))
        counts = database.import_file(library, on_error=task.account.add_error, progress=note_batch)
    task.account.set_counts(counts.entries, mentions + counts.new_mentions, founded + counts.new_objects)
    return task.account


def _count_first_attempt(database: Database, task: _Import) -> tuple[int, int]:
    """Count the mentions and the objects that a worker stored for this same task before it died."""
    with database._store.read_transaction() as connection:
        stored = sources.list_mentions(connection, [sources.find_upload(connection, task.source) or task.source])
        ids = [id_ for id_ in stored if id_ >= task.first_mention]
        return len(ids), len(select_by_ids(connection, "SELECT id FROM objects WHERE founder IN {}", ids).fetchall())


def _ingest(
    database: Database,
    extractor: Extractor,
    file: tuple[BinaryIO, str],
    options: dict[str, Any],
    workers: Workers | None,
    account: Account,
    progress: Progress,
) -> None:
    """Ingest a document or a text, and count its blocks. A short form such as "ibid." is no entry of its own."""
    with database._store.read_transaction() as connection:
        last_id, before = words.find_last_id(connection), _count_mentions(database, file[1])
    executor, entries, founded = workers.executor if workers else None, 0, set()
    ingest = partial(database.iter_ingest, executor=executor, isolate=bool(workers), **options)
    for result in _ingest_references_or_paper(ingest, extractor, file, account):
        if result.object is not None and result.repeats is None:
            entries += 1
            founded.update([result.object] if result.object > last_id else [])
            progress(entries)
    added = min(entries, max(0, _count_mentions(database, file[1]) - before))  # A paper's header is a mention too.
    account.set_counts(entries, added, min(added, len(founded)))


def _ingest_references_or_paper(
    ingest: Callable[..., Iterator[Result]], extractor: Extractor, file: tuple[BinaryIO, str], account: Account
) -> Iterator[Result]:
    """Yield what a file lists. A PDF in which no reference is found is still a paper, so yield its header."""
    uncited: list[EcrfError] = []

    def note(error: EcrfError) -> None:
        (uncited.append if isinstance(error, NothingCitedError) else account.add_error)(error)

    yield from ingest(extractor, file, on_error=note)
    if uncited:
        file[0].seek(0)
        headers = list(ingest("header", file, on_error=lambda _: account.add_error(uncited[0])))
        if headers:
            warnings.warn(f"{account.name}: no reference was found, so only the paper was added", EcrfWarning, 1)
        yield from headers


def _count_mentions(database: Database, source: str) -> int:
    with database._store.read_transaction() as connection:
        return len(sources.list_mentions(connection, [sources.find_upload(connection, source) or source]))


def _name_source(database: Database, source: str, account: Account) -> None:
    """Note the name under which a file's content is stored, and the other sources that had the file's name."""
    with database._store.read_transaction() as connection:
        if (stored := sources.find_upload(connection, source)) and sources.is_used(connection, stored):
            others = (name for name in browsing.list_sources(connection) if name and name != stored)
            account.source = stored
            account.namesakes = [make_alias(name) for name in others if name_file(name) == name_file(source)]
