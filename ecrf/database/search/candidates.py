"""The ways to reach one schema's objects: by similar text and by exact key. Also its counts of terms."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from ecrf.database import objects
from ecrf.database.matching.schema import Schema
from ecrf.database.search.counts import Counts
from ecrf.database.search.index import TextIndex
from ecrf.datatypes import Record

CANDIDATES = 8  # texts, and objects under each key, that are considered for a mention

# A text is indexed under its object's id followed by two marks: short hashes of the other key attributes, such as the
# first author and the year, or 0 for one that is absent. Most near titles are thus dismissed without reading a record.
_MARK_BITS = 11
_MARK_MASK = (1 << _MARK_BITS) - 1
_ID_SHIFT = 2 * _MARK_BITS
# The score that a text needs, by the distance of the marks: each adds 1 if either record lacks it, and 2 if it differs.
# Where the marks agree it is low, since a title without its subtitle has few of the whole one's trigrams.
_LEAST_SCORES = {False: (0.05, 0.05, 0.7, 0.8, 0.9), True: (0.05, 0.05, 0.5, 0.6, 0.75)}  # imported, parsed


class Handles(NamedTuple):
    """What a record is found by."""

    text: str
    keys: tuple[int, ...]
    marks: int
    parsed: bool

    def admits(self, marks: int, score: float) -> bool:
        """Whether a record with these marks, and a text of this score, is worth comparing."""
        if score < _LEAST_SCORES[self.parsed][0]:
            return False
        distance = 0
        for mask in (_MARK_MASK, _MARK_MASK << _MARK_BITS):
            own, other = self.marks & mask, marks & mask
            distance += 1 if not (own and other) else 2 * (own != other)
        return score >= _LEAST_SCORES[self.parsed][distance]


def handles(schema: Schema, record: Record, parsed: bool) -> Handles:
    keys = [
        int.from_bytes(blake2b(_encoded(f"{schema.name} {key}"), digest_size=6).digest(), signed=True)
        for key in schema.exact_keys(record)
    ]
    marks = 0
    for attribute in [attribute for attribute in schema.attributes if attribute.role == "key"][1:3]:
        key = (value := attribute.value(record)) and attribute.matcher.key(value)
        marks = marks << _MARK_BITS | (1 + crc32(_encoded(key)) % _MARK_MASK if key else 0)
    return Handles(schema.search_text(record), tuple(keys), marks, parsed)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Catalogue:
    """Entries are never removed: the id in one is resolved when it is found."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection = connection
        self._texts = TextIndex(connection, name)
        self.counts = Counts(connection, name)

    def refresh(self) -> None:
        self._texts.refresh()
        self.counts.refresh()

    def enter(self, entries: Iterable[tuple[int, Handles]]) -> None:
        entries = list(entries)
        texts = list(dict.fromkeys((id_ << _ID_SHIFT | each.marks, each.text) for id_, each in entries))
        self._texts.add([marked for marked, _ in texts], [text for _, text in texts])
        keys = sorted((key, id_) for id_, each in entries for key in each.keys)
        self._connection.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", keys)

    def similar(self, texts: Sequence[str], limit: int) -> list[list[tuple[int, float]]]:
        """For each text, up to `limit` (live object, score), best first."""
        found = self._texts.search(texts, limit)
        live = objects.resolve(self._connection, {marked >> _ID_SHIFT for hits in found for marked, _ in hits})

        def distinct(hits: list[tuple[int, float]]) -> list[tuple[int, float]]:
            best: dict[int, float] = {}
            for marked, score in hits:
                best.setdefault(live[marked >> _ID_SHIFT], score)
            return list(best.items())

        return list(map(distinct, found))

    def candidates(self, wanted: Sequence[Handles], by_text: Sequence[Iterable[int]] | None = None) -> list[set[int]]:
        """The live objects that each record might describe. `by_text` stands in for a search of the texts."""
        if by_text is None:
            searched = zip(wanted, self._texts.search([each.text for each in wanted], CANDIDATES), strict=True)
            by_text = [
                [marked >> _ID_SHIFT for marked, score in hits if each.admits(marked, score)] for each, hits in searched
            ]
        query = f"""SELECT wanted.value, keys.object FROM json_each(?) AS wanted JOIN keys ON hash = wanted.value
            AND object IN (SELECT object FROM keys WHERE hash = wanted.value ORDER BY object DESC LIMIT {CANDIDATES})"""
        by_key: dict[int, list[int]] = {}
        for key, id_ in self._connection.execute(query, (str(sorted({key for each in wanted for key in each.keys})),)):
            by_key.setdefault(key, []).append(id_)
        found = [
            {*ids, *(id_ for key in each.keys for id_ in by_key.get(key, ()))}
            for each, ids in zip(wanted, by_text, strict=True)
        ]
        live = objects.resolve(self._connection, set().union(*found))
        return [{live[id_] for id_ in ids if id_ in live} for ids in found]
