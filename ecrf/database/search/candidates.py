"""Finds the candidate objects for a record, by similar text and by exact keys."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ecrf.database import objects
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import select_by_ids
from ecrf.database.search.counts import Counts
from ecrf.database.search.index import TextIndex
from ecrf.datatypes import Record

MAX_CANDIDATES = 8  # for one record: similar texts, and the latest objects under each exact key

# A record's signature holds a short hash of each of its second and third key attributes, such as the first author and
# the year, or 0 for one that it lacks. A text is indexed under the entry id `object << _SIGNATURE_BITS | signature`,
# so most objects with a similar title can be dismissed without reading their records.
_HASH_BITS = 11
_HASH_MASK = (1 << _HASH_BITS) - 1
_HASH_MASKS = _HASH_MASK, _HASH_MASK << _HASH_BITS
_SIGNATURE_BITS = 2 * _HASH_BITS
# The score that a text needs, by whether the record was parsed and then by the distance between the signatures. Each
# hash adds 1 to the distance if either record lacks it, and 2 if it differs. Where the signatures agree the score is
# low, since a title without its subtitle has few of the whole title's trigrams.
_MIN_SCORES = {False: (0.05, 0.05, 0.7, 0.4, 0.9), True: (0.05, 0.05, 0.5, 0.4, 0.75)}


class SearchKeys(NamedTuple):
    """The values under which a record is indexed, and by which its candidates are found."""

    text: str  # the folded title, name or the like
    exact: tuple[int, ...]  # the hashes of its exact keys
    signature: int
    parsed: bool

    def is_candidate(self, signature: int, score: float) -> bool:
        """Return whether a hit of the text search, with this signature and score, is worth comparing."""
        distance = 0
        for mask in _HASH_MASKS:
            a, b = self.signature & mask, signature & mask
            distance += 1 if not (a and b) else 2 * (a != b)
        return score >= _MIN_SCORES[self.parsed][distance]


def make_search_keys(schema: Schema, record: Record, parsed: bool) -> SearchKeys:
    """Derive a record's search keys. They are stored, so how they are made is part of the database's format."""
    text, keys = schema.search_text(record), list(schema.exact_keys(record))
    if not (text or keys or parsed) and record.keys() - {"type"}:  # Nothing else would find its copies.
        keys = [str(record.get(key)) for key in ("URL", "ISBN", "title", "note") if key in record][:1] or ["sparse"]
    exact = [
        int.from_bytes(blake2b(_encode(f"{schema.name} {key}"), digest_size=6).digest(), signed=True) for key in keys
    ]
    signature = 0
    for attribute in schema.key_attributes[1:3]:
        key = (value := attribute.value(record)) and attribute.matcher.key(value)
        signature = signature << _HASH_BITS | (1 + crc32(_encode(key)) % _HASH_MASK if key else 0)
    return SearchKeys(text, tuple(exact), signature, parsed)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _list_texts(entries: Iterable[tuple[int, SearchKeys]]) -> list[tuple[int, str]]:
    return list(dict.fromkeys((id_ << _SIGNATURE_BITS | keys.signature, keys.text) for id_, keys in entries))


def _list_key_rows(entries: Iterable[tuple[int, SearchKeys]]) -> list[tuple[int, int]]:
    return sorted((key, id_) for id_, keys in entries for key in keys.exact)


class CandidateIndex:
    """The text index, exact keys and term counts of one schema's objects.

    A merge changes no entry: the id in an entry is resolved to a live object when it is found.
    """

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection = connection
        self._texts = TextIndex(connection, name)
        self.counts = Counts(connection, name)

    def refresh(self) -> None:
        """Pick up what other connections have committed, and forget what was rolled back."""
        self._texts.refresh()
        self.counts.refresh()

    def add(self, entries: Iterable[tuple[int, SearchKeys]]) -> None:
        """Index each object under the given keys. An object may have many entries."""
        entries = list(entries)
        texts = _list_texts(entries)
        self._texts.add([entry for entry, _ in texts], [text for _, text in texts])
        self._connection.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", _list_key_rows(entries))

    def replace(self, old: Sequence[tuple[int, SearchKeys]], new: Sequence[tuple[int, SearchKeys]]) -> None:
        """Exchange some entries for others. If the old ones were added lately, this is much quicker than `remove`."""
        texts = set(_list_texts(old)).difference(_list_texts(new))
        self._texts.remove_texts([entry for entry, _ in texts], [text for _, text in texts])
        self._connection.executemany("DELETE FROM keys WHERE hash = ? AND object = ?", _list_key_rows(old))
        self.add(new)

    def remove(self, ids: Collection[int]) -> None:
        """Remove every entry that was added under these ids. The time grows with the index, so give many at once."""
        self._texts.remove(lambda entries: np.isin(entries >> _SIGNATURE_BITS, list(ids)))
        select_by_ids(self._connection, "DELETE FROM keys WHERE object IN {}", ids)

    def find_similar(self, texts: Sequence[str], limit: int) -> list[list[tuple[int, float]]]:
        """Return, for each folded text, up to `limit` pairs of (live object, score), best first."""
        all_hits = self._texts.search(texts, limit)
        live = objects.resolve(self._connection, {entry >> _SIGNATURE_BITS for hits in all_hits for entry, _ in hits})

        def keep_best_per_object(hits: list[tuple[int, float]]) -> list[tuple[int, float]]:
            best: dict[int, float] = {}
            for entry, score in hits:
                best.setdefault(live[entry >> _SIGNATURE_BITS], score)
            return list(best.items())

        return list(map(keep_best_per_object, all_hits))

    def find_candidates(
        self, all_keys: Sequence[SearchKeys], by_text: Sequence[Iterable[int]] | None = None
    ) -> list[set[int]]:
        """Return the live objects that each record might describe.

        A caller that has already searched the texts passes each record's objects as `by_text`.
        """
        if by_text is None:
            all_hits = self._texts.search([keys.text for keys in all_keys], MAX_CANDIDATES)
            by_text = [
                [entry >> _SIGNATURE_BITS for entry, score in hits if keys.is_candidate(entry, score)]
                for keys, hits in zip(all_keys, all_hits, strict=True)
            ]
        query = f"""SELECT wanted.value, keys.object FROM json_each(?) AS wanted JOIN keys ON hash = wanted.value
            AND object IN (
                SELECT object FROM keys WHERE hash = wanted.value ORDER BY object DESC LIMIT {MAX_CANDIDATES})"""
        exact_keys = sorted({key for keys in all_keys for key in keys.exact})
        by_key: dict[int, list[int]] = {}
        for key, id_ in self._connection.execute(query, (str(exact_keys),)):
            by_key.setdefault(key, []).append(id_)
        candidates = [
            {*ids, *(id_ for key in keys.exact for id_ in by_key.get(key, ()))}
            for keys, ids in zip(all_keys, by_text, strict=True)
        ]
        live = objects.resolve(self._connection, set().union(*candidates))
        return [{live[id_] for id_ in ids if id_ in live} for ids in candidates]
