"""The ways to reach one schema's objects: by similar text and by exact key. Also its counts of terms."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from ecrf.database import objects
from ecrf.database.counts import Counts
from ecrf.database.index import TextIndex
from ecrf.database.schema import Schema
from ecrf.results import Record

# For identification: so many texts of at least this score, and so many of the newest objects under each key.
CANDIDATES = 8
LEAST_SCORE = 0.4


@dataclass(frozen=True, slots=True)
class Handles:
    """What a record is found by."""

    text: str
    keys: tuple[int, ...]


def handles(schema: Schema, record: Record) -> Handles:
    digests = (
        blake2b(f"{schema.name} {key}".encode("utf-8", "surrogatepass"), digest_size=6).digest()
        for key in schema.exact_keys(record)
    )
    return Handles(schema.search_text(record), tuple([int.from_bytes(digest, signed=True) for digest in digests]))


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
        texts = list(dict.fromkeys((id_, each.text) for id_, each in entries))
        self._texts.add([id_ for id_, _ in texts], [text for _, text in texts])
        keys = sorted((key, id_) for id_, each in entries for key in each.keys)
        self._connection.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", keys)

    def similar(self, texts: Sequence[str], limit: int, least_score: float = 0.0) -> list[list[tuple[int, float]]]:
        """For each text, up to `limit` (live object, score), best first."""
        found = [[hit for hit in hits if hit[1] >= least_score] for hits in self._texts.search(texts, limit)]
        live = objects.resolve(self._connection, {id_ for hits in found for id_, _ in hits})
        for position, hits in enumerate(found):
            if any(live[id_] != id_ for id_, _ in hits):
                best: dict[int, float] = {}
                for id_, score in hits:
                    best.setdefault(live[id_], score)
                found[position] = list(best.items())
        return found

    def candidates(self, wanted: Sequence[Handles], by_text: Sequence[Iterable[int]] | None = None) -> list[set[int]]:
        """The live objects that each record might describe. `by_text` stands in for a search of the texts."""
        if by_text is None:
            hits = self.similar([each.text for each in wanted], CANDIDATES, LEAST_SCORE)
            by_text = [[id_ for id_, _ in each] for each in hits]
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
