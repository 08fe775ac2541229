"""Lends a database's connections to threads, so that readers wait neither for a writer nor for each other."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ecrf.database.connection import MEMORY, connect, make_busy_error
from ecrf.database.search.candidates import CandidateIndex
from ecrf.errors import StoreError

MAX_CONNECTIONS = 4  # Each caches the pages of the index that it has read.
_FURTHER_CACHE_KILOBYTES = 16_000


@dataclass(slots=True)
class Handle:
    """A connection, with the indexes that read through it."""

    connection: sqlite3.Connection
    indexes: dict[str, CandidateIndex] = field(default_factory=dict)
    is_writing: bool = False


class Pool:
    """A few connections to one database. A second is opened only when two threads need one at the same time.

    No connection belongs to a thread, so threads may come and go.
    """

    def __init__(self, first: sqlite3.Connection, location: str) -> None:
        self._location = location
        self._idle = [Handle(first)]  # The one that was used last is at the end, since its caches are the warmest.
        self._unopened = 0 if location == MEMORY else MAX_CONNECTIONS - 1
        self._is_closed = False
        self._returned = threading.Condition()
        self._turn_to_write = threading.Lock()
        self._held: dict[int, Handle] = {}  # by thread

    @property
    def held(self) -> Handle:
        """The handle that this thread has borrowed."""
        return self._held[threading.get_ident()]

    @contextmanager
    def borrow(self) -> Iterator[Handle]:
        """Lend a handle, or give again the one that this thread holds."""
        thread = threading.get_ident()
        if thread in self._held:
            yield self._held[thread]
            return
        handle = self._held[thread] = self._take()
        try:
            yield handle
        finally:
            del self._held[thread]
            with self._returned:
                self._idle.append(handle)
                self._returned.notify()
                if self._is_closed:
                    self.close()

    @contextmanager
    def borrow_to_write(self, seconds: float, path: str) -> Iterator[Handle]:
        """Lend a handle to one writer at a time. Those who wait hold none, which leaves the rest to readers."""
        if threading.get_ident() in self._held:
            yield self.held
            return
        if not self._turn_to_write.acquire(timeout=seconds):
            raise make_busy_error(path)
        try:
            with self.borrow() as handle:
                yield handle
        finally:
            self._turn_to_write.release()

    def close(self) -> None:
        """Close the connections, each that is in use when it is returned. They are still lent, and raise errors."""
        with self._returned:
            self._is_closed, self._unopened = True, 0
            for handle in self._idle:
                handle.connection.close()
                handle.indexes.clear()

    def _take(self) -> Handle:
        with self._returned:
            if not self._idle and self._unopened:
                self._unopened -= 1
                with suppress(StoreError):  # If the file has been moved, the open connections still serve.
                    return Handle(connect(self._location, create=False, cache_kilobytes=_FURTHER_CACHE_KILOBYTES))
            self._returned.wait_for(lambda: self._idle)
            return self._idle.pop()
