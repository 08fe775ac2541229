"""Finds the candidate objects for a record, by similar text and by exact keys."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter

import numpy as np

from ecrf.database import objects
from ecrf.database.inserting import insert_hashed, list_parts
from ecrf.database.mentions import select_by_ids, to_json
from ecrf.database.search._ngrams import SIGNATURE_BITS
from ecrf.database.search.counts import Counts
from ecrf.database.search.index import TextIndex
from ecrf.database.search.keys import MAX_CANDIDATES, SearchKeys


def _list_texts(entries: Iterable[tuple[int, SearchKeys]]) -> list[tuple[int, str]]:
    return list({(id_ << SIGNATURE_BITS | keys.signature, keys.text): None for id_, keys in entries})


def _list_key_rows(entries: Iterable[tuple[int, SearchKeys]]) -> list[tuple[int, int]]:
    return sorted([(key, id_) for id_, keys in entries for key in keys.exact], key=itemgetter(0))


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
        insert_hashed(self._connection, "keys", _list_key_rows(entries))

    def replace(self, old: Sequence[tuple[int, SearchKeys]], new: Sequence[tuple[int, SearchKeys]]) -> None:
        """Exchange some entries for others. If the old ones were added lately, this is much quicker than `remove`."""
        texts = set(_list_texts(old)).difference(_list_texts(new))
        self._texts.remove_texts([entry for entry, _ in texts], [text for _, text in texts])
        for table in list_parts(self._connection, "keys"):
            self._connection.executemany(f"DELETE FROM {table} WHERE hash = ? AND object = ?", _list_key_rows(old))
        self.add(new)

    def remove(self, ids: Collection[int]) -> None:
        """Remove every entry that was added under these ids. The time grows with the index, so give many at once."""
        self._texts.remove(lambda entries: np.isin(entries >> SIGNATURE_BITS, list(ids)))
        for table in list_parts(self._connection, "keys"):
            select_by_ids(self._connection, f"DELETE FROM {table} WHERE object IN {{}}", ids)

    def find_similar(self, texts: Sequence[str], limit: int) -> list[list[tuple[int, float]]]:
        """Return, for each folded text, up to `limit` pairs of (live object, score), best first."""
        all_hits = self._texts.search(texts, limit)
        live = objects.resolve(self._connection, {entry >> SIGNATURE_BITS for hits in all_hits for entry, _ in hits})

        def keep_best_per_object(hits: list[tuple[int, float]]) -> list[tuple[int, float]]:
            best: dict[int, float] = {}
            for entry, score in hits:
                best.setdefault(live[entry >> SIGNATURE_BITS], score)
            return list(best.items())

        return list(map(keep_best_per_object, all_hits))

    def find_candidates(
        self, all_keys: Sequence[SearchKeys], by_text: Sequence[Iterable[int]] | None = None
    ) -> list[set[int]]:
        """Return the live objects that each record might describe.

        A caller that has already searched the texts passes each record's objects as `by_text`.
        """
        if by_text is None:
            texts, sieves = [keys.text for keys in all_keys], [keys.sieve for keys in all_keys]
            all_hits = self._texts.search(texts, MAX_CANDIDATES, sieves)
            by_text = [[entry >> SIGNATURE_BITS for entry, _ in hits] if hits else () for hits in all_hits]
        by_key = self._find_by_keys({key for keys in all_keys for key in keys.exact})
        candidates = list(map(set, by_text))
        for keys, ids in zip(all_keys, candidates, strict=True):
            for key in keys.exact:
                if key in by_key:
                    ids.update(by_key[key])
        live = objects.resolve(self._connection, set().union(*candidates))
        return [{live[id_] for id_ in ids if id_ in live} if ids else ids for ids in candidates]

    def _find_by_keys(self, exact_keys: set[int]) -> dict[int, list[int]]:
        """Map each of the keys that is stored to the latest few objects that were indexed under it."""
        wanted, by_key = to_json(sorted(exact_keys)), defaultdict(set)
        for table in list_parts(self._connection, "keys"):
            query = f"""SELECT wanted.value, object FROM json_each(?) AS wanted JOIN {table} ON hash = wanted.value
                AND object IN (
                    SELECT object FROM {table} WHERE hash = wanted.value ORDER BY object DESC LIMIT {MAX_CANDIDATES})"""
            for key, id_ in self._connection.execute(query, (wanted,)):
                by_key[key].add(id_)
        return {key: sorted(ids)[-MAX_CANDIDATES:] for key, ids in by_key.items()}
