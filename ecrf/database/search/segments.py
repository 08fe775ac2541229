"""Stores an index as segments: byte strings in SQLite, which are read a page at a time and seldom change.

Each addition writes one segment, which absorbs the newest ones unless they have more than twice its items. Sizes
therefore fall geometrically: a search visits O(log n) segments, and a byte is rewritten O(log n) times.

The table `segments` has a row for each. The table `pages` has its bytes in pages of 16 KB, with the id
`segment << 24 | page` and a CRC-32 that starts from `stamp + page`. A missing or wrong page raises an error that names
the file.
"""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ecrf.database.search._ngrams import PAGE_BYTES
from ecrf.errors import EcrfError, StoreError
from ecrf.forks import cached_property

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Result = TypeVar("_Result")
_PAGE_BITS = 24  # A page's id is its segment's id, then its number in this many bits.
_GROWTH = 2  # A segment is absorbed unless it has more than this many times the items of the newer ones.
_MAX_MERGE_BYTES = 112 << 20  # No merge reads more, which bounds its memory and its pause.


def create_tables(connection: sqlite3.Connection) -> None:
    """Create the tables `segments` and `pages`."""
    # The id of a rolled-back or rewritten segment is reused, so a random stamp tells the two apart.
    connection.execute(
        "CREATE TABLE segments (id INTEGER PRIMARY KEY, name TEXT NOT NULL, stamp INTEGER NOT NULL,"
        " items INTEGER NOT NULL, size INTEGER NOT NULL)"
    )
    connection.execute("CREATE TABLE pages (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)")


def _make_damage_error(connection: sqlite3.Connection) -> EcrfError:
    path = connection.execute("PRAGMA database_list").fetchone()[2] or "the database"
    return StoreError(f"{path}: its search index is damaged; restore a backup, or import the sources into a new file")


def _checksum(data: bytes | memoryview, stamp: int, page: int) -> int:
    return zlib.crc32(data, (stamp + page) & 0xFFFFFFFF)


class Segment:
    """One segment, whose pages are loaded on demand.

    `memory` holds page p once loaded[p] is set. The compiled search reads both arrays, and calls `load` and
    `make_damage_error`.
    """

    def __init__(self, connection: sqlite3.Connection, number: int, stamp: int, items: int, size: int) -> None:
        self._connection, self.stamp, self.items = connection, stamp, items
        self.number, self.first_page = number, number << _PAGE_BITS
        self.loaded = np.zeros(-(-size // PAGE_BYTES), np.uint8)
        # If the last page is missing, allocate nothing: the size is corrupt, or the segment has just been merged away.
        last = "SELECT 1 FROM pages WHERE id = ?", (self.first_page + len(self.loaded) - 1,)
        self.size = size if connection.execute(*last).fetchone() else 0

    @cached_property
    def memory(self) -> NDArray[np.uint8]:
        """Room for all its bytes, which is allocated on first use."""
        return np.empty(self.size, np.uint8)

    def make_damage_error(self) -> EcrfError:
        """Return the error to raise when the segment's bytes are invalid."""
        return _make_damage_error(self._connection)

    def load(self, page: int) -> None:
        """Read one page into `memory`, after checking its size and checksum."""
        query = "SELECT checksum, data FROM pages WHERE id = ? AND typeof(data) = 'blob'"
        row = self._connection.execute(query, (self.first_page + page,)).fetchone()
        target = self.memory.data[page * PAGE_BYTES : (page + 1) * PAGE_BYTES]
        if row is None or len(row[1]) != len(target) or row[0] != _checksum(row[1], self.stamp, page):
            raise self.make_damage_error()
        target[:] = row[1]
        self.loaded[page] = 1

    def load_range(self, start: int = 0, end: int | None = None) -> NDArray[np.uint8]:
        """Load the pages of memory[start:end], and return those bytes. By default they are the whole segment."""
        end = len(self.memory) if end is None else end
        if not 0 <= start < end <= len(self.memory):
            raise self.make_damage_error()
        first = start // PAGE_BYTES
        for page in np.flatnonzero(self.loaded[first : -(-end // PAGE_BYTES)] == 0).tolist():
            self.load(first + page)
        return self.memory[start:end]

    def unload(self) -> None:
        """Free the pages that have been read."""
        self.loaded[:] = 0
        vars(self).pop("memory", None)


class Segments:
    """The segments stored under one name, oldest first. One thread may use them at a time."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self._open_segments: dict[tuple[int, ...], Segment] | None = None

    def refresh(self) -> list[Segment]:
        """List the segments as the connection now sees them, keeping the pages already read."""
        cached = self._open_segments or {}
        query = "SELECT id, stamp, items, size FROM segments WHERE name = ? ORDER BY id"
        rows = [tuple(row) for row in self._connection.execute(query, (self._name,)).fetchall()]
        self._open_segments = {row: cached.get(row) or self._open(row) for row in rows}
        return list(self._open_segments.values())

    def _open(self, row: tuple[int, ...]) -> Segment:
        """Open the segment of a row (id, stamp, items, size), after checking that its numbers are in range."""
        number, _, items, size = row
        if not (
            all(isinstance(value, int) for value in row)
            and 0 < items < size <= PAGE_BYTES << _PAGE_BITS
            and 0 < number < 1 << 62 - _PAGE_BITS
        ):
            raise _make_damage_error(self._connection)
        return Segment(self._connection, *row)

    def read(self, search: Callable[[list[Segment]], _Result]) -> _Result:
        """Run a search on the segments, and retry it if another process has merged away pages that it needs."""
        segments = self.refresh() if self._open_segments is None else list(self._open_segments.values())
        while True:
            try:
                return search(segments)
            except EcrfError:
                stale, segments = segments, self.refresh()
                if segments == stale:
                    raise

    def append(
        self, items: int, max_items: int, build: Callable[[list[Segment]], tuple[int, NDArray[np.uint8]]]
    ) -> Segment:
        """Write and return a segment with `items` new items, absorbing recent ones up to a total of `max_items`.

        `build` takes the absorbed segments, and returns the merged segment's number of items and its bytes. A
        transaction is begun if none is open. The caller commits it, or rolls it back after an error.
        """
        connection = self._connection
        if not connection.in_transaction:
            connection.execute("BEGIN IMMEDIATE")
        absorbed: list[Segment] = []
        size = 0
        for segment in reversed(self.refresh()):
            size += segment.size
            if segment.items > _GROWTH * items or items + segment.items > max_items or size > _MAX_MERGE_BYTES:
                break
            absorbed.append(segment)
            items += segment.items
        items, memory = build(absorbed)
        for segment in absorbed:
            self.delete(segment)
        return self.write(items, memory)

    def delete(self, segment: Segment) -> None:
        """Delete a segment inside the caller's transaction."""
        self._connection.execute("DELETE FROM segments WHERE id = ?", (segment.number,))
        last = segment.first_page + len(segment.loaded) - 1
        # Some builds of SQLite write zeros over what is deleted, which would double what a merge writes.
        [(erases,)] = self._connection.execute("PRAGMA secure_delete")
        self._connection.execute("PRAGMA secure_delete = OFF")
        try:
            self._connection.execute("DELETE FROM pages WHERE id BETWEEN ? AND ?", (segment.first_page, last))
        finally:
            self._connection.execute(f"PRAGMA secure_delete = {erases}")
        self._open_segments = {row: each for row, each in (self._open_segments or {}).items() if each is not segment}

    def overwrite(self, segment: Segment, offsets: NDArray[np.int64], value: int) -> None:
        """Set some bytes of a segment inside the caller's transaction, and write only their pages.

        The stamp gets new high bits, so that other connections drop the pages that they have read. Checksums use only
        its low bits, and so stay valid.
        """
        stamp = int.from_bytes(os.urandom(4)) >> 1 << 32 | segment.stamp & 0xFFFFFFFF
        memory = segment.load_range()
        others = {row: each for row, each in (self._open_segments or {}).items() if each is not segment}
        self._open_segments = others | {(segment.number, stamp, segment.items, len(memory)): segment}
        memory[offsets], segment.stamp = value, stamp  # After a rollback no row has this stamp, so `refresh` drops it.
        self._connection.execute("UPDATE segments SET stamp = ? WHERE id = ?", (stamp, segment.number))
        for page in np.unique(offsets // PAGE_BYTES).tolist():
            data = memory.data[page * PAGE_BYTES : (page + 1) * PAGE_BYTES]
            row = _checksum(data, stamp, page), data, segment.first_page + page
            self._connection.execute("UPDATE pages SET checksum = ?, data = ? WHERE id = ?", row)
        self.refresh()

    def write(self, items: int, memory: NDArray[np.uint8], place: int | None = None) -> Segment:
        """Store a new segment, as the newest or with the number `place` of one that was deleted.

        Its bytes are kept in memory, so that they need not be read back.
        """
        row = int.from_bytes(os.urandom(7)), items, len(memory)
        insert = "INSERT INTO segments VALUES (?, ?, ?, ?, ?)"
        number = self._connection.execute(insert, (place, self._name, *row)).lastrowid or 0
        pages = (memory.data[start : start + PAGE_BYTES] for start in range(0, len(memory), PAGE_BYTES))
        self._connection.executemany(
            "INSERT INTO pages VALUES (?, ?, ?)",
            (((number << _PAGE_BITS) + page, _checksum(data, row[0], page), data) for page, data in enumerate(pages)),
        )
        written = next(segment for segment in self.refresh() if segment.number == number)
        written.memory, written.loaded[:] = memory, 1
        return written
