"""Reads and writes what was mined from stored pages: each page's tuples, and the vocabulary of their attributes."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import fields
from operator import attrgetter

from ecrf.database.mentions import from_json, select_by_ids, to_json
from ecrf.database.tables import read_version
from ecrf.product_types import MinedTuple

_FIELDS = [field.name for field in fields(MinedTuple) if field.name != "source"]


def write_tuples(
    connection: sqlite3.Connection, mention_id: int, fingerprint: bytes, tuples: Iterable[MinedTuple]
) -> None:
    """Store a page's tuples in place of any earlier ones, with the fingerprint of what they were mined from."""
    rows = [_FIELDS, *map(attrgetter(*_FIELDS), tuples)]
    connection.execute("INSERT OR REPLACE INTO tuples VALUES (?, ?, ?)", (mention_id, fingerprint, to_json(rows)))


def read_fingerprints(connection: sqlite3.Connection, mention_ids: Iterable[int]) -> dict[int, bytes]:
    """Map each of the mentions that has been mined to the fingerprint that was stored with its tuples."""
    return dict(select_by_ids(connection, "SELECT mention, fingerprint FROM tuples WHERE mention IN {}", mention_ids))


def read_tuples(connection: sqlite3.Connection, sources: Mapping[int, str]) -> list[MinedTuple]:
    """Return the tuples of some mentions, in order. `sources` maps each one's id to the source that its tuples get."""
    query = "SELECT mention, list FROM tuples WHERE mention IN {} ORDER BY mention"
    tuples = []
    for id_, stored in select_by_ids(connection, query, sources):
        names, *rows = from_json(stored)
        tuples += [MinedTuple(source=sources[id_], **dict(zip(names, row, strict=True))) for row in rows]
    return tuples


def read_vocabulary(connection: sqlite3.Connection) -> str | None:
    """Return the vocabulary's JSON, or None if nothing has been mined."""
    row = connection.execute("SELECT json FROM vocabulary").fetchone() if read_version(connection) > 1 else None
    return from_json(row[0]) if row else None


def write_vocabulary(connection: sqlite3.Connection, text: str) -> None:
    connection.execute("INSERT OR REPLACE INTO vocabulary VALUES (1, ?)", (to_json(text),))
