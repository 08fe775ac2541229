"""`ecrf.Database`: results and libraries go in, and one record for each object comes out.

The readers of libraries are imported on first use, since a database that only guides labels needs none.
"""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TextIO, Unpack

from ecrf.api.citations import iter_citations, iter_versions, list_most_cited
from ecrf.api.editing import set_fields, unset_fields
from ecrf.api.explaining import compare_objects, explain_object, list_doubts
from ecrf.api.extractor import Extractor, OnError, report_failures
from ecrf.api.files import FileProgress, Input, TextOptions
from ecrf.api.ingest import Ingestion
from ecrf.api.keys import find_rivals
from ecrf.api.naming import is_named_file
from ecrf.api.rematching import rematch_all, rematch_kind
from ecrf.api.saving import replace_results, save_results
from ecrf.api.stored_kinds import StoredKinds
from ecrf.api.subsets import Filters, Subset, list_paths
from ecrf.api.writing import write_objects, write_products
from ecrf.database import queries
from ecrf.database.connection import MEMORY, WRITER_TIMEOUT_SECONDS, database_files
from ecrf.database.history import list_decisions
from ecrf.database.matching.schema import Schema
from ecrf.database.store import Store
from ecrf.datatypes import RecordT, Result, Shape
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.extraction.evidence.enhanced import TAU
from ecrf.formats.items import shape_of_columns
from ecrf.formats.writers.table import choose_format
from ecrf.kinds.loading import open_model
from ecrf.object_types import (
    Change,
    Citation,
    Cited,
    Decision,
    Doubt,
    Explanation,
    Imported,
    Object,
    PrismaCounts,
    RematchReport,
    Removed,
    Settled,
)
from ecrf.product_types import Product
from ecrf.schemas.registry import PRODUCT_KIND, is_product
from ecrf.text.folding import fold

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.importing import Library
    from ecrf.formats.readers import LibraryFile
    from ecrf.kinds.custom.definition import Kind

    _Kind = Kind | str | os.PathLike[str]

_Path = str | os.PathLike[str]
_MAX_RESULTS = 1 << 30


class Database:
    """One SQLite file of objects and their mentions. It is made if it is absent, unless `create` is false.

    Each change is committed when its call returns. It waits for other writers for up to `timeout` seconds, and then
    raises `StoreBusyError`. A database may be pickled, and shared between threads.
    Where no `kind` is given, papers are meant, or products if the database holds nothing else.

    The path ":memory:" gives a database with no file, which reaches workers as a copy. A `kind` is "paper", "person",
    "product", or your own kind's name, TOML file or `Kind`. Iteration and `len` cover the default kind.
    """

    def __init__(self, path: _Path, *, create: bool = True, timeout: float = WRITER_TIMEOUT_SECONDS) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"expected the path of a database, but got {type(path).__name__}")
        if not (isinstance(timeout, int | float) and 0 <= timeout <= threading.TIMEOUT_MAX):
            raise InputError(f"the timeout is {timeout!r:.80}: give a number of seconds")
        self._store = Store(path, create=create, timeout=timeout)
        self._kinds = StoredKinds(self._store)

    def __repr__(self) -> str:
        return f"ecrf.Database({self._store.path!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Object]:
        return self.objects()

    def __len__(self) -> int:
        return queries.count_objects(self._store, self._kinds.find_schema(None))

    def __bool__(self) -> bool:
        return True  # even when empty

    @property
    def path(self) -> str:
        """The file's path, as it was given."""
        return self._store.path

    def close(self) -> None:
        self._store.close()

    # Adding

    def ingest(
        self,
        extractor: Extractor[RecordT] | _Path,
        files: Iterable[Input] | Input,
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        executor: Executor | int | None = None,
        isolate: bool = False,
        on_error: OnError | None = None,
        progress: FileProgress | None = None,
    ) -> list[Result[RecordT]]:
        """Extract the blocks of files and store them, as `ecrf extract --save` does. Return the results.

        What the database holds guides the labels, and each result has the id of its object. A paper's references are
        stored with its header and authors, and a page's publications with its owner, all linked.
        `extractor` may also be a kind's name or a model's path. The other arguments are those of `extract_files`.
        """
        results = self.iter_ingest(
            extractor,
            files,
            one_per_line=one_per_line,
            encoding=encoding,
            executor=executor,
            isolate=isolate,
            on_error=on_error,
            progress=progress,
        )
        return list(results)

    def iter_ingest(
        self,
        extractor: Extractor[RecordT] | _Path,
        files: Iterable[Input] | Input,
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        executor: Executor | int | None = None,
        isolate: bool = False,
        on_error: OnError | None = None,
        progress: FileProgress | None = None,
    ) -> Iterator[Result[RecordT]]:
        """Do what `ingest` does, lazily and in constant memory: results are stored as they are asked for."""
        model, tau = (extractor._model, extractor._tau) if isinstance(extractor, Extractor) else (extractor, None)
        model = open_model(model)
        self._kinds.check_name(model.kind.name, is_own=model.kind.definition_json is not None)
        ingestion = Ingestion(model, self._store, tau or TAU, self.add_many)
        is_many = isinstance(files, Iterable) and not (isinstance(files, str | bytes) or hasattr(files, "read"))
        inputs: Any = files if is_many and not is_named_file(files) else [files]
        outcomes = ingestion.run(inputs, TextOptions(one_per_line, encoding), executor, isolate, progress)
        return report_failures(outcomes, on_error)

    def add(self, result: Result, *, listed_by: Result | None = None) -> int | None:
        """Store an extractor's result as a mention, and return the id of its object.

        A header also yields a person for each author. `listed_by` is the header of the paper that prints a reference,
        or the homepage that lists it: it is stored too, and linked. An empty record is not stored, and gives None.
        """
        return self.add_many([result], listed_by=listed_by)[0]

    def add_many(self, results: Iterable[Result], *, listed_by: Result | None = None) -> list[int | None]:
        """Store many results as `add` does, much faster than one by one."""
        results = results if isinstance(results, Iterable) else [results]
        return save_results(self._store, self._kinds, results, listed_by)

    def _replace_results(
        self, extractor: Extractor, source: str, results: Iterable[Result], listed_by: Result | None
    ) -> list[int]:
        """Store results in place of those of their kind that came from `source`. `Corrector.save` explains it."""
        return replace_results(self._store, self._kinds, extractor._model.kind, source, results, listed_by)

    def import_file(
        self,
        path: LibraryFile | Library,
        *,
        format: str | None = None,
        encoding: str | None = None,
        companions: Iterable[LibraryFile] = (),
        on_error: OnError | None = None,
        progress: Callable[[int], object] | None = None,
        executor: Executor | int | None = None,
    ) -> Imported:
        """Add the entries of a library, such as a BibTeX or RIS file or a workbook. An edited one replaces itself.

        A file is a path, or a binary stream and its name. `companions` are other files that hold BibTeX macros and
        crossref parents. A damaged entry's error goes to `on_error`, or else becomes a warning. `progress` is called
        with the number of entries done. `executor`, or a number of processes, reads and compares the entries.

        `format` is a name that `ecrf db import --from` takes. It and `encoding` are detected by default. The result
        counts the `entries`, `new_mentions`, `new_objects`, `damaged` entries and `updated` ones.
        """
        from ecrf.api.importing import Library, import_library, open_library

        if not isinstance(path, Library):
            path = open_library(path, format=format, encoding=encoding, companions=companions)
        return import_library(self._store, path, on_error or _warn, progress, executor)

    # Reading

    def export(
        self,
        file: _Path | TextIO,
        *,
        format: str | None = None,
        kind: _Kind | None = None,
        objects: Iterable[Object] | None = None,
        sources: bool = False,
        **filters: Unpack[Filters],
    ) -> int:
        """Write the objects of a kind that pass the filters, or else `objects`, as `ecrf.write` would.

        Returns their number. A work has the citation key that it has in a full export. With `sources`, each object
        names the files that it came from. Products are written as a catalogue. Other processes may write to the
        database meanwhile.
        """
        self._refuse_own_file(file)
        if objects is not None and filters:
            raise InputError("give either `objects` or filters, not both")
        if not isinstance(sources, bool):
            raise InputError("`sources` is True or False; to choose what came from a file, give `source`")
        with self._store.read_transaction():
            chosen = self.objects(kind=kind, **filters) if objects is None else objects
            if self.shape(kind=kind) is Shape.PRODUCTS:
                return write_products(self._read_products(chosen), file, choose_format(file, format))
            columns, rivals = self.columns(kind=kind), partial(find_rivals, self._store)
            paths = [each["source"] for each in self.stats(kind=kind)["sources"]] if sources else None
            return write_objects(chosen, file, choose_format(file, format), columns, find_rivals=rivals, sources=paths)

    def objects(self, *, kind: _Kind | None = None, **filters: Unpack[Filters]) -> Iterator[Object]:
        """Yield every object of a kind that passes the filters, by id.

        `where` maps attributes to words that they must have, as in {"author": "Knuth", "year": 1984}. `source` is one
        path or several, and `years` one year or (first, last). `min_confidence` and `max_confidence` bound that of the
        surest mention. `only` is "documents", "cited" or "imported", or several of these.
        """
        return iter(Subset(self._store, self._kinds.find_schema(kind), filters))

    def products(self, *ids: int, **filters: Unpack[Filters]) -> Iterator[Product]:
        """Yield the products with these ids, or else all that pass the filters, with their offers and features."""
        self._kinds.check_name(PRODUCT_KIND, is_own=False)
        if ids and filters:
            raise InputError("give either ids or filters, not both")
        return self._read_products(list(map(self.get, ids)) or self.objects(kind=PRODUCT_KIND, **filters))

    def _read_products(self, objects: Iterable[Object]) -> Iterator[Product]:
        from ecrf.api.products import find_product_id, iter_products  # It imports the code of mining.

        return iter_products(self._store, map(find_product_id, objects))

    def get(self, id: int) -> Object:
        """Return the object with this id, or the one that it was merged into."""
        with self._store.read_transaction():
            return queries.fetch_objects(self._store, self._schema_of(id), [id])[0]

    def search(
        self, text: str = "", *, limit: int = 10, kind: _Kind | None = None, **filters: Unpack[Filters]
    ) -> list[Object]:
        """Find the objects whose title resembles `text`, or whose record has all of its words, best first.

        It returns at most `limit`, and takes the filters of `objects`. With a filter, the text may be empty.
        """
        subset = Subset(self._store, self._kinds.find_schema(kind), filters)
        if not isinstance(text, str) or not (fold(text) or subset.is_filtered):
            raise InputError("there is nothing to search for: give some words, or an attribute and its value")
        return subset.search(text, _check_limit(limit))

    def citations(self) -> Iterator[Citation]:
        """Yield the links of the citation graph: one for each saved paper and each work that it cites."""
        return iter_citations(self._store)

    def versions(self) -> Iterator[tuple[Object, Object]]:
        """Yield each pair of papers that are versions of one work, such as a preprint and its article."""
        return iter_versions(self._store)

    def most_cited(self, *, limit: int = 20) -> list[Cited]:
        """List the works that are cited by the most papers and lists of references, with those numbers."""
        return list_most_cited(self._store, _check_limit(limit))

    def stats(self, *, kind: _Kind | None = None) -> dict[str, Any]:
        """Count the objects, mentions, doubts and sources of a kind.

        The keys are `kind`, `objects`, `mentions` (of which some are `imported` and the rest `parsed`), `merged`
        (objects with several mentions), `doubtful_pairs`, `split_pairs` (kept apart), and `sources`, which lists each
        `source` with its number of `mentions`.
        """
        return queries.compute_stats(self._store, self._kinds.find_schema(kind))

    def prisma_counts(self) -> PrismaCounts:
        """Count the imported entries and their duplicates, as `ecrf.dedupe` does for files."""
        from ecrf.api.prisma import count_library

        return count_library(self._store)

    def columns(self, *, kind: _Kind | None = None) -> tuple[str, ...]:
        """Return the attributes of a kind whose records are lists of strings. A paper, being a CSL item, has none."""
        return self._kinds.find_schema(kind).columns

    def shape(self, *, kind: _Kind | None = None) -> Shape:
        """Return the form in which a kind is exported, which decides the formats that can hold it."""
        schema = self._kinds.find_schema(kind)
        return Shape.PRODUCTS if is_product(schema) else shape_of_columns(schema.columns)

    def kind_name(self, kind: _Kind) -> str:
        """Return what `Object.kind` calls a kind, such as "person" for "people"."""
        return self._kinds.find_schema(kind).name

    def own_kinds(self) -> list[str]:
        """List the names of your own kinds that the database holds."""
        return sorted(self._kinds.read_definitions())

    # Checking

    def explain(self, id: int) -> Explanation:
        """Return an object with the reasons why each of its mentions is in it, and with its doubts."""
        return explain_object(self._store, self._schema_of(id), id)

    def compare(self, first: int, second: int) -> Doubt:
        """Say why two objects are not one, as `review` does, whether or not they are in doubt."""
        return compare_objects(self._store, self._schema_of(first), first, second)

    def review(self, *, limit: int | None = 20, kind: _Kind | None = None) -> list[Doubt]:
        """List at most `limit` pairs of objects that were nearly merged, likeliest first. None lists all.

        Their reasons come from the installed matcher. Their probabilities are stored, so after an upgrade they are the
        older matcher's until `rematch` is run.
        """
        limit = _MAX_RESULTS if limit is None else _check_limit(limit)
        return list_doubts(self._store, self._kinds.find_schema(kind), limit)

    def export_doubts(
        self, file: _Path | TextIO, *, kind: _Kind | None = None, doubts: Iterable[Doubt] | None = None
    ) -> int:
        """Write all the doubts of a kind, or else `doubts`, as CSV to fill in for `settle`. Return their number."""
        from ecrf.api.pairs import write_doubts

        self._refuse_own_file(file)
        choose_format(file, "csv")
        return write_doubts(self.review(limit=None, kind=kind) if doubts is None else doubts, file)

    # Correcting

    def settle(self, table: _Path, *tables: _Path) -> Settled:
        """Apply the answers in tables of pairs, as `merge`, `split` and `keep_apart` would, and count the rows.

        If an answer is not understood or contradicts another, nothing changes. One that names a record which the
        database lacks gives a warning.
        """
        from ecrf.api.settling import settle_tables

        return settle_tables(self._store, (table, *tables), self._kinds.find_schema)

    def rematch(self, *, kind: _Kind | None = None) -> RematchReport:
        """Decide afresh which mentions are one object, for one kind or all, and return what changed.

        Ids and a user's corrections are kept. Each kind is decided in one transaction.
        """
        if kind is None:
            return rematch_all(self._store, self._kinds.find_schema)
        return rematch_kind(self._store, self._kinds.find_schema(kind))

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
        """Settle a doubt: never merge these two objects, and part them if matching has merged them since.

        One that was held back because it fitted the other and a third object joins the third.
        """
        self._store.keep_apart(self._schema_of(first), first, second)

    def undo(self, number: int | None = None) -> Decision:
        """Take back the latest `merge`, `split`, `keep_apart` or `settle`, or the one with this number, and return it.

        All that followed from it is taken back too. If its objects have changed since, it raises `ConflictError`.
        """
        return self._store.undo(number, self._kinds.find_schema)

    def decisions(self, *, limit: int = 20) -> list[Decision]:
        """List the merges, splits and the like that have not been undone, the latest first."""
        with self._store.read_transaction() as connection:
            return list_decisions(connection, _check_limit(limit))

    def set(self, id: int, fields: Mapping[str, Any] | None = None, /, **more: Any) -> list[Change]:
        """Set fields of an object's record, whatever its mentions say now or later, and return what became of each.

        A value is text, as a table would hold it, or CSL-JSON. None or "" clears the field.

        A field goes by its CSL key, by a name that a table's column may have, or as "custom.NAME". "key" is the
        citation key. An edit stays with the id that it was made on, so undoing a merge gives each object its own edits
        back.
        """
        if not isinstance(fields, Mapping | None) or not (fields := {**(fields or {}), **more}):
            raise InputError("there is nothing to set: give fields and their values, such as year=1984")
        with self._store.write_transaction():
            return set_fields(self._store, self._schema_of(id), self.get(id), fields)

    def unset(self, id: int, field: str, *fields: str) -> list[Change]:
        """Undo `set` for some fields, so that the mentions decide them again, and return what became of each."""
        with self._store.write_transaction():
            return unset_fields(self._store, self._schema_of(id), self.get(id), (field, *fields))

    def remove(self, *ids: int, source: _Path | Iterable[_Path] | None = None) -> Removed:
        """Remove objects, and all that came from the files `source`, and return how many objects and mentions went.

        An object that has mentions from other files too stays, with those. If an id or a source is unknown, nothing is
        removed. An id is never used again.

        A source may also be a folder or a shop's address, which stands for all that is below it. Linked people and
        works stay. A removal cannot be undone, and is slow in a large database, so give all the ids at once.
        """
        if not ids and source is None:
            raise InputError("there is nothing to remove: give the ids of objects, or a source")
        return self._store.remove(ids, self._store.find_sources(list_paths(source)), self._kinds.find_schema)

    def _schema_of(self, id: int) -> Schema:
        return self._kinds.find_schema(self._store.schema_name(id))

    def _refuse_own_file(self, file: _Path | TextIO) -> None:
        location = self._store.location
        if location == MEMORY or not (isinstance(file, str | os.PathLike) and os.path.exists(file)):
            return
        if any(os.path.exists(path) and os.path.samefile(file, path) for path in database_files(location)):
            raise InputError(f"{file} is the database itself; write to another file")


def _warn(error: EcrfError) -> None:
    warnings.warn(str(error), EcrfWarning, stacklevel=2)


def _check_limit(limit: int) -> int:
    if type(limit) is not int or limit < 1:
        raise InputError(f"the limit is {limit!r}: give a whole number of 1 or more")
    return min(limit, _MAX_RESULTS)
