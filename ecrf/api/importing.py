"""Adds the entries of a library file, such as BibTeX or RIS, to a database."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.api.comparing import SharedComparer
from ecrf.api.naming import is_named_file
from ecrf.api.pieces import PieceBuilder, Plan, make_mention
from ecrf.api.stored_kinds import find_shipped_schema
from ecrf.database import store as stores
from ecrf.database.adding import prepare_batch
from ecrf.database.imports import Import
from ecrf.database.lookahead import Lookahead, Prepared
from ecrf.database.store import Store, split_into_batches
from ecrf.errors import EcrfError, InputError, NotFoundError
from ecrf.formats.readers import FORMATS, Damage, Entry, LibraryFile, name_library, read_library
from ecrf.log import Log
from ecrf.object_types import Imported, Mention
from ecrf.parallel.runner import TaskRunner
from ecrf.schemas.paper import PAPER

if TYPE_CHECKING:
    from concurrent.futures import Executor

_log = Log(__name__)
_MAX_PREPARERS = 6  # each holds a batch, and so does the caller for it


class Library(NamedTuple):
    """A file that has been found to be a library, and is being read."""

    source: str
    entries: Iterator[Entry | Damage]
    builder: PieceBuilder  # of those entries
    is_stream: bool  # whether `source` is only a name, and no path


def open_library(
    path: LibraryFile, *, format: str | None = None, encoding: str | None = None, companions: Iterable[LibraryFile] = ()
) -> Library:
    """Read as far as the first entry, so that a file which is no library is refused before a database is made."""
    name = name_library(path)
    others: Any = [companions] if isinstance(companions, str | os.PathLike) or is_named_file(companions) else companions
    builder = PieceBuilder()
    entries = read_library(path, format=format, encoding=encoding, companions=others, builder=builder)
    return Library(name, chain(list(islice(entries, 1)), entries), builder, not isinstance(path, str | os.PathLike))


def check_import_options(kind: str, format: str | None) -> None:
    """Refuse a kind of object that libraries do not hold, or a format that has no reader."""
    if (schema := find_shipped_schema(kind)) is None:
        raise NotFoundError(f"there is no kind of object {kind!r:.80} to import: a library holds the kind paper")
    if schema is not PAPER:
        raise InputError(f"a library holds papers, so no {schema.name} can be imported: save what an extractor finds")
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no library format {format!r}: use one of {', '.join(FORMATS)}")


def import_library(
    store: Store,
    library: Library,
    on_error: Callable[[EcrfError], object],
    progress: Callable[[int], object] | None,
    executor: Executor | int | None = None,
) -> Imported:
    """Store each entry as a mention of a paper, batch by batch, and count what became of them."""
    done = new_mentions = new_objects = updated = damaged = 0

    def read_mentions() -> Iterator[Mention | None]:
        nonlocal damaged
        for entry in library.entries:
            if isinstance(entry, Damage):
                damaged += 1
                on_error(entry.make_error())
                yield None  # It keeps its place in the batch, so that a batch is what a worker has prepared as a piece.
            else:
                yield make_mention(import_.source, entry)

    with TaskRunner(executor, None) as runner:
        import_ = Import(store, PAPER, library.source, is_stream=library.is_stream)
        look_ahead = _share_work(runner, library.builder, import_)
        batches = ([each for each in batch if each] for batch in split_into_batches(read_mentions()))
        for batch in import_.run(filter(None, batches), look_ahead):
            done += batch.entries
            new_mentions += batch.new_mentions
            new_objects += batch.new_objects
            updated += batch.updated
            _log.debug("importing %r: %d entries so far", library.source, done)
            if progress:
                progress(done)
    counts = Imported(done, new_mentions, new_objects, damaged)
    counts.updated = updated
    _log.info("imported %r: %d entries, %d new mentions, %d new objects, %d damaged", library.source, *counts)
    return counts


def _share_work(runner: TaskRunner[None], builder: PieceBuilder, import_: Import) -> Callable[[], Lookahead]:
    """Set the workers to prepare batches, and return a function that takes what is prepared for the latest.

    A few workers keep the writer busy. Any others score the pairs that it finds among the stored objects. It waits for
    those scores, so they must not queue behind a batch.
    """
    workers = runner.count_workers()
    preparers = min(max(workers // 2, min(workers, 2)), _MAX_PREPARERS)
    prepare = partial(_prepare, import_.source)
    builder.plan = Plan(runner, lambda: prepare if import_.is_adding else None, stores.BATCH_MENTIONS, preparers)
    comparer = SharedComparer(runner) if workers - preparers > 1 else None
    return lambda: Lookahead(builder.take_prepared(), comparer)


def _prepare(source: str, entries: list[Entry]) -> Prepared:
    return prepare_batch(PAPER, [make_mention(source, entry) for entry in entries])
