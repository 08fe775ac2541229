"""Stored counts of 64-bit keys.

The counts are spread over segments (see segments.py), and a key's count is its sum over them, less its sum over a
second series of segments that count removals. A segment's numbers are little-endian, and of 32 bits unless stated:

    bits        the directory has 2 ** bits buckets
    directory   2 ** bits + 1 offsets into the entries, by a hash's top bits
    entries     a key's 64-bit hash and its count, sorted by hash
"""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search import _ngrams
from ecrf.database.search.segments import Segment, Segments, build_directory

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ENTRY = np.dtype([("hash", "<u8"), ("count", "<u4")])
_MAX_KEYS = 1 << 23  # in a merged segment


class Counts:
    """A persistent multiset of keys. Counts saturate at 2 ** 32 - 1."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._added = Segments(connection, f"counts:{name}")
        self._removed = Segments(connection, f"removed counts:{name}")

    def __bool__(self) -> bool:
        """Whether any key has ever been added."""
        return self._added.read(bool)

    def add(self, keys: NDArray[np.uint64]) -> None:
        """Add 1 to a key's count for each time that it is listed, inside the caller's transaction."""
        _append(self._added, keys)

    def subtract(self, keys: NDArray[np.uint64]) -> None:
        """Take back what `add` did for these keys."""
        _append(self._removed, keys)

    def look_up(self, keys: NDArray[np.uint64]) -> NDArray[np.uint32]:
        """Return each key's count, which is 0 for an unknown key."""
        hashes = _ngrams.mix(np.ascontiguousarray(keys, np.uint64))
        counts = self._added.read(lambda segments: _ngrams.look_up(segments, hashes))
        removed = self._removed.read(lambda segments: _ngrams.look_up(segments, hashes) if segments else None)
        return counts if removed is None else counts - np.minimum(counts, removed)

    def refresh(self) -> None:
        """Pick up what other connections have committed, and forget what was rolled back."""
        self._added.refresh()
        self._removed.refresh()


def count_in_sorted(listed: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Return how often each key occurs in a sorted array."""
    return np.searchsorted(listed, keys, "right") - np.searchsorted(listed, keys)


def _append(segments: Segments, keys: NDArray[np.uint64]) -> None:
    if len(keys):
        hashes, counts = np.unique(_ngrams.mix(np.ascontiguousarray(keys, np.uint64)), return_counts=True)
        segments.append(len(hashes), _MAX_KEYS, lambda absorbed: _build_segment(hashes, counts, absorbed))


def _choose_directory_bits(key_count: int) -> int:
    """Size the directory for two to four keys in a bucket."""
    return max(1, key_count.bit_length() - 2)


def _read_entries(segment: Segment) -> NDArray[np.void]:
    memory, size = segment.load_all(), segment.items * _ENTRY.itemsize
    if len(memory) != 8 + (4 << _choose_directory_bits(segment.items)) + size:
        raise segment.make_damage_error()
    return memory[-size:].view(_ENTRY)


def _build_segment(
    hashes: NDArray[np.uint64], counts: NDArray[np.intp], absorbed: list[Segment]
) -> tuple[int, NDArray[np.uint8]]:
    """Merge sorted hashes and their counts with the absorbed segments. Return the number of entries, and the bytes."""
    if absorbed:
        parts = [_read_entries(segment) for segment in absorbed]
        hashes = np.concatenate([hashes, *(part["hash"] for part in parts)])
        order = np.argsort(hashes, kind="stable")  # It merges sorted runs in linear time.
        hashes, counts = hashes[order], np.concatenate([counts, *(part["count"] for part in parts)])[order]
        firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
        hashes, counts = hashes[firsts], np.add.reduceat(counts, firsts)
    entries = np.empty(len(hashes), _ENTRY)
    entries["hash"], entries["count"] = hashes, np.minimum(counts, 0xFFFFFFFF)
    bits = _choose_directory_bits(len(hashes))
    parts = [np.array([bits], "<u4"), build_directory(hashes, bits), entries]
    return len(entries), np.concatenate([part.view(np.uint8) for part in parts])
