"""Links between objects. They are stored between mentions, so that they follow merges and splits."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ecrf.database import objects
from ecrf.database.mentions import select_by_ids, to_json
from ecrf.object_types import Link


class Relation(NamedTuple):
    """A type of link, with its name as seen from each end, such as "cites" and "cited by"."""

    name: str
    inverse: str


CITES = Relation("cites", "cited by")  # Matching never joins its two ends; see citing.py.
VERSION = Relation("version", "version")  # between two versions of one work; see near_pairs.py

# `near` is the mention at the given object's end of a link, and `far` the one at the other end.
_LINKS = """SELECT near.object, relations.{name}, far.object, objects.schema
    FROM mentions AS near CROSS JOIN links ON links.{near} = near.id CROSS JOIN relations USING (type)
    CROSS JOIN mentions AS far ON far.id = links.{far} CROSS JOIN objects ON objects.id = far.object
    WHERE near.object IN {{}} ORDER BY links.type, {order}"""
_OUTGOING = _LINKS.format(name="type", near="mention", far="other", order="place, near.id")
_INCOMING = _LINKS.format(name="inverse", near="other", far="mention", order="far.id")
_UNLINKED_PARSES = """SELECT id FROM mentions WHERE parsed
    AND NOT EXISTS (SELECT 1 FROM links WHERE other = id AND type != ?1)
    AND NOT EXISTS (SELECT 1 FROM links WHERE mention = id AND type != ?1)"""


def add_links(connection: sqlite3.Connection, relation: Relation, links: Iterable[tuple[int, int, int | None]]) -> None:
    """Store links, each given as (from mention, to mention, place). A link that exists already is left as it is."""
    connection.execute("INSERT OR IGNORE INTO relations VALUES (?, ?)", relation)
    rows = [(mention, relation.name, other, place) for mention, other, place in links]
    connection.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", rows)


def find_parents(connection: sqlite3.Connection, schema_name: str, part_ids: Collection[int]) -> dict[int, int]:
    """Map mentions that are parts of blocks, such as a paper's authors, to the mentions of those blocks.

    If a user has merged several parts of one block, only the first of them is mapped.
    """
    query = """SELECT min(part.id), block.id, schema FROM mentions AS part CROSS JOIN links ON other = part.id
        CROSS JOIN mentions AS block ON block.id = mention CROSS JOIN objects ON objects.id = block.object
        WHERE part.id IN {} GROUP BY block.id, part.object"""
    rows = select_by_ids(connection, query, part_ids)
    return {part: block for part, block, schema in rows if schema != schema_name}


def read_links(connection: sqlite3.Connection, live_ids: Collection[int]) -> dict[int, dict[str, tuple[Link, ...]]]:
    """Return {object: {relation name: links}} for those of the objects that have links.

    Each linked object is listed once. Outgoing links are in order of place, and incoming ones in order of arrival.
    """
    rows = dict.fromkeys(row for query in (_OUTGOING, _INCOMING) for row in select_by_ids(connection, query, live_ids))
    records = objects.read_records(connection, {other for _, _, other, _ in rows})
    links: dict[int, dict[str, list[Link]]] = {}
    for id_, name, other, kind in rows:
        links.setdefault(id_, {}).setdefault(name, []).append(Link(other, kind, records[other]))
    return {id_: {name: tuple(targets) for name, targets in by_name.items()} for id_, by_name in links.items()}


def list_links(connection: sqlite3.Connection, relation: Relation) -> list[tuple[int, int, int | None]]:
    """List (from object, to object, place) once for each pair that has a link of this type, in that order."""
    query = """SELECT near.object, far.object, min(place) AS first FROM links
        CROSS JOIN mentions AS near ON near.id = mention CROSS JOIN mentions AS far ON far.id = other
        WHERE type = ? AND near.object != far.object GROUP BY 1, 2 ORDER BY 1, first, 2"""
    return connection.execute(query, (relation.name,)).fetchall()


def list_unlinked_from(connection: sqlite3.Connection, source: str | None) -> list[int]:
    """List the ids of a source's parsed mentions that have no link in either direction, other than to a version."""
    query = f"{_UNLINKED_PARSES} AND source = ?2"
    return [id_ for (id_,) in connection.execute(query, (VERSION.name, to_json(source)))]


def list_unlinked_parses(connection: sqlite3.Connection) -> list[int]:
    """List the ids of the parsed mentions that have no link in either direction, other than to a version."""
    return [id_ for (id_,) in connection.execute(_UNLINKED_PARSES, (VERSION.name,))]
