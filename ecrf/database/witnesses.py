"""Reads what stored objects can tell a parser, keeping what people have vouched for apart from what a model has read.

An imported entry, a block whose labels a user corrected and a value that a user set are *confirmed*.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ecrf.database import objects
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import select_by_ids
from ecrf.database.tables import read_version
from ecrf.database.voting import vote
from ecrf.datatypes import Record
from ecrf.object_types import Mention

_IS_CONFIRMED = "(NOT parsed OR origin LIKE '%true]')"  # See the column `origin` in tables.py.


class Witness(NamedTuple):
    """An object of which something is confirmed."""

    record: Record  # as all its mentions voted, which serves to recognise it
    confirmed: Record  # as its confirmed mentions and its edits alone give it


def has_imports_or_edits(connection: sqlite3.Connection) -> bool:
    """Return whether the file holds an imported entry or an edit, of any schema. Format 1 may always hold one."""
    query = "SELECT EXISTS (SELECT 1 FROM originals) OR EXISTS (SELECT 1 FROM edits)"
    return read_version(connection) == 1 or bool(connection.execute(query).fetchone()[0])


def read_witnesses(connection: sqlite3.Connection, schema: Schema, live_ids: Iterable[int]) -> dict[int, Witness]:
    """Map each of the objects that has a confirmed mention or an edit to its witness."""
    query = f"""SELECT objects.id, coalesce(objects.record, mentions.record), objects.record IS NOT NULL, size,
        (SELECT count(*) FROM mentions WHERE object = objects.id AND {_IS_CONFIRMED})
        FROM objects JOIN mentions ON mentions.id = founder WHERE objects.id IN {{}}"""
    witnesses, mixed = {}, {}
    for id_, stored, is_voted, size, confirmed_count in select_by_ids(connection, query, live_ids):
        if confirmed_count == size:
            witnesses[id_] = Witness(record := objects.decode_object_record(stored), record)
        elif is_voted:
            mixed[id_] = stored
    edits = objects.read_edits(connection, mixed)
    confirmed = _read_by_object(connection, f"object IN {{}} AND {_IS_CONFIRMED}", mixed)
    for id_ in edits.keys() | confirmed.keys():
        record = vote(schema, confirmed.get(id_, ()), edits.get(id_))[0]
        witnesses[id_] = Witness(objects.decode_object_record(mixed[id_]) | record, record)
    return witnesses


def read_parses(connection: sqlite3.Connection, live_ids: Iterable[int], limit: int) -> dict[int, list[Mention]]:
    """Map each of the objects that has unconfirmed mentions to the first `limit` of them."""
    query = f"""SELECT mentions.id FROM objects CROSS JOIN mentions ON mentions.id IN (
        SELECT id FROM mentions AS own WHERE own.object = objects.id AND NOT {_IS_CONFIRMED} ORDER BY id LIMIT {limit})
        WHERE objects.id IN {{}}"""
    return _read_by_object(connection, "id IN {}", [id_ for (id_,) in select_by_ids(connection, query, live_ids)])


def _read_by_object(connection: sqlite3.Connection, condition: str, ids: Iterable[int]) -> dict[int, list[Mention]]:
    stored = objects.select_mentions(connection, f"{condition} ORDER BY object, id", ids, with_originals=False)
    return {id_: [each.mention for each in group] for id_, group in groupby(stored, attrgetter("object"))}
