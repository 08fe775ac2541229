"""Reading whole objects: by id, in order and by doubt. Also the totals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from ecrf.database import links, objects
from ecrf.database.mentions import from_json
from ecrf.database.schema import Schema
from ecrf.database.store import Store
from ecrf.database.voting import vote
from ecrf.datatypes import Doubt, Object

_PAGE = 1000  # objects read in one transaction

# Between the live objects that the doubted ones have become, less the pairs that have been settled.
_DOUBTS = """SELECT min(a.object, b.object) AS first, max(a.object, b.object) AS second, max(probability) AS best
    FROM doubts CROSS JOIN objects AS one ON one.id = doubts.object CROSS JOIN mentions AS a ON a.id = one.founder
    CROSS JOIN objects AS two ON two.id = doubts.other CROSS JOIN mentions AS b ON b.id = two.founder
    WHERE one.schema = ? AND a.object != b.object
        AND NOT EXISTS (SELECT 1 FROM apart WHERE apart.object = a.object AND apart.other = b.object)
    GROUP BY first, second"""


def fetch(store: Store, schema: Schema, ids: Iterable[int]) -> list[Object]:
    """The object of each id, with its record voted by all of its mentions."""
    ids = list(ids)
    with store.reading() as connection:
        live = objects.resolve(connection, ids)
        rows = list(objects.mentions_of(connection, live.values()))
        linked = links.links_of(connection, set(live.values()))
    found = {}
    for id_, group in groupby(rows, itemgetter(0)):
        mentions = tuple(mention for _, mention in group)
        record, provenance = vote(schema, mentions)
        found[id_] = Object(
            id=id_,
            kind=schema.name,
            record=record,
            mentions=mentions,
            provenance=provenance,
            links=linked.get(id_, {}),
            columns=schema.columns,
        )
    return [found[live[id_]] for id_ in ids]


def every_object(store: Store, schema: Schema) -> Iterator[Object]:
    """By id. The caller may change the database meanwhile."""
    query = "SELECT id FROM objects WHERE id > ? AND size > 0 AND schema = ? ORDER BY id LIMIT ?"
    ids = [0]
    while ids:
        with store.reading() as connection:
            ids = [id_ for (id_,) in connection.execute(query, (ids[-1], schema.name, _PAGE))]
            page = fetch(store, schema, ids)
        yield from page


def doubts(store: Store, schema: Schema, limit: int) -> list[Doubt]:
    """The likeliest first."""
    query = f"{_DOUBTS} ORDER BY best DESC, first, second LIMIT ?"
    with store.reading() as connection:
        rows = connection.execute(query, (schema.name, limit)).fetchall()
        pairs = fetch(store, schema, [id_ for row in rows for id_ in row[:2]])
    return list(map(Doubt, pairs[::2], pairs[1::2], [round(row[2], 4) for row in rows]))


def count(store: Store, schema: Schema) -> int:
    with store.reading() as connection:
        query = "SELECT count(*) FROM objects WHERE size > 0 AND schema = ?"
        return int(connection.execute(query, (schema.name,)).fetchone()[0])


def totals(store: Store, schema: Schema) -> dict[str, Any]:
    by_source = """SELECT source, count(*), sum(parsed) FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE schema = ? GROUP BY source ORDER BY min(mentions.id)"""
    queries = {
        "merged": "SELECT 1 FROM objects WHERE size > 1 AND schema = ?",
        "doubtful_pairs": _DOUBTS,
        "split_pairs": "SELECT 1 FROM apart JOIN objects ON id = object WHERE schema = ? AND object < other",
    }
    with store.reading() as connection:
        sources = connection.execute(by_source, (schema.name,)).fetchall()
        mentions, parsed = (sum(row[column] for row in sources) for column in (1, 2))
        return {
            **{"kind": schema.name, "objects": count(store, schema), "mentions": mentions},
            **{"imported": mentions - parsed, "parsed": parsed},
            **{
                name: connection.execute(f"SELECT count(*) FROM ({query})", (schema.name,)).fetchone()[0]
                for name, query in queries.items()
            },
            "sources": [{"source": from_json(source), "mentions": size} for source, size, _ in sources],
        }
