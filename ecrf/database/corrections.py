"""Merges and splits objects on request, overruling what matching decided."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection

from ecrf.database import objects
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import select_by_ids
from ecrf.database.search import terms
from ecrf.database.search.candidates import CandidateIndex, make_search_keys
from ecrf.errors import EcrfError


def merge(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Collection[int]) -> int:
    """Merge objects into the oldest, and return its id. This also cancels any earlier split between them."""
    survivor, *others = sorted(live_ids)
    for other in others:
        objects.absorb(connection, survivor, other)
    if others:
        _rebuild_and_index(connection, schema, index, survivor)
    return survivor


def split(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_id: int, numbers: Collection[int]
) -> int:
    """Separate some mentions from the rest of an object for good, and return the id of the object that they form.

    `numbers` counts the object's mentions from 1. The object's id stays with its founder, on whichever side that is.
    """
    query = "SELECT id FROM mentions WHERE object = ? ORDER BY id"
    mention_ids = [id_ for (id_,) in connection.execute(query, (live_id,))]
    if len(mention_ids) == 1:
        raise EcrfError(f"object {live_id} has only one mention, so there is nothing to split")
    if invalid := [number for number in numbers if type(number) is not int or not 1 <= number <= len(mention_ids)]:
        raise EcrfError(f"object {live_id} has no mention {invalid[0]!r}: give numbers from 1 to {len(mention_ids)}")
    chosen = {mention_ids[number - 1] for number in numbers}
    if len(chosen) in (0, len(mention_ids)):
        raise EcrfError(f"name some of the {len(mention_ids)} mentions of object {live_id}, but not all")
    (founder,) = connection.execute("SELECT founder FROM objects WHERE id = ?", (live_id,)).fetchone()
    leaving = set(mention_ids) - chosen if founder in chosen else chosen
    # If a leaving mention founded an object that was merged away, that object's id is revived.
    query = "SELECT min(id) FROM objects WHERE size = 0 AND founder IN {}"
    (other_id,) = select_by_ids(connection, query, leaving).fetchone()
    if is_new := other_id is None:
        insert = "INSERT INTO objects VALUES (NULL, ?, ?, 1, 1, NULL, NULL)"
        other_id = connection.execute(insert, (schema.name, min(leaving))).lastrowid
    connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", [(other_id, id_) for id_ in leaving])
    objects.keep_apart(connection, other_id, objects.read_kept_apart(connection, live_id) | {live_id})
    _rebuild_and_index(connection, schema, index, live_id)
    _rebuild_and_index(connection, schema, index, other_id)
    if is_new:
        index.counts.add(terms.make_term_keys(schema, list(objects.read_records(connection, [other_id]).values())))
    return live_id if founder in chosen else int(other_id)


def _rebuild_and_index(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_id: int) -> None:
    samples = objects.rebuild(connection, schema, live_id)
    index.add((live_id, make_search_keys(schema, *sample)) for sample in samples)
