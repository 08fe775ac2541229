"""The database's term counts, by label."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search.terms import salt, term_keys

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store
    from ecrf.datatypes import Record

_BLOCK_SALT = np.uint64(0xD6E8FEB86659FD93)


def labels_of(schema: Schema) -> tuple[str, ...]:
    return tuple(dict.fromkeys(attribute.label for attribute in schema.attributes if attribute.label))


@cache
def _salts(sort: str, labels: tuple[str, ...]) -> NDArray[np.uint64]:
    return np.array([salt(sort, label) for label in labels], np.uint64)


class TermCounts:
    """`hidden` gives, for some blocks, records that those blocks are to count as absent from the database."""

    def __init__(self, store: Store, schema: Schema, hidden: Mapping[int, Sequence[Record]]) -> None:
        self._store, self._schema, self.labels = store, schema, labels_of(schema)
        own = [
            term_keys(schema, records) + np.array([block], np.uint64) * _BLOCK_SALT for block, records in hidden.items()
        ]
        self._hidden = np.sort(np.concatenate([np.empty(0, np.uint64), *own]))

    def look_up(
        self, sort: str, hashes: NDArray[np.uint64], blocks: NDArray[np.int64], labels: tuple[str, ...] | None = None
    ) -> NDArray[np.float32]:
        """[labels, hashes]"""
        salts = _salts(sort, labels or self.labels)[:, None]
        distinct, inverse = np.unique(hashes, return_inverse=True)
        found = self._store.term_counts(self._schema, (distinct + salts).ravel()).reshape(len(salts), -1)
        counts = found.astype(np.float32).take(inverse, axis=1)
        if len(self._hidden):
            keys = hashes + salts + blocks.astype(np.uint64) * _BLOCK_SALT
            counts -= np.searchsorted(self._hidden, keys, "right") - np.searchsorted(self._hidden, keys)
            np.maximum(counts, 0, out=counts)
        return counts
