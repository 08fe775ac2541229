"""Relations between objects. They are stored between mentions, and so follow merges and splits."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ecrf.database import objects
from ecrf.datatypes import Link


class Relation(NamedTuple):
    """Its name as seen from each end."""

    name: str
    inverse: str


_LINKS = """SELECT near.object, relations.{name}, far.object, objects.schema
    FROM mentions AS near CROSS JOIN links ON links.{near} = near.id CROSS JOIN relations USING (type)
    CROSS JOIN mentions AS far ON far.id = links.{far} CROSS JOIN objects ON objects.id = far.object
    WHERE near.object IN {{}} ORDER BY links.type, {order}"""
_OUTGOING = _LINKS.format(name="type", near="mention", far="other", order="place, near.id")
_INCOMING = _LINKS.format(name="inverse", near="other", far="mention", order="far.id")


def add(connection: sqlite3.Connection, relation: Relation, ends: Iterable[tuple[int, int, int | None]]) -> None:
    """Each of `ends` is (mention, other mention, place)."""
    connection.execute("INSERT OR IGNORE INTO relations VALUES (?, ?)", relation)
    rows = [(mention, relation.name, other, place) for mention, other, place in ends]
    connection.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", rows)


def links_of(connection: sqlite3.Connection, live_ids: Collection[int]) -> dict[int, dict[str, tuple[Link, ...]]]:
    """For each object that has links, the distinct objects under each name: by place, or else in order of arrival."""
    rows = dict.fromkeys(row for query in (_OUTGOING, _INCOMING) for row in objects.among(connection, query, live_ids))
    records = objects.records(connection, {other for _, _, other, _ in rows})
    found: dict[int, dict[str, list[Link]]] = {}
    for id_, name, other, kind in rows:
        found.setdefault(id_, {}).setdefault(name, []).append(Link(other, kind, records[other]))
    return {id_: {name: tuple(each) for name, each in named.items()} for id_, named in found.items()}
