"""Adds the entries of a library file, such as BibTeX or RIS, to a database."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from ecrf.api.files import is_named_file
from ecrf.api.stored_kinds import find_shipped_schema
from ecrf.database.imports import import_entries
from ecrf.database.store import Store
from ecrf.errors import EcrfError, InputError, NotFoundError
from ecrf.formats.readers import FORMATS, Damage, Entry, LibraryFile, name_library, read_library
from ecrf.log import Log
from ecrf.object_types import Imported, Mention
from ecrf.schemas.paper import PAPER

_log = Log(__name__)


class Library(NamedTuple):
    """A file that has been found to be a library, and is being read."""

    source: str
    entries: Iterator[Entry | Damage]
    is_stream: bool = False  # whether `source` is only a name, and no path


def open_library(
    path: LibraryFile, *, format: str | None = None, encoding: str | None = None, companions: Iterable[LibraryFile] = ()
) -> Library:
    """Read as far as the first entry, so that a file which is no library is refused before a database is made."""
    name = name_library(path)
    others: Any = [companions] if isinstance(companions, str | os.PathLike) or is_named_file(companions) else companions
    entries = read_library(path, format=format, encoding=encoding, companions=others)
    return Library(name, chain(list(islice(entries, 1)), entries), not isinstance(path, str | os.PathLike))


def check_import_options(kind: str, format: str | None) -> None:
    """Refuse a kind of object that libraries do not hold, or a format that has no reader."""
    if (schema := find_shipped_schema(kind)) is None:
        raise NotFoundError(f"there is no kind of object {kind!r:.80} to import: a library holds the kind paper")
    if schema is not PAPER:
        raise InputError(f"a library holds papers, so no {schema.name} can be imported: save what an extractor finds")
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no library format {format!r}: use one of {', '.join(FORMATS)}")


def import_library(
    store: Store, library: Library, on_error: Callable[[EcrfError], object], progress: Callable[[int], object] | None
) -> Imported:
    """Store each entry as a mention of a paper, batch by batch, and count what became of them."""
    done = new_mentions = new_objects = updated = damaged = 0

    def read_mentions() -> Iterator[Mention]:
        nonlocal damaged
        for entry in library.entries:
            if isinstance(entry, Damage):
                damaged += 1
                on_error(entry.make_error())
            else:
                yield Mention(entry.record, library.source, entry.id, parsed=False, original=entry.original)

    for batch in import_entries(store, PAPER, library.source, read_mentions(), is_stream=library.is_stream):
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
