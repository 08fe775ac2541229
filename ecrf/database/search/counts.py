"""A persistent multiset of 64-bit keys. docs/search-index.md gives the stored layout."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search import _ngrams
from ecrf.database.search.segments import Segment, Segments, directory

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ENTRY = np.dtype([("hash", "<u8"), ("count", "<u4")])
_MOST_KEYS = 1 << 23  # in a merged segment


class Counts:
    """How often each key was added. Counts stop at 2 ** 32 - 1."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._segments = Segments(connection, f"counts:{name}")

    def add(self, keys: NDArray[np.uint64]) -> None:
        """Count each key once more for each time that it is listed, inside the caller's transaction."""
        if len(keys):
            hashes, counts = np.unique(_ngrams.mix(np.ascontiguousarray(keys, np.uint64)), return_counts=True)
            self._segments.append(len(hashes), _MOST_KEYS, lambda absorbed: _build(hashes, counts, absorbed))

    def look_up(self, keys: NDArray[np.uint64]) -> NDArray[np.uint32]:
        hashes = _ngrams.mix(np.ascontiguousarray(keys, np.uint64))
        return self._segments.read(lambda segments: _ngrams.look_up(segments, hashes))

    def refresh(self) -> None:
        """See what others have committed, and forget what was rolled back."""
        self._segments.refresh()


def _bits(keys: int) -> int:
    """Of the directory, for two to four keys in a bucket."""
    return max(1, keys.bit_length() - 2)


def _entries(segment: Segment) -> NDArray[np.void]:
    memory, size = segment.whole(), segment.items * _ENTRY.itemsize
    if len(memory) != 8 + (4 << _bits(segment.items)) + size:
        raise segment.damage()
    return memory[-size:].view(_ENTRY)


def _build(
    hashes: NDArray[np.uint64], counts: NDArray[np.intp], absorbed: list[Segment]
) -> tuple[int, NDArray[np.uint8]]:
    if absorbed:
        parts = [_entries(segment) for segment in absorbed]
        hashes = np.concatenate([hashes, *(part["hash"] for part in parts)])
        order = np.argsort(hashes, kind="stable")  # It merges sorted runs in linear time.
        hashes, counts = hashes[order], np.concatenate([counts, *(part["count"] for part in parts)])[order]
        firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
        hashes, counts = hashes[firsts], np.add.reduceat(counts, firsts)
    entries = np.empty(len(hashes), _ENTRY)
    entries["hash"], entries["count"] = hashes, np.minimum(counts, 0xFFFFFFFF)
    bits = _bits(len(hashes))
    parts = [np.array([bits], "<u4"), directory(hashes, bits), entries]
    return len(entries), np.concatenate([part.view(np.uint8) for part in parts])
