"""The keys under which a record is indexed and sought. They depend on the record alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from ecrf.database.matching.schema import Schema
from ecrf.database.search._ngrams import SIGNATURE_BITS
from ecrf.database.search.held import Sieve, search_texts
from ecrf.datatypes import Record

MAX_CANDIDATES = 8  # for one record: similar texts, and the latest objects under each exact key

# A record's signature holds a short hash of each of its second and third key attributes, such as the first author and
# the year, or 0 for one that it lacks. A text is indexed under the entry id `object << SIGNATURE_BITS | signature`,
# so most objects with a similar title can be dismissed without reading their records.
_HASH_BITS = SIGNATURE_BITS // 2
_HASH_MASK = (1 << _HASH_BITS) - 1
# The score that a text needs, by whether the record was parsed and then by the distance between the signatures. Each
# hash adds 1 to the distance if either record lacks it, and 2 if it differs. Where the signatures agree the score is
# low, since a title without its subtitle has few of the whole title's trigrams.
_MIN_SCORES = {False: (0.05, 0.05, 0.7, 0.4, 0.9), True: (0.05, 0.05, 0.5, 0.4, 0.75)}
_EMPTY_DIGEST = blake2b(digest_size=6)  # Copying it is quicker than making one.


class SearchKeys(NamedTuple):
    """The values under which a record is indexed, and by which its candidates are found."""

    text: str  # the folded title, name or the like
    exact: tuple[int, ...]  # the hashes of its exact keys
    signature: int
    parsed: bool

    @property
    def sieve(self) -> Sieve:
        """What a hit of the text search needs, to be worth comparing."""
        return self.signature, _MIN_SCORES[self.parsed]


def make_search_keys(schema: Schema, record: Record, parsed: bool) -> SearchKeys:
    """Derive a record's search keys. They are stored, so how they are made is part of the database's format."""
    parts: dict[str, str] = {}
    text, keys = schema.search_text(record), schema.exact_keys(record, parts)
    if not (text or keys or parsed) and record.keys() - {"type"}:  # Nothing else would find its copies.
        keys = [str(record.get(key)) for key in ("URL", "ISBN", "title", "note") if key in record][:1] or ["sparse"]
    exact, signature = [], 0
    for key in keys:
        digest = _EMPTY_DIGEST.copy()
        digest.update(f"{schema.name} {key}".encode("utf-8", "surrogatepass"))
        exact.append(int.from_bytes(digest.digest(), signed=True))
    for attribute in schema.key_attributes[1:3]:
        signature <<= _HASH_BITS
        if part := parts.get(attribute.name) or ((value := attribute.value(record)) and attribute.matcher.key(value)):
            signature |= 1 + crc32(part.encode("utf-8", "surrogatepass")) % _HASH_MASK
    return SearchKeys(text, tuple(exact), signature, parsed)


def search_signed_texts(
    indexed: Sequence[tuple[str, int]], all_keys: Sequence[SearchKeys], threads: int = 1
) -> Iterator[list[int]]:
    """Yield, for each record, the positions of the pairs of (text, signature) that are worth comparing, best first."""
    ids = [at << SIGNATURE_BITS | signature for at, (_, signature) in enumerate(indexed)]
    texts, sieves = [keys.text for keys in all_keys], [keys.sieve for keys in all_keys]
    for hits in search_texts([text for text, _ in indexed], texts, MAX_CANDIDATES, ids, sieves, threads):
        yield [id_ >> SIGNATURE_BITS for id_, _ in hits]
