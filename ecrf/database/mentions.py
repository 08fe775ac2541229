"""The JSON in which mentions are stored, and the digests by which a repeated mention is recognised."""

import json
import sqlite3
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from ecrf.formats.writers._json import encode_canonical, encode_compact
from ecrf.object_types import Mention

# Non-ASCII characters are escaped, so that a lone surrogate, which SQLite would refuse, can be stored.
to_json = encode_compact
canonical_json = encode_canonical
_decode = json.JSONDecoder().raw_decode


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
    query = "SELECT mention FROM digests WHERE digest = ?"
    return [(connection.execute(query, (digest,)).fetchone() or (0,))[0] for digest in digests]
