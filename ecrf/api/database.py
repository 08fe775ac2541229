"""The database as users meet it: kinds by name, libraries in, records out."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, TextIO

from ecrf.database.connection import MEMORY
from ecrf.database.store import Store
from ecrf.datatypes import Doubt, Imported, Mention, Object, Result
from ecrf.errors import EcrfError, EcrfWarning

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema
    from ecrf.database.storage import StorageRule
    from ecrf.formats.readers import Damage, Entry
    from ecrf.kinds.custom.definition import Kind

    _Kind = Kind | str | os.PathLike[str]

_Path = str | os.PathLike[str]
_MOST_RESULTS = 1 << 30


def find_schema(kind: str, own: Iterable[str] = ()) -> Schema:
    """By the name of the objects, or of a kind of block that describes them. `own` kinds are named in the error."""
    from ecrf.schemas.storage import SCHEMAS, STORAGE_RULES

    named = SCHEMAS | {name: filing.schema for name, filing in STORAGE_RULES.items()}
    if not isinstance(kind, str) or kind not in named:
        known = ", ".join([*dict.fromkeys(schema.name for schema in named.values()), *own])
        raise EcrfError(f"there is no kind of object {kind!r}: give one of {known}")
    return named[kind]


def find_filing(kind: str) -> StorageRule:
    """By the name of a kind of block, or of the objects that it describes and nothing more."""
    from ecrf.database.storage import StorageRule
    from ecrf.schemas.storage import STORAGE_RULES

    return STORAGE_RULES.get(kind) or StorageRule(schema=find_schema(kind))


class Database:
    """One SQLite file of objects and their mentions. It is made if it is absent, unless `create` is false.

    Each change is committed when its call returns. A database may be pickled, and shared between threads.
    """

    def __init__(self, path: _Path, *, create: bool = True) -> None:
        if not isinstance(path, str | os.PathLike):
            raise EcrfError(f"expected the path of a database, but got {type(path).__name__}")
        self._store = Store(path, create=create)
        self._given: dict[str, Kind] = {}  # users' kinds as they were handed in, with the functions that no file keeps

    def __repr__(self) -> str:
        return f"ecrf.Database({self._store.path!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Object]:
        return self.objects()

    def __len__(self) -> int:
        from ecrf.database.queries import count

        return count(self._store, find_schema("paper"))

    def __bool__(self) -> bool:
        return True  # even when empty

    def close(self) -> None:
        self._store.close()

    def add(self, result: Result, *, listed_by: Result | None = None) -> int | None:
        """Keep an extractor's result as a mention, and return the id of its object.

        A header also yields a person for each author. `listed_by` is the header of the paper that prints a reference,
        or the homepage that lists it: it is kept too, and linked. An empty record is not kept, and gives None.
        """
        return self.add_many([result], listed_by=listed_by)[0]

    def add_many(self, results: Iterable[Result], *, listed_by: Result | None = None) -> list[int | None]:
        """The same for many results, and much faster than one by one."""
        from itertools import groupby

        ids: list[int | None] = []
        each = results if isinstance(results, Iterable) else [results]
        for (kind, definition), group in groupby(each, lambda result: (_kind_of(result), result.definition)):
            filing, document = self._own_filing(definition) if definition else find_filing(kind), None
            if listed_by is not None:
                if _kind_of(listed_by) not in filing.listings:
                    remedy = f"give a {' or a '.join(filing.listings)}" if filing.listings else "leave `listed_by` out"
                    raise EcrfError(f"a {kind} cannot be listed by a {listed_by.kind}: {remedy}")
                document = filing.listings[listed_by.kind], find_filing(listed_by.kind), _mention(listed_by)
            ids += self._store.file(filing, map(_mention, group), document)
        return ids

    def import_file(
        self,
        path: _Path,
        *,
        format: str | None = None,
        encoding: str | None = None,
        companions: Iterable[_Path] = (),
        on_error: Callable[[EcrfError], object] | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Imported:
        """Add the entries of a BibTeX, RIS, CSL-JSON, CSV, JSON Lines or DBLP file, which may be compressed.

        `companions` are other files that hold BibTeX macros and crossref parents. A damaged entry's error goes to
        `on_error`, or else becomes a warning. `progress` is called with the number of entries done.
        """
        from ecrf.formats.readers import read_library

        if not isinstance(path, str | os.PathLike):
            raise EcrfError(f"expected the path of a library, but got {type(path).__name__}")
        companions = [companions] if isinstance(companions, str | os.PathLike) else companions
        entries = read_library(path, format=format, encoding=encoding, companions=companions)
        return import_entries(self, entries, os.fspath(path), on_error or _warn, progress)

    def export(self, file: _Path | TextIO, *, format: str | None = None, kind: _Kind = "paper") -> int:
        """Write every object, as `ecrf.write` would, and return their number. Other processes may write meanwhile."""
        from ecrf.formats.writers.table import write_objects

        if self._is_own_file(file):
            raise EcrfError(f"{file} is the database itself; write to another file")
        with self._store.reading():
            return write_objects(self.objects(kind=kind), file, format=format, columns=self._schema(kind).columns)

    def objects(self, *, kind: _Kind = "paper") -> Iterator[Object]:
        """Every object of a kind, by id."""
        from ecrf.database.queries import every_object

        return every_object(self._store, self._schema(kind))

    def get(self, id: int) -> Object:
        """The object with this id, or the one that it was merged into."""
        from ecrf.database.queries import fetch

        return fetch(self._store, self._schema_of(id), [id])[0]

    def search(
        self, text: str = "", *, where: Mapping[str, object] | None = None, limit: int = 10, kind: _Kind = "paper"
    ) -> list[Object]:
        """The objects whose title resembles `text`, or whose record has all of its words, best first.

        `where` maps attributes to words that they must have, as in {"author": "Knuth", "year": 1984}.
        """
        from ecrf.database.queries import fetch, search
        from ecrf.text.folding import fold

        if not isinstance(where, Mapping | None):
            raise EcrfError(f"`where` is a {type(where).__name__}: give a dict, such as {{'author': 'Knuth'}}")
        schema = self._schema(kind)
        conditions: dict[str, str] = {}
        for name, value in (where or {}).items():
            key = _column(str(name), schema) if schema.columns else _record_key(str(name))
            conditions[key] = f"{conditions.get(key, '')} {value}"
        if not isinstance(text, str) or not (fold(text) or conditions):
            raise EcrfError("there is nothing to search for: give some words, or an attribute and its value")
        return fetch(self._store, schema, search(self._store, schema, text, conditions, _checked(limit)))

    def merge(self, first: int, second: int, *others: int) -> int:
        """Make one object of several, even if they were split, and return its id: the lowest."""
        return self._store.merge(self._schema_of(first), [first, second, *others])

    def split(self, id: int, mentions: Iterable[int]) -> int:
        """Part some mentions from the rest of an object for good, and return the id of the object that they form.

        Mentions are numbered from 1. The object's id stays with the mention that it was first given to.
        """
        numbers = list(mentions) if isinstance(mentions, Iterable) else [mentions]
        return self._store.split(self._schema_of(id), id, numbers)

    def keep_apart(self, first: int, second: int) -> None:
        """Settle a doubt: never join these two objects."""
        self._store.keep_apart(self._schema_of(first), first, second)

    def review(self, *, limit: int = 20, kind: _Kind = "paper") -> list[Doubt]:
        """The pairs of objects that were nearly joined, likeliest first."""
        from ecrf.database.queries import doubts

        return doubts(self._store, self._schema(kind), _checked(limit))

    def stats(self, *, kind: _Kind = "paper") -> dict[str, Any]:
        """Counts of objects, mentions, doubts and sources."""
        from ecrf.database.queries import totals

        return totals(self._store, self._schema(kind))

    def _schema_of(self, id: int) -> Schema:
        return self._schema(self._store.schema_of(id))

    def _schema(self, kind: _Kind) -> Schema:
        """Of a shipped kind, or of a user's: by its name if the database holds it, by its file, or as a `Kind`."""
        from ecrf.schemas.storage import SCHEMAS, STORAGE_RULES

        if isinstance(kind, str) and (kind in SCHEMAS or kind in STORAGE_RULES):
            return find_schema(kind)
        from ecrf.kinds.custom.definition import Kind
        from ecrf.kinds.custom.kind_file import read_kind
        from ecrf.kinds.custom.schema import schema_of, united

        stored = self._stored_kinds()
        if isinstance(kind, str | os.PathLike) and os.fspath(kind).lower().endswith(".toml"):
            kind = read_kind(kind)
        elif isinstance(kind, str) and kind in stored:
            kind = self._given.get(kind, stored[kind])
        if not isinstance(kind, Kind):
            return find_schema(str(kind), stored)
        self._given[kind.name] = united(stored.get(kind.name), kind, self._store.path)
        return schema_of(self._given[kind.name])

    def _stored_kinds(self) -> dict[str, Kind]:
        from ecrf.kinds.custom.schema import stored_kinds

        with self._store.reading() as connection:
            return stored_kinds(connection)

    def _own_filing(self, kind: Kind) -> StorageRule:
        """The file keeps the kind's attributes, so that a later process needs only its name."""
        from ecrf.database.storage import StorageRule
        from ecrf.kinds.custom.schema import store_kind, stored_kinds, united

        with self._store.writing() as connection:
            store_kind(connection, united(stored_kinds(connection).get(kind.name), kind, self._store.path))
        return StorageRule(schema=self._schema(kind))

    def _is_own_file(self, file: _Path | TextIO) -> bool:
        location = self._store.location
        if location == MEMORY or not (isinstance(file, str | os.PathLike) and os.path.exists(file)):
            return False
        own = [os.path.realpath(location) + ending for ending in ("", "-wal", "-shm")]
        return any(os.path.exists(path) and os.path.samefile(file, path) for path in own)


def check_importable(kind: str) -> None:
    from ecrf.schemas.storage import SCHEMAS, STORAGE_RULES

    if str(kind) not in SCHEMAS and str(kind) not in STORAGE_RULES:
        raise EcrfError(f"there is no kind of object {kind!r:.80} to import: a library holds the kind paper")
    if (name := find_schema(kind).name) != "paper":
        raise EcrfError(f"a library holds papers, so no {name} can be imported: save what an extractor finds")


def import_entries(
    database: Database,
    entries: Iterable[Entry | Damage],
    source: str,
    on_error: Callable[[EcrfError], object],
    progress: Callable[[int], object] | None,
) -> Imported:
    from ecrf.formats.readers import Damage

    done = new_mentions = new_objects = damaged = 0

    def mentions() -> Iterator[Mention]:
        nonlocal damaged
        for entry in entries:
            if isinstance(entry, Damage):
                damaged += 1
                on_error(EcrfError(entry.message))
            else:
                yield Mention(entry.record, source, entry.id, parsed=False)

    for added in database._store.add_batches(find_schema("paper"), mentions()):
        done += len(added.objects)
        new_mentions += added.new_mentions
        new_objects += added.new_objects
        if progress:
            progress(done)
    return Imported(done, new_mentions, new_objects, damaged)


def _kind_of(result: object) -> str:
    if not isinstance(result, Result):
        raise EcrfError(f"expected a result, but got {type(result).__name__}: give what an extractor returns")
    return result.kind


def _mention(result: Result) -> Mention:
    return Mention(result.record, result.source, result.number, True, result.text, result.confidence)


def _warn(error: EcrfError) -> None:
    warnings.warn(str(error), EcrfWarning, stacklevel=2)


def _checked(limit: int) -> int:
    if type(limit) is not int or limit < 1:
        raise EcrfError(f"the limit is {limit!r}: give a whole number of 1 or more")
    return min(limit, _MOST_RESULTS)


def _column(name: str, schema: Schema) -> str:
    for column in schema.columns:
        if column.lower().replace("-", "") == name.strip().lower().replace("-", ""):
            return column
    raise EcrfError(f"a {schema.name} has no attribute {name!r}: give one of {', '.join(schema.columns)}")


def _record_key(name: str) -> str:
    """An attribute goes by any name that its column may have in a table."""
    from ecrf.formats.items import CSL_KEYS
    from ecrf.formats.readers.vocabulary import key_of

    key = name if name.startswith("custom.") else key_of(name)
    key = {"year": "issued", "arxiv": "custom.arxiv"}.get(key, key)
    if key not in CSL_KEYS and key != "type" and not key.startswith("custom."):
        raise EcrfError(
            f"there is no attribute {name!r}: give one such as title, author, year, venue, doi or custom.NAME"
        )
    return key
