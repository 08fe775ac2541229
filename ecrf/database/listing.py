"""Reading whole objects: by id, in order, by search and by doubt. Also the totals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from ecrf.database import objects
from ecrf.database.mentions import Mention
from ecrf.database.schema import Schema
from ecrf.database.store import Store
from ecrf.database.text import fold
from ecrf.database.voting import vote
from ecrf.errors import EcrfError
from ecrf.formats.items import as_text
from ecrf.results import Record

_PAGE = 1000  # objects read in one transaction
_LEAST_SCORE = 0.3
_SEARCHED = 200  # texts that a search with conditions chooses among


@dataclass(frozen=True, slots=True, kw_only=True)
class Object:
    """One thing in the world, and all that is known of it."""

    id: int
    kind: str
    record: Record
    mentions: tuple[Mention, ...]  # in order of arrival
    provenance: Mapping[str, tuple[int, ...]]  # for each key, the numbers, from 1, of the mentions that give its value


def fetch(store: Store, schema: Schema, ids: Iterable[int]) -> list[Object]:
    """The object of each id, with its record voted by all of its mentions."""
    ids = list(ids)
    with store.reading() as connection:
        live = objects.resolve(connection, ids)
        rows = list(objects.mentions_of(connection, live.values()))
    found = {}
    for id_, group in groupby(rows, itemgetter(0)):
        mentions = tuple(mention for _, mention in group)
        record, provenance = vote(schema, mentions)
        found[id_] = Object(id=id_, kind=schema.name, record=record, mentions=mentions, provenance=provenance)
    return [found[live[id_]] for id_ in ids]


def every_object(store: Store, schema: Schema) -> Iterator[Object]:
    for ids in _pages(store, schema):
        yield from (each for id_, each in zip(ids, fetch(store, schema, ids), strict=True) if each.id == id_)


def _pages(store: Store, schema: Schema) -> Iterator[list[int]]:
    query = "SELECT id FROM objects WHERE id > ? AND size > 0 AND schema = ? ORDER BY id LIMIT ?"
    ids = [0]
    while True:
        with store.reading() as connection:
            ids = [id_ for (id_,) in connection.execute(query, (ids[-1], schema.name, _PAGE))]
        if not ids:
            return
        yield ids
