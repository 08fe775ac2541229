"""A mention's identity, and the form in which it is stored."""

import json
from hashlib import blake2b
from typing import Any

from ecrf.datatypes import Mention

__all__ = ["Mention", "canonical_json", "digest", "from_json", "part_digest", "to_json"]

# Escaping all but ASCII keeps half a surrogate pair, which SQLite would refuse.
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
canonical_json = json.JSONEncoder(separators=(",", ":"), check_circular=False, sort_keys=True).encode
_decode = json.JSONDecoder().raw_decode


def from_json(text: str) -> Any:
    return _decode(text)[0]


def digest(schema_name: str, mention: Mention) -> bytes:
    """What makes a mention itself. A block's content is its text, since its parse changes as the database grows."""
    identity = [schema_name, mention.source, str(mention.id), mention.text or mention.record]
    return blake2b(canonical_json(identity).encode(), digest_size=16).digest()


def part_digest(whole: bytes, relation: str, place: int) -> bytes:
    """A part of a block is known by its place there."""
    return blake2b(whole + canonical_json([relation, place]).encode(), digest_size=16).digest()
