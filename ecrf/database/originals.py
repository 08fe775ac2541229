"""Stores imported entries as their files gave them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b

from ecrf.database.inserting import insert_rows
from ecrf.database.mentions import from_json, select_by_ids, to_json
from ecrf.database.tables import read_version
from ecrf.object_types import Original

EncodedOriginal = tuple[str, tuple[str, ...]]  # the column `entry`, and the declarations


def encode_original(original: Original | EncodedOriginal) -> EncodedOriginal:
    """Encode an original, unless a worker has sent it in that form."""
    return (to_json(original[:4]), original.declarations) if isinstance(original, Original) else original


def write_originals(connection: sqlite3.Connection, originals: Iterable[tuple[int, EncodedOriginal | None]]) -> int:
    """Store the original of each mention, given by its id, and return how many were new or had changed."""

    @cache
    def store_declarations(texts: tuple[str, ...]) -> int:
        encoded = to_json(texts)
        digest = blake2b(encoded.encode(), digest_size=16).digest()
        connection.execute("INSERT OR IGNORE INTO declarations VALUES (NULL, ?, ?)", (digest, encoded))
        return int(connection.execute("SELECT id FROM declarations WHERE digest = ?", (digest,)).fetchone()[0])

    rows = [
        (id_, store_declarations(original[1]) if original[1] else None, original[0])
        for id_, original in originals
        if original
    ]
    upsert = """INSERT INTO originals VALUES {}
        ON CONFLICT (mention) DO UPDATE SET declarations = excluded.declarations, entry = excluded.entry
        WHERE declarations IS NOT excluded.declarations OR entry != excluded.entry"""
    return insert_rows(connection, upsert, rows)


def read_originals(connection: sqlite3.Connection, mention_ids: Iterable[int]) -> dict[int, Original]:
    """Map those of the mentions that have an original to it."""
    if read_version(connection) == 1:
        return {}
    rows = select_by_ids(connection, "SELECT * FROM originals WHERE mention IN {}", mention_ids).fetchall()
    query = "SELECT id, texts FROM declarations WHERE id IN {}"
    shared = {row[1] for row in rows if row[1]}
    declarations = {id_: tuple(from_json(texts)) for id_, texts in shared and select_by_ids(connection, query, shared)}
    originals = {}
    for mention_id, declarations_id, entry in rows:
        format, entry_type, key, fields = from_json(entry)
        originals[mention_id] = Original(
            format, entry_type, key, tuple(map(tuple, fields)), declarations.get(declarations_id, ())
        )
    return originals


def delete_originals(connection: sqlite3.Connection, mention_ids: Iterable[int]) -> None:
    """Delete the mentions' originals, and the declarations that no other entry has."""
    select_by_ids(connection, "DELETE FROM originals WHERE mention IN {}", mention_ids)
    connection.execute(
        "DELETE FROM declarations WHERE id NOT IN (SELECT declarations FROM originals WHERE declarations IS NOT NULL)"
    )
