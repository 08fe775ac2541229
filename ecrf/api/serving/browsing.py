"""Pages through a database as a user searches and filters it, and counts what it holds.

Everything here names sources by their aliases (see aliases.py), and never looks for one on disk.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ecrf.api.database import Database
from ecrf.api.serving.aliases import hide_paths, make_alias
from ecrf.api.serving.offloading import offload
from ecrf.api.subsets import parse_years
from ecrf.api.workers import Progress, Workers
from ecrf.database import browsing, queries, words
from ecrf.database.browsing import NEWEST, Condition
from ecrf.database.matching.schema import Schema
from ecrf.database.searching import CLOSE_SCORE, MIN_SCORE
from ecrf.database.sources import list_mentions
from ecrf.database.tables import VERSION, read_version
from ecrf.errors import ConflictError, EcrfError, InputError, NotFoundError
from ecrf.kinds.loading import is_kind_file
from ecrf.object_types import Object, Removed
from ecrf.schemas.registry import SCHEMAS, load_schema
from ecrf.text.folding import fold

_MAX_SCANNED = 1000  # objects; a database with no more is searched quickly without the index of words
_MAX_SURVEYED = 10_000  # objects, whose sources, types and years are counted without it
_INDEXED_TOGETHER = 10_000  # objects, in one transaction
_PAUSE_SECONDS = 0.01  # between two of those, in which another writer can take its turn
_MAX_REMOVED_HERE = 1000  # mentions
_SIMILAR_TITLES = 20
_MAX_TERMS = 100
_LAST_YEAR = 9999
_DOI_RESOLVER = r"(?i)\b(?:https?://(?:dx\.)?doi\.org/|doi:)"
_CURSOR = r"([0-2])\.([0-9]{1,19})"


class Query(NamedTuple):
    """What to list. An object must have all the words of `text`, of which the last may be unfinished."""

    kind: str | None = None
    text: str = ""
    years: str = ""  # such as "1999", "1990-1999" or "1990-"
    type: str = ""  # of a paper, as CSL calls it
    sources: Sequence[str] = ()  # aliases, of which one is enough
    is_imported: bool = False  # whether an object needs an imported entry, and not only parsed ones

    @property
    def is_filtered(self) -> bool:
        return bool(self.text or self.years or self.type or self.sources or self.is_imported)


class Page(NamedTuple):
    """Some of the objects that a query finds."""

    objects: list[Object]
    next: str | None  # to give as `after` for the next page, if there is one
    total: int | None  # only on the first page, and only if it is quick to count
    is_approximate: bool  # whether no object has all the words, so that these only have a similar title or name


class _Found(NamedTuple):
    """An object's place in a query's order: close titles first, then whole words, then an unfinished one."""

    id: int
    rank: int  # 0, 1 or 2, for these three
    position: int  # among the close titles, or else the id, which falls within a rank


class Browser:
    """A view of one database. It holds no state, so it is as safe to share as the database."""

    def __init__(self, database: Database) -> None:
        self._database, self._store, self._kinds = database, database._store, database._kinds

    def list_page(self, query: Query, *, after: str = "", limit: int = 50, workers: Workers | None = None) -> Page:
        """Return up to `limit` objects. Writes between two pages neither repeat nor hide the other objects.

        The first search of a large database has one of the `workers` index it, since a scan would take nearly as long.
        One of an older format is scanned all the same, because looking must not migrate it.
        """
        self._prepare(query, workers)
        if after and not re.fullmatch(_CURSOR, after):
            raise InputError(f"{after!r:.40} is no place in a list: give the `next` of the page before")
        rank, _, position = (after or "0.0").partition(".")
        with self._store.read_transaction() as connection:
            schema = self._find_schema(query.kind)
            search = _Search(self._database, schema, query, self._filter(schema, query))
            found = search.find(int(rank), min(int(position), NEWEST), limit + 1)
            ids, total, is_approximate = [each.id for each in found[:limit]], None, False
            if not after and not found:
                ids = search.find_similar()[:limit]
                is_approximate = bool(ids)
            if not after and len(found) <= limit:
                total = len(ids)
            elif not after and (not search.condition.clauses or not self.needs_index()):
                total = browsing.count_matches(connection, search.condition)
            objects = queries.fetch_objects(self._store, schema, ids, links=False)
        following = f"{found[limit - 1].rank}.{found[limit - 1].position}" if len(found) > limit else None
        return Page(list(map(hide_paths, objects)), following, total, is_approximate)

    def find_ids(self, query: Query, workers: Workers | None = None) -> list[int]:
        """List the ids of all the objects that `list_page` would give, lowest first."""
        self._prepare(query, workers)
        with self._store.read_transaction() as connection:
            schema = self._find_schema(query.kind)
            search = _Search(self._database, schema, query, self._filter(schema, query))
            if not search.condition.clauses:
                return queries.list_objects(self._store, schema)
            return sorted(browsing.find_ids(connection, search.condition) or search.find_similar())

    def survey(self, kind: str | None = None) -> dict[str, Any]:
        """Count the objects of each kind, and those of one kind by source, type and year.

        The last three are left empty if a very large database lacks the index, since they would take as long as that.
        """
        with self._store.read_transaction() as connection:
            names = dict.fromkeys([*(load_schema(name).name for name in SCHEMAS), *self._database.own_kinds()])
            sizes = {name: size for name in names if (size := browsing.count_matches(connection, Condition(name)))}
            schema = self._find_schema(kind or next(iter(sizes), None))
            needs_index = self.needs_index()
            is_slow = needs_index and words.find_last_id(connection) > _MAX_SURVEYED
            facets = {} if is_slow else browsing.count_facets(connection, schema.name, ("source", "type", "year"))
            by_source = facets.get("source", {})
            return {
                "kind": schema.name,
                "kinds": sizes,
                "columns": schema.columns,
                "needs_index": needs_index,
                "has_older_format": self._has_older_format(),
                "doubtful_pairs": queries.count_near_misses(self._store, schema),
                "sources": {
                    make_alias(name): by_source[digest]
                    for name in browsing.list_sources(connection)
                    if name and (digest := words.digest_source(name)) in by_source
                },
                "types": dict(sorted(facets.get("type", {}).items(), key=lambda pair: -pair[1])),
                "years": {str(int(year)): size for year, size in facets.get("year", {}).items()},
            }

    def compute_stats(self, kind: str | None = None) -> dict[str, Any]:
        """Return what `Database.stats` does."""
        stats = self._database.stats(kind=self.name_kind(kind))
        sources = [each | {"source": each["source"] and make_alias(each["source"])} for each in stats["sources"]]
        return stats | {"sources": sources}

    def remove(
        self,
        ids: Iterable[int] = (),
        sources: Iterable[str] = (),
        workers: Workers | None = None,
        *,
        mentions: int | None = None,
    ) -> Removed:
        """Do what `Database.remove` does. A large removal is left to one of the `workers`.

        `mentions` is how many the user has seen in the objects of `ids`. If they hold another number, nothing is done.
        """
        ids, names = list(ids), self._find_sources(sources)
        if not (ids or names):
            raise InputError("there is nothing to remove: give the ids of objects, or a source")
        with self._store.read_transaction() as connection:
            is_large = len(ids) + len(list_mentions(connection, names)) > _MAX_REMOVED_HERE
        chosen = ids, names, mentions
        return offload(self._database, workers if is_large else None, _remove, chosen, name="the removal")

    def name_kind(self, kind: str | None) -> str:
        """Return the name of a kind, or of the default one."""
        return self._find_schema(kind).name

    def needs_index(self) -> bool:
        """Return whether searches are slow, since the database is large and lacks the index of words."""
        with self._store.read_transaction() as connection:
            return not browsing.has_index(connection) and words.find_last_id(connection) > _MAX_SCANNED

    def build_index(self, workers: Workers | None = None, progress: Callable[[int, int], object] | None = None) -> None:
        """Make the index of words if it is needed. Others may read and write meanwhile, and later writes keep it whole.

        Like any write, it migrates an older format. `progress` is told how many ids are done, and of how many.
        """
        if not self.needs_index():
            return
        if not words.is_supported():
            raise InputError("this Python's SQLite lacks full-text search, so searches stay slow; install a newer one")
        with self._store.read_transaction() as connection:
            total = words.find_last_id(connection)
        report = (lambda done: progress(min(done, total), total)) if progress else None
        workers = workers if total > _INDEXED_TOGETHER else None  # One batch is not worth waiting for a worker.
        offload(self._database, workers, _build_index, None, report, name="the index")

    def _has_older_format(self) -> bool:
        with self._store.read_transaction() as connection:
            return read_version(connection) < VERSION

    def _prepare(self, query: Query, workers: Workers | None) -> None:
        if query.is_filtered and not self._has_older_format():
            with suppress(EcrfError):  # A database that cannot be changed is scanned.
                self.build_index(workers)

    def _find_schema(self, kind: str | None) -> Schema:
        if is_kind_file(kind):
            raise NotFoundError(f"there is no kind of object {kind!r:.80}: give a kind's name, and not its file")
        return self._kinds.find_schema(kind)

    def _filter(self, schema: Schema, query: Query) -> Condition:
        """Return the condition that a query's filters make."""
        condition = Condition(schema.name)
        if schema.columns and (query.years or query.type):
            raise InputError(f"only papers can be chosen by years or by type, and not a {schema.name}")
        if years := parse_years(query.years or None):
            first, last = (int(min(max(year, 0), _LAST_YEAR)) for year in years)
            condition = condition.add(*browsing.make_year_terms(schema.name, first, last))
        if query.type:
            condition = condition.add(words.make_term(schema.name, "type", query.type))
        if query.is_imported:
            condition = condition.add(words.make_term(schema.name, "imported"))
        if digests := list(map(words.digest_source, self._find_sources(query.sources))):
            condition = condition.add(*(words.make_term(schema.name, "source", digest) for digest in digests))
        return condition

    def _find_sources(self, aliases: Iterable[str]) -> list[str]:
        if not (aliases := list(dict.fromkeys(aliases))):
            return []
        with self._store.read_transaction() as connection:
            names = {make_alias(name): name for name in browsing.list_sources(connection) if name}
        if unknown := [alias for alias in aliases if alias not in names]:
            raise NotFoundError(f"nothing came from {unknown[0]!r:.120}; it may have been removed")
        return [names[alias] for alias in aliases]


class _Search:
    """Finds the objects of one query, inside a read transaction."""

    def __init__(self, database: Database, schema: Schema, query: Query, filters: Condition) -> None:
        self._store, self._schema, self._filters = database._store, schema, filters
        self._text = re.sub(_DOI_RESOLVER, " ", query.text)
        *others, last = words.split_query(self._text)[:_MAX_TERMS] or [""]
        for term in dict.fromkeys(others):
            filters = filters.add(term)
        self._by_rank = {1: filters.add(last) if last else filters}
        self.condition = self._by_rank[1]  # of all that it finds
        if last and query.text == query.text.rstrip():
            self.condition = filters.add(f"{last}*")
            self._by_rank[2] = Condition(schema.name, self.condition.clauses, without=last)

    def find(self, rank: int, position: int, limit: int) -> list[_Found]:
        """List up to `limit` objects that come after this place in the order."""
        close = self._find_titles(self.condition, CLOSE_SCORE)
        found = [_Found(id_, 0, place) for place, id_ in enumerate(close, 1) if rank == 0 and place > position]
        with self._store.read_transaction() as connection:
            for later, condition in self._by_rank.items():
                if later >= rank and len(found) < limit:
                    below = position if later == rank else NEWEST
                    ids = browsing.find_ids(connection, condition, below=below, limit=limit + len(close))
                    found += [_Found(id_, later, id_) for id_ in ids if id_ not in close]
        return found[:limit]

    def find_similar(self) -> list[int]:
        """List the objects that pass the filters and have a title or name somewhat like the text, best first."""
        return self._find_titles(self._filters, MIN_SCORE)

    def _find_titles(self, condition: Condition, min_score: float) -> list[int]:
        if not (text := fold(self._text)):
            return []
        with self._store.read_transaction() as connection:
            [hits] = self._store.find_similar(self._schema, [text], _SIMILAR_TITLES)
            return browsing.filter_ids(connection, condition, [id_ for id_, score in hits if score >= min_score])


def _remove(database: Database, chosen: tuple[list[int], list[str], int | None], _: Progress) -> Removed:
    ids, names, mentions = chosen
    with database._store.write_transaction() as connection:
        if mentions is not None and mentions != browsing.count_mentions(connection, ids):
            raise ConflictError("the records have changed since they were shown, so nothing was removed; look again")
        return database._store.remove(ids, names, database._kinds.find_schema)


def _build_index(database: Database, _: None, progress: Progress) -> None:
    is_whole = False
    while not is_whole:
        with database._store.write_transaction() as connection:
            last, is_whole = words.extend(connection, _INDEXED_TOGETHER)
        progress(last)
        time.sleep(_PAUSE_SECONDS)
