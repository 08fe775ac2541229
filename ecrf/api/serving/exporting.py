"""Exports what a `Browser` finds to a file, with the aliases of its sources in place of their paths."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ecrf.api.database import Database
from ecrf.api.keys import find_rivals
from ecrf.api.serving.aliases import hide_paths, make_alias
from ecrf.api.serving.browsing import Browser, Query
from ecrf.api.serving.offloading import offload
from ecrf.api.workers import Progress, Workers
from ecrf.api.writing import write_objects, write_products
from ecrf.database import browsing, queries
from ecrf.datatypes import Shape
from ecrf.errors import InputError
from ecrf.formats.writers.table import check_format

_MAX_WRITTEN_HERE = 1000  # objects; more take long enough to be worth a worker


class _Export(NamedTuple):
    kind: str
    ids: list[int]
    path: Path
    format: str
    names_sources: bool


def export_found(
    database: Database,
    path: Path,
    format: str,
    query: Query,
    ids: Sequence[int] = (),
    *,
    names_sources: bool = False,
    workers: Workers | None = None,
) -> int:
    """Write the objects with these `ids`, or else all that the query finds, and return their number."""
    browser = Browser(database)
    if ids and query.is_filtered:
        raise InputError("give either ids or a search, not both")
    if ids:
        chosen = {stored.id: stored.kind for stored in map(database.get, ids)}
        if len(kinds := {*chosen.values(), *([browser.name_kind(query.kind)] if query.kind else [])}) > 1:
            raise InputError(f"a file holds one kind, and not a {' and a '.join(sorted(kinds))}: export each by itself")
        kind, found = kinds.pop(), list(chosen)
    else:
        kind = browser.name_kind(query.kind)
        found = browser.find_ids(query._replace(kind=kind), workers)
    check_format(format, database.shape(kind=kind), objects=True)
    export = _Export(kind, found, path, format, names_sources)
    return offload(database, workers if len(found) > _MAX_WRITTEN_HERE else None, _write, export, name="the export")


def _write(database: Database, export: _Export, _: Progress) -> int:
    store, schema = database._store, database._kinds.find_schema(export.kind)
    with store.read_transaction() as connection:
        if database.shape(kind=export.kind) is Shape.PRODUCTS:
            from ecrf.api.products import iter_products  # It imports the code of mining.

            return write_products(iter_products(store, export.ids, make_alias), export.path, export.format)
        objects = map(hide_paths, queries.iter_objects(store, schema, export.ids))
        names = [name and make_alias(name) for name in browsing.list_sources(connection)]
        return write_objects(
            objects,
            export.path,
            export.format,
            schema.columns,
            find_rivals=partial(find_rivals, store),
            sources=names if export.names_sources else None,
        )
