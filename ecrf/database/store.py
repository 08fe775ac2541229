"""A database file, for any schema and any number of threads. Each call sees what was last committed."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, TypeVar

from ecrf.database import objects
from ecrf.database.connection import MEMORY, begin_writing, connect, explained
from ecrf.database.matching.decision import identify
from ecrf.database.search.candidates import Catalogue, handles
from ecrf.errors import EcrfError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.mentions import Mention
    from ecrf.database.storage import Lister, StorageRule
    from ecrf.datatypes import Record

_Item = TypeVar("_Item")
# A batch is one transaction: what a kill can lose, and what another writer waits for.
BATCH_MENTIONS = 4000


@dataclass(frozen=True, slots=True)
class Added:
    """What became of one batch."""

    objects: list[int]  # of each mention
    new_mentions: int
    new_objects: int


class Store:
    """Pickled as its path or, if it is in memory, as a copy."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        self.path = os.fspath(path)
        self._connection = connect(self.path, create=create)
        self.location = self.path if self.path == MEMORY else os.path.abspath(self.path)
        self._lock = threading.RLock()
        self._catalogues: dict[str, Catalogue] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path != MEMORY:
            return _reopen, (self.location, None)
        with self.reading() as connection:
            return _reopen, (MEMORY, connection.serialize())

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            self._catalogues.clear()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, which holds up no writer. Inside another, it is that view."""
        with self._lock, explained(self.path):
            if self._connection.in_transaction:
                yield self._connection
            else:
                with self._connection as connection:
                    connection.execute("BEGIN")
                    yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing."""
        with self._lock, explained(self.path), self._connection as connection:
            begin_writing(connection)
            yield connection

    def add(self, schema: Schema, mentions: Iterable[Mention]) -> list[int]:
        """The object of each mention."""
        return self._as_now([id_ for added in self.add_batches(schema, mentions) for id_ in added.objects])

    def file(self, filing: StorageRule, blocks: Iterable[Mention], document: Lister | None = None) -> list[int | None]:
        """The object of each block. A block, its parts and its link from `document` are committed together.

        An empty record describes nothing, and is not kept.
        """
        from ecrf.database.storage import file_blocks

        ids, wanted = [], []
        for batch in in_batches(blocks, BATCH_MENTIONS):
            keep = [bool(block.record) for block in batch]
            wanted += keep
            with self.writing() as connection:
                ids += file_blocks(connection, self._catalogue, filing, list(compress(batch, keep)), document)
        live = iter(self._as_now(ids))
        return [next(live) if kept else None for kept in wanted]

    def _as_now(self, ids: list[int]) -> list[int]:
        """A later batch may have merged the objects of an earlier one."""
        if len(ids) <= BATCH_MENTIONS:
            return ids
        with self.reading() as connection:
            return list(map(objects.resolve(connection, ids).__getitem__, ids))

    def add_batches(self, schema: Schema, mentions: Iterable[Mention]) -> Iterator[Added]:
        """Commit batch by batch. If the source fails midway, what it gave before is still stored."""
        from ecrf.database.adding import Addition

        for batch in in_batches(mentions, BATCH_MENTIONS):
            with self.writing() as connection:
                added = Added(*Addition(connection, schema, self._catalogue(schema)).run(batch))
            yield added

    def candidates(self, schema: Schema, texts: Sequence[str], limit: int) -> list[list[tuple[int, float]]]:
        """For each folded text, up to `limit` (live object, score), best first."""
        with self.reading():
            return self._catalogue(schema).similar(texts, limit)

    def records(self, ids: Iterable[int]) -> dict[int, Record]:
        """Each object's record as last voted, which for a large object may lack its latest ninth of mentions."""
        with self.reading() as connection:
            return objects.records(connection, ids)

    def term_counts(self, schema: Schema, keys: NDArray[np.uint64]) -> NDArray[np.uint32]:
        with self.reading():
            return self._catalogue(schema).counts.look_up(keys)

    def find(
        self, schema: Schema, records: Sequence[Record], candidates: Sequence[Iterable[int]] | None = None
    ) -> list[int | None]:
        """The object that each parsed record describes. `candidates`, ids for each record, saves a search."""
        wanted = [handles(schema, record, parsed=True) for record in records]
        with self.reading() as connection:
            found = self._catalogue(schema).candidates(wanted, candidates)
            clusters = objects.clusters(connection, set().union(*found))

        def best(record: Record, ids: set[int]) -> int | None:
            profiles = {id_: clusters[id_].profiles(schema) for id_ in sorted(ids)}
            return next(iter(identify(schema, schema.profile(record, parsed=True), profiles).join), None)

        return [best(record, ids) if ids else None for record, ids in zip(records, found, strict=True)]

    def merge(self, schema: Schema, ids: Iterable[int]) -> int:
        from ecrf.database.corrections import merge

        with self.writing() as connection:
            return merge(connection, schema, self._catalogue(schema), {self._live(id_, schema) for id_ in ids})

    def split(self, schema: Schema, id_: int, numbers: Collection[int]) -> int:
        from ecrf.database.corrections import split

        with self.writing() as connection:
            return split(connection, schema, self._catalogue(schema), self._live(id_, schema), numbers)

    def keep_apart(self, schema: Schema, first: int, second: int) -> None:
        with self.writing() as connection:
            live, other = self._live(first, schema), self._live(second, schema)
            if live == other:
                raise EcrfError(f"{first} and {second} are one object; split it by naming some of its mentions")
            objects.keep_apart(connection, live, [other])

    def schema_of(self, id_: int) -> str:
        """The name of an object's schema."""
        with self.reading():
            return self._schema_of(id_)

    def _schema_of(self, id_: int) -> str:
        query = "SELECT schema FROM objects WHERE id = ?"
        if type(id_) is int and 0 < id_ < 1 << 63 and (row := self._connection.execute(query, (id_,)).fetchone()):
            return str(row[0])
        raise EcrfError(f"{self.path}: there is no object {id_!r}; search for it to learn its id")

    def _live(self, id_: int, schema: Schema) -> int:
        if (name := self._schema_of(id_)) != schema.name:
            raise EcrfError(f"object {id_} is a {name}, not a {schema.name}: give objects of one kind")
        return objects.resolve(self._connection, [id_])[id_]

    def _catalogue(self, schema: Schema) -> Catalogue:
        """As the open transaction sees it."""
        if schema.name not in self._catalogues:
            self._catalogues[schema.name] = Catalogue(self._connection, schema.name)
        self._catalogues[schema.name].refresh()
        return self._catalogues[schema.name]


def in_batches(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    """If the source fails midway, the items read before the fault still come out."""
    batch: list[_Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
    except EcrfError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _reopen(path: str, image: bytes | None) -> Store:
    store = Store(path, create=False)
    if image is not None:
        store._connection.deserialize(image)
    return store
