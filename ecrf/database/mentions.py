"""The JSON in which mentions are stored, and the digests by which a repeated mention is recognised."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from hashlib import blake2b
from itertools import product
from typing import Any

from ecrf.database.inserting import list_parts
from ecrf.formats.writers._json import encode_canonical, encode_compact
from ecrf.object_types import Mention

# Non-ASCII characters are escaped, so that a lone surrogate, which SQLite would refuse, can be stored.
to_json = encode_compact
canonical_json = encode_canonical
_decode = json.JSONDecoder().raw_decode
_DIGESTS_TOGETHER = 64  # in one query


def from_json(text: str) -> Any:
    return _decode(text)[0]


def select_by_ids(connection: sqlite3.Connection, query: str, ids: Iterable[int]) -> sqlite3.Cursor:
    """Run a statement in which `{}` stands for the list of ids. Without any ids, it is not run and gives no rows."""
    if not (listed := list(ids)):
        return connection.cursor()
    return connection.execute(query.format("(SELECT value FROM json_each(?))"), (to_json(listed),))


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
    for table, start in product(list_parts(connection, "digests"), range(0, len(ordered), _DIGESTS_TOGETHER)):
        group = ordered[start : start + _DIGESTS_TOGETHER]
        query = f"SELECT digest, mention FROM {table} WHERE digest IN ({', '.join('?' * len(group))})"
        found.update(connection.execute(query, group))
    return [found.get(digest, 0) for digest in listed]


def delete_digests(connection: sqlite3.Connection, mention_ids: Collection[int]) -> None:
    """Delete the digests of mentions. The time grows with the file, so give many at once."""
    for table in list_parts(connection, "digests"):
        select_by_ids(connection, f"DELETE FROM {table} WHERE mention IN {{}}", mention_ids)
