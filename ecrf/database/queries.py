"""Reads from a store: objects by id or in order, near misses and statistics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from ecrf.database import documents, objects, relations
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import from_json, to_json
from ecrf.database.objects import StoredMention
from ecrf.database.store import Store
from ecrf.database.tables import read_version
from ecrf.database.voting import vote
from ecrf.datatypes import Record
from ecrf.formats.items import FILES, FILES_KEY, as_text
from ecrf.object_types import Doubt, Object

_PAGE_SIZE = 1000  # objects read in one transaction

# The near misses between live objects, except pairs that have since been merged or kept apart.
_NEAR_MISSES = """SELECT min(a.object, b.object) AS first, max(a.object, b.object) AS second, max(probability) AS best
    FROM doubts CROSS JOIN objects AS one ON one.id = doubts.object CROSS JOIN mentions AS a ON a.id = one.founder
    CROSS JOIN objects AS two ON two.id = doubts.other CROSS JOIN mentions AS b ON b.id = two.founder
    WHERE one.schema = ? AND a.object != b.object
        AND NOT EXISTS (SELECT 1 FROM apart WHERE apart.object = a.object AND apart.other = b.object)
    GROUP BY first, second"""


def fetch_objects(store: Store, schema: Schema, ids: Iterable[int], *, links: bool = True) -> list[Object]:
    """Return the live object of each id, with its links, files and freshly voted record. Removed ids are left out."""
    ids = list(ids)
    with store.read_transaction() as connection:
        live = objects.resolve(connection, ids)
        rows = objects.read_mentions(connection, live.values())
        edits = objects.read_edits(connection, live.values())
        links_of = relations.read_links(connection, set(live.values())) if links else {}
        paths = {} if schema.columns else documents.read_paths(connection, store.folder, rows)
    by_id = {}
    for id_, group in groupby(rows, attrgetter("object")):
        own = list(group)
        mentions = tuple(stored.mention for stored in own)
        record, provenance = vote(schema, mentions, edits.get(id_))
        if paths and FILES_KEY not in edits.get(id_, ()):
            _add_files(store, own, paths, record, provenance)
        by_id[id_] = Object(
            id=id_,
            kind=schema.name,
            record=record,
            mentions=mentions,
            provenance=provenance,
            links=links_of.get(id_, {}),
            columns=schema.columns,
            edits=edits.get(id_, {}),
        )
    return [by_id[live[id_]] for id_ in ids if id_ in live]


def _add_files(
    store: Store,
    mentions: Sequence[StoredMention],
    paths: Mapping[int, str],
    record: Record,
    provenance: dict[str, tuple[int, ...]],
) -> None:
    """Add the paths of an object's saved files to its record. `paths` has them by the ids of their mentions."""
    if saved := {number: paths[each.id] for number, each in enumerate(mentions, 1) if each.id in paths}:
        custom = record.setdefault("custom", {})
        with store.read_transaction() as connection:
            listed = as_text(custom.get(FILES))
            custom[FILES] = documents.unite_files(connection, store.folder, listed, mentions, saved.values())
        provenance[FILES_KEY] = tuple(sorted({*provenance.get(FILES_KEY, ()), *saved}))


def iter_objects(store: Store, schema: Schema, ids: Sequence[int] | None = None) -> Iterator[Object]:
    """Yield the schema's objects in order of id, or those of `ids`.

    They are read in pages, so the caller may write in between.
    """
    if ids is not None:
        for start in range(0, len(ids), _PAGE_SIZE):
            yield from fetch_objects(store, schema, ids[start : start + _PAGE_SIZE])
        return
    query = "SELECT id FROM objects WHERE id > ? AND size > 0 AND schema = ? ORDER BY id LIMIT ?"
    ids = [0]
    while ids:
        with store.read_transaction() as connection:
            ids = [id_ for (id_,) in connection.execute(query, (ids[-1], schema.name, _PAGE_SIZE))]
            page = fetch_objects(store, schema, ids)
        yield from page


def list_schemas(store: Store) -> list[str]:
    """List the names of the schemas that have objects, or have had some, in order."""
    with store.read_transaction() as connection:
        return [name for (name,) in connection.execute("SELECT DISTINCT schema FROM objects ORDER BY schema")]


def holds_only(store: Store, name: str) -> bool:
    """Return whether there are objects, and all have the schema of this name."""
    query = "SELECT EXISTS (SELECT 1 FROM objects WHERE size > 0 AND schema {} ?)"
    with store.read_transaction() as connection:
        has_others = connection.execute(query.format("!="), (name,)).fetchone()[0]
        return not has_others and bool(connection.execute(query.format("="), (name,)).fetchone()[0])


def list_objects(store: Store, schema: Schema) -> list[int]:
    """List the ids of the schema's live objects, in order."""
    query = "SELECT id FROM objects WHERE size > 0 AND schema = ? ORDER BY id"
    with store.read_transaction() as connection:
        return [id_ for (id_,) in connection.execute(query, (schema.name,))]


def list_objects_from(store: Store, schema: Schema, sources: Iterable[str]) -> list[int]:
    """List the ids of the schema's objects that have a mention from one of these sources, in order."""
    query = "SELECT object FROM mentions JOIN objects ON objects.id = object WHERE source = ? AND schema = ?"
    with store.read_transaction() as connection:
        return sorted({id_ for name in sources for (id_,) in connection.execute(query, (to_json(name), schema.name))})


def list_near_misses(store: Store, schema: Schema, limit: int) -> list[Doubt]:
    """Return up to `limit` near misses, likeliest first."""
    with store.read_transaction():
        return fetch_doubts(store, schema, list_near_pairs(store, schema)[:limit])


def list_near_pairs(store: Store, schema: Schema) -> list[tuple[int, int, float]]:
    """List the two ids and the probability of every near miss, likeliest first."""
    with store.read_transaction() as connection:
        return connection.execute(f"{_NEAR_MISSES} ORDER BY best DESC, first, second", (schema.name,)).fetchall()


def fetch_doubts(store: Store, schema: Schema, rows: Sequence[tuple[int, int, float]]) -> list[Doubt]:
    """Return the doubts for some rows of `list_near_pairs`, without their reasons."""
    pairs = fetch_objects(store, schema, [id_ for row in rows for id_ in row[:2]])
    return list(map(Doubt, pairs[::2], pairs[1::2], [round(row[2], 4) for row in rows]))


def hash_merged_objects(store: Store, schema: Schema) -> dict[int, int]:
    """Map each object that has several mentions to a hash, for this process, of those and of its user's merges."""
    query = """SELECT objects.id, group_concat(mentions.id || mentions.record || {})
        FROM objects CROSS JOIN mentions ON object = objects.id WHERE size > 1 AND schema = ? GROUP BY objects.id"""
    label = "coalesce((SELECT label || made_by FROM merges WHERE mention = mentions.id), '')"
    with store.read_transaction() as connection:
        rows = connection.execute(query.format(label if read_version(connection) > 1 else "''"), (schema.name,))
        return {id_: hash(state) for id_, state in rows}


def list_near_misses_of(store: Store, schema: Schema, live_id: int) -> dict[int, float]:
    """Map the objects that nearly match this one to their probabilities, likeliest first."""
    query = f"SELECT * FROM ({_NEAR_MISSES}) WHERE ? IN (first, second) ORDER BY best DESC, first, second"
    with store.read_transaction() as connection:
        rows = connection.execute(query, (schema.name, live_id))
        return {second if first == live_id else first: round(best, 4) for first, second, best in rows}


def count_objects(store: Store, schema: Schema) -> int:
    """Return the number of the schema's live objects."""
    with store.read_transaction() as connection:
        query = "SELECT count(*) FROM objects WHERE size > 0 AND schema = ?"
        return int(connection.execute(query, (schema.name,)).fetchone()[0])


def count_near_misses(store: Store, schema: Schema) -> int:
    """Return the number of the schema's near misses."""
    with store.read_transaction() as connection:
        return int(connection.execute(f"SELECT count(*) FROM ({_NEAR_MISSES})", (schema.name,)).fetchone()[0])


def compute_stats(store: Store, schema: Schema) -> dict[str, Any]:
    """Return the numbers of the schema's objects, mentions and pairs, and of the mentions from each source."""
    by_source = """SELECT source, count(*), sum(parsed) FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE schema = ? GROUP BY source ORDER BY min(mentions.id)"""
    queries = {
        "merged": "SELECT 1 FROM objects WHERE size > 1 AND schema = ?",
        "doubtful_pairs": _NEAR_MISSES,
        "split_pairs": "SELECT 1 FROM apart JOIN objects ON id = object WHERE schema = ? AND object < other",
    }
    with store.read_transaction() as connection:
        sources = connection.execute(by_source, (schema.name,)).fetchall()
        mentions, parsed = (sum(row[column] for row in sources) for column in (1, 2))
        return {
            **{"kind": schema.name, "objects": count_objects(store, schema), "mentions": mentions},
            **{"imported": mentions - parsed, "parsed": parsed},
            **{
                name: connection.execute(f"SELECT count(*) FROM ({query})", (schema.name,)).fetchone()[0]
                for name, query in queries.items()
            },
            "sources": [{"source": from_json(source), "mentions": size} for source, size, _ in sources],
        }
