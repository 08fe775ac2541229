"""A mention: one description of an object, and where it came from."""

import json
from dataclasses import dataclass
from hashlib import blake2b

from ecrf.results import Record

# Escaping all but ASCII keeps half a surrogate pair, which SQLite would refuse.
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
canonical_json = json.JSONEncoder(separators=(",", ":"), check_circular=False, sort_keys=True).encode


@dataclass(frozen=True, slots=True)
class Mention:
    """An imported record, or a block that was parsed."""

    record: Record
    source: str | None  # the path as it was given
    id: str | int  # an imported record's own id, or a block's number in its source
    parsed: bool
    text: str = ""  # the block
    confidence: float = 1.0


def digest(schema_name: str, mention: Mention) -> bytes:
    """What makes a mention itself. A block's content is its text, since its parse changes as the database grows."""
    identity = [schema_name, mention.source, str(mention.id), mention.text or mention.record]
    return blake2b(canonical_json(identity).encode(), digest_size=16).digest()
