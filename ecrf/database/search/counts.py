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

from ecrf.database.search import _counts
from ecrf.database.search._sorted import build_directory, merge_counts
from ecrf.database.search.segments import Segment, Segments

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ENTRY = np.dtype([("hash", "<u8"), ("count", "<u4")])
_MAX_KEYS = 5 << 20  # in a merged segment
_MAX_HELD_KEYS = 1 << 19  # A larger segment is not kept in memory once it is written, since an import looks nothing up.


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
        hashes = _counts.mix(np.ascontiguousarray(keys, np.uint64))
        counts = self._added.read(lambda segments: _counts.look_up(segments, hashes))
        removed = self._removed.read(lambda segments: _counts.look_up(segments, hashes) if segments else None)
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
        hashes, counts = np.unique(_counts.mix(np.ascontiguousarray(keys, np.uint64)), return_counts=True)
        written = segments.append(len(hashes), _MAX_KEYS, lambda absorbed: _build_segment(hashes, counts, absorbed))
        if written.items > _MAX_HELD_KEYS:
            written.unload()


def _choose_directory_bits(key_count: int) -> int:
    """Size the directory for two to four keys in a bucket."""
    return max(1, key_count.bit_length() - 2)


def _read_entries(segment: Segment) -> NDArray[np.uint8]:
    memory, size = segment.load_range(), segment.items * _ENTRY.itemsize
    if len(memory) != 8 + (4 << _choose_directory_bits(segment.items)) + size:
        raise segment.make_damage_error()
    return memory[-size:]


def _build_segment(
    hashes: NDArray[np.uint64], counts: NDArray[np.intp], absorbed: list[Segment]
) -> tuple[int, NDArray[np.uint8]]:
    """Merge sorted hashes and their counts with the absorbed segments. Return the number of entries, and the bytes."""
    new = np.empty(len(hashes), _ENTRY)
    new["hash"], new["count"] = hashes, np.minimum(counts, 0xFFFFFFFF)
    entries = new.view(np.uint8)
    for segment in absorbed:  # from the smallest
        entries = merge_counts(entries, _read_entries(segment))
        segment.unload()
    bits = _choose_directory_bits(count := len(entries) // _ENTRY.itemsize)
    parts = [np.array([bits], "<u4"), build_directory(entries, _ENTRY.itemsize, bits), entries]
    return count, np.concatenate([part.view(np.uint8) for part in parts])
