"""Merging and splitting at a user's word, inside the caller's transaction."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection

from ecrf.database import objects
from ecrf.database.matching.schema import Schema
from ecrf.database.search import terms
from ecrf.database.search.candidates import Catalogue, handles
from ecrf.errors import EcrfError


def merge(connection: sqlite3.Connection, schema: Schema, catalogue: Catalogue, live_ids: Collection[int]) -> int:
    """The oldest survives. This also takes back an earlier split of them."""
    survivor, *others = sorted(live_ids)
    for other in others:
        objects.absorb(connection, survivor, other)
    if others:
        _renew(connection, schema, catalogue, survivor)
    return survivor


def split(
    connection: sqlite3.Connection, schema: Schema, catalogue: Catalogue, live_id: int, numbers: Collection[int]
) -> int:
    """Part the mentions with these numbers, from 1, from the rest for good, and return the object that they form."""
    rows = [row for (row,) in connection.execute("SELECT id FROM mentions WHERE object = ? ORDER BY id", (live_id,))]
    if len(rows) == 1:
        raise EcrfError(f"object {live_id} has only one mention, so there is nothing to split")
    if wrong := [number for number in numbers if type(number) is not int or not 1 <= number <= len(rows)]:
        raise EcrfError(f"object {live_id} has no mention {wrong[0]!r}: give numbers from 1 to {len(rows)}")
    named = {rows[number - 1] for number in numbers}
    if len(named) in (0, len(rows)):
        raise EcrfError(f"name some of the {len(rows)} mentions of object {live_id}, but not all")
    (founder,) = connection.execute("SELECT founder FROM objects WHERE id = ?", (live_id,)).fetchone()
    leaving = set(rows) - named if founder in named else named
    # Undoing a merge brings the merged-away id back.
    query = "SELECT min(id) FROM objects WHERE size = 0 AND founder IN {}"
    (other,) = objects.among(connection, query, leaving).fetchone()
    if is_new := other is None:
        insert = "INSERT INTO objects VALUES (NULL, ?, ?, 1, 1, NULL, NULL)"
        other = connection.execute(insert, (schema.name, min(leaving))).lastrowid
    connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", [(other, row) for row in leaving])
    objects.keep_apart(connection, other, objects.kept_apart(connection, live_id) | {live_id})
    _renew(connection, schema, catalogue, live_id)
    _renew(connection, schema, catalogue, other)
    if is_new:
        catalogue.counts.add(terms.term_keys(schema, list(objects.records(connection, [other]).values())))
    return live_id if founder in named else int(other)


def _renew(connection: sqlite3.Connection, schema: Schema, catalogue: Catalogue, live_id: int) -> None:
    samples = objects.recount(connection, schema, live_id)
    catalogue.enter((live_id, handles(schema, *sample)) for sample in samples)
