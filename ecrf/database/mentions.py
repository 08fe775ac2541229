"""The JSON in which mentions are stored, and the digests by which a repeated mention is recognised."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import Any

from ecrf.formats.writers._json import encode_canonical, encode_compact
from ecrf.object_types import Mention

# Non-ASCII characters are escaped, so that a lone surrogate, which SQLite would refuse, can be stored.
to_json = encode_compact
canonical_json = encode_canonical
_decode = json.JSONDecoder().raw_decode
_ROWS_TOGETHER = 64  # in one statement; an old SQLite takes at most 999 values


def from_json(text: str) -> Any:
    return _decode(text)[0]


def select_by_ids(connection: sqlite3.Connection, query: str, ids: Iterable[int]) -> sqlite3.Cursor:
    """Run a statement in which `{}` stands for the list of ids. Without any ids, it is not run and gives no rows."""
    if not (listed := list(ids)):
        return connection.cursor()
    return connection.execute(query.format("(SELECT value FROM json_each(?))"), (to_json(listed),))


def insert_rows(connection: sqlite3.Connection, statement: str, rows: Sequence[Sequence[Any]]) -> int:
    """Run a statement in which `{}` stands for the rows after VALUES, and return the number of rows that it changed.

    Most rows go in groups, since starting a statement costs as much as inserting a short row.
    """
    if not rows:
        return 0
    marks, grouped = f"({', '.join('?' * len(rows[0]))})", len(rows) - len(rows) % _ROWS_TOGETHER
    groups = (list(chain.from_iterable(rows[at : at + _ROWS_TOGETHER])) for at in range(0, grouped, _ROWS_TOGETHER))
    changed = grouped and connection.executemany(statement.format(", ".join([marks] * _ROWS_TOGETHER)), groups).rowcount
    return changed + connection.executemany(statement.format(marks), rows[grouped:]).rowcount


def digest_mention(schema_name: str, mention: Mention) -> bytes:
    """Hash a mention's identity: its schema, source, id and content.

    The content of a parsed mention is its text, since its record may change as the database's evidence grows.
    """
    identity = [schema_name, mention.source, str(mention.id), mention.text or mention.record]
    return blake2b(canonical_json(identity).encode(), digest_size=16).digest()


def digest_part(block_digest: bytes, relation: str, place: int) -> bytes:
    """Hash the identity of a part of a block: the block, the relation, and the part's place in order."""
    return blake2b(block_digest + canonical_json([relation, place]).encode(), digest_size=16).digest()


def find_mention_ids(connection: sqlite3.Connection, digests: Iterable[bytes]) -> list[int]:
    """Return the id of the mention with each digest, or 0 if there is none."""
    listed = list(digests)
    found: dict[bytes, int] = {}
    ordered = sorted(listed)  # In the table's order, each of its pages is read once.
    for start in range(0, len(ordered), _ROWS_TOGETHER):
        group = ordered[start : start + _ROWS_TOGETHER]
        query = f"SELECT digest, mention FROM digests WHERE digest IN ({', '.join('?' * len(group))})"
        found.update(connection.execute(query, group))
    return [found.get(digest, 0) for digest in listed]
