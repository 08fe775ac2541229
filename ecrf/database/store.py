"""The store: one open database file, with its transactions and every operation that changes it."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ecrf.database import (
    corrections,
    counting,
    near_pairs,
    objects,
    regrouping,
    removal,
    revisits,
    sources,
    witnesses,
    words,
)
from ecrf.database.adding import Added, add_batch
from ecrf.database.connection import (
    MEMORY,
    WRITER_TIMEOUT_SECONDS,
    begin_writing,
    connect,
    translate_errors,
    update_format,
)
from ecrf.database.history import find_decision, record_decision, undo_decision
from ecrf.database.matching.decision import identify
from ecrf.database.matching.groups import Entry, Group
from ecrf.database.mentions import find_mention_ids, select_by_ids
from ecrf.database.pool import Pool
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.counts import count_in_sorted
from ecrf.database.search.keys import make_search_keys
from ecrf.database.storage import add_blocks, list_other_blocks
from ecrf.errors import EcrfError, InputError, NotFoundError
from ecrf.object_types import Action, Decision, Rematched, Removed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.storage import ListingDocument, StorageRule
    from ecrf.datatypes import Record
    from ecrf.object_types import Mention

_Item = TypeVar("_Item")
# A batch is one transaction, so its size bounds what a crash loses and how long another writer waits.
BATCH_MENTIONS = 4000


class Store:
    """An open database, which holds objects of any schemas. Each call sees what was last committed.

    Threads may share a store: they read side by side, and take turns to write. A writer waits for up to `timeout`
    seconds. A store is pickled as its path or, if it is in memory, as a copy.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, create: bool = True, timeout: float = WRITER_TIMEOUT_SECONDS
    ) -> None:
        self.path = os.fspath(path)
        connection = connect(self.path, create=create)
        self.location = self.path if self.path == MEMORY else os.path.abspath(self.path)
        self.folder = os.path.dirname(os.path.realpath(self.path))  # the working folder, if it is in memory
        self._pool, self.timeout = Pool(connection, self.location), timeout
        self._excess_terms: dict[str, NDArray[np.uint64]] = {}  # sorted, for each schema with the counts of format 1

    def __del__(self) -> None:
        # No caller can close a store that an extractor opened from a path, or that a worker unpickled. From Python
        # 3.13, dropping an open connection gives a ResourceWarning.
        if hasattr(self, "_pool"):
            self._pool.close()

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path != MEMORY:
            return _reopen, (self.location, None)
        with self.read_transaction() as connection:
            return _reopen, (MEMORY, connection.serialize())

    def close(self) -> None:
        """Close the connections. Any later call raises a `StoreError`."""
        self._pool.close()

    @property
    def _connection(self) -> sqlite3.Connection:
        """The connection of this thread's open transaction."""
        return self._pool.held.connection

    @contextmanager
    def read_transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a read transaction, which sees one snapshot and blocks no other connection's writes.

        Inside another transaction of this thread, it reuses that one.
        """
        with self._pool.borrow() as handle, translate_errors(self.path):
            if handle.connection.in_transaction:
                yield handle.connection
            else:
                with handle.connection as connection:
                    connection.execute("BEGIN")
                    yield connection

    @contextmanager
    def write_transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a write transaction, which is committed at the end or rolled back on any exception.

        Inside another write transaction, it reuses that one.
        """
        deadline = time.monotonic() + self.timeout
        with self._pool.borrow_to_write(self.timeout, self.path) as handle, translate_errors(self.path):
            if handle.is_writing:
                yield handle.connection
                return
            with handle.connection as connection:
                begin_writing(connection, deadline - time.monotonic())
                update_format(connection, self.path)
                handle.is_writing = True
                try:
                    yield connection
                    words.catch_up(connection)
                finally:
                    handle.is_writing = False

    def add(self, schema: Schema, mentions: Iterable[Mention]) -> list[int]:
        """Add mentions, and return the id of each one's object."""
        return self._follow_merges([id_ for added in self.add_batches(schema, mentions) for id_ in added.objects])

    def add_blocks(
        self, rule: StorageRule, blocks: Iterable[Mention], document: ListingDocument | None = None
    ) -> list[int | None]:
        """Store extracted blocks by a storage rule, and return the id of each one's object.

        A block, its parts and its link from `document` are committed together. A block with an empty record is not
        stored, and gives None.
        """
        ids, was_stored = [], []
        for batch in split_into_batches(blocks):
            has_record = [bool(block.record) for block in batch]
            was_stored += has_record
            if rule.revise:
                pages = [replace(each, record=rule.make_record(each.record), text="") for each in batch if each.record]
                ids += [stored.object for stored in self.add_pages(rule, pages)]
                continue
            with self.write_transaction() as connection:
                name_source = partial(self._name_source, connection, {})
                lister = document and (document[0], document[1], name_source(document[2]))
                stored = list(map(name_source, compress(batch, has_record)))
                ids += add_blocks(connection, self.get_index, rule, stored, lister)
        live = iter(self._follow_merges(ids))
        return [next(live) if has_id else None for has_id in was_stored]

    def replace_blocks(
        self, rule: StorageRule, source: str, blocks: Iterable[Mention], document: ListingDocument | None = None
    ) -> list[int]:
        """Store blocks in place of all that the rule has stored from a source, and return their objects.

        It is one transaction. The old blocks go only once the new ones have joined their objects, which so keep
        their ids and edits.
        """
        with self.write_transaction() as connection:
            name = sources.register_source(connection, self.folder, source)[0]
            named = [replace(block, source=name) for block in blocks if block.record]
            lister = document and (document[0], document[1], replace(document[2], source=name))
            if named:
                add_blocks(connection, self.get_index, rule, named, lister, replaces=True)
            for schema, ids in list_other_blocks(connection, rule, sources.list_mentions(connection, [name]), named):
                self._remove_mentions(schema, dict(zip(ids, objects.find_objects(connection, ids), strict=True)))
            sources.forget_unused_sources(connection)
            return objects.find_objects(connection, find_mention_ids(connection, map(rule.digest, named)))

    def add_pages(
        self, rule: StorageRule, pages: Sequence[Mention], pathless: Container[object] = ()
    ) -> list[objects.StoredMention]:
        """Store pages in one transaction, by a rule that can `revise`, and return the mention of each.

        The sources in `pathless` name no file, and are kept as they are.
        """
        assert rule.revise
        with self.write_transaction() as connection:
            named = [
                page if page.source in pathless else self._name_source(connection, {}, page, is_page=True)
                for page in pages
            ]
            ids = revisits.add_pages(connection, rule.schema, self.get_index(rule.schema), rule.revise, named)
            return list(map(objects.StoredMention, ids, objects.find_objects(connection, ids), named))

    def _name_source(
        self, connection: sqlite3.Connection, names: dict[str, str], block: Mention, *, is_page: bool = False
    ) -> Mention:
        """Give a block the name under which its file is known. `names` caches those."""
        if not isinstance(block.source, str):
            return block
        if block.source not in names:
            names[block.source] = sources.register_source(connection, self.folder, block.source, is_page=is_page)[0]
        return block if names[block.source] == block.source else replace(block, source=names[block.source])

    def _follow_merges(self, ids: list[int]) -> list[int]:
        """Replace each id by that of the object that it has since been merged into."""
        if len(ids) <= BATCH_MENTIONS:
            return ids  # One batch has resolved its own merges.
        with self.read_transaction() as connection:
            live = objects.resolve(connection, ids)
        return [live.get(id_, id_) for id_ in ids]  # Another process may have removed one.

    def add_batches(self, schema: Schema, mentions: Iterable[Mention]) -> Iterator[Added]:
        """Add mentions, and yield each batch's outcome once it is committed.

        If `mentions` raises an `EcrfError`, those that came before it are still stored.
        """
        for batch in split_into_batches(mentions):
            with self.write_transaction() as connection:
                added = add_batch(connection, schema, self.get_index(schema), batch)
            yield added

    def find_similar(self, schema: Schema, texts: Sequence[str], limit: int) -> list[list[tuple[int, float]]]:
        """Search the text index. Return, for each folded text, up to `limit` (live object, score), best first."""
        with self.read_transaction():
            return self.get_index(schema).find_similar(texts, limit)

    def read_records(self, ids: Iterable[int]) -> dict[int, Record]:
        """Map each id to its object's record as last voted, which may lag a large object by a ninth of its mentions."""
        with self.read_transaction() as connection:
            return objects.read_records(connection, ids)

    def may_confirm(self, schema: Schema) -> bool:
        """Return whether the schema may have any confirmed value. If not, it has neither witnesses nor counts."""
        with self.read_transaction() as connection:
            return bool(self.get_index(schema).counts) or witnesses.has_imports_or_edits(connection)

    def read_witnesses(self, schema: Schema, live_ids: Iterable[int]) -> dict[int, witnesses.Witness]:
        """Map each of the objects that has an imported or corrected mention, or an edit, to what those confirm."""
        with self.read_transaction() as connection:
            return witnesses.read_witnesses(connection, schema, live_ids)

    def read_parses(self, live_ids: Iterable[int], limit: int) -> dict[int, list[Mention]]:
        """Map each of the objects that has parsed mentions which no user corrected to the first `limit` of them."""
        with self.read_transaction() as connection:
            return witnesses.read_parses(connection, live_ids, limit)

    def count_terms(self, schema: Schema, keys: NDArray[np.uint64]) -> NDArray[np.uint32]:
        """Return how often each term occurs in the schema's counted values. search/terms.py makes the keys."""
        with self.read_transaction() as connection:
            counts = self.get_index(schema).counts.look_up(keys)
            if not counting.has_old_counts(connection, schema):
                return counts
            if schema.name not in self._excess_terms:
                self._excess_terms[schema.name] = np.sort(counting.make_excess_terms(connection, schema))
            excess = count_in_sorted(self._excess_terms[schema.name], keys)
            return counts - np.minimum(counts, excess).astype(np.uint32)

    def match_records(
        self, schema: Schema, records: Sequence[Record], candidates: Sequence[Iterable[int]] | None = None
    ) -> list[int | None]:
        """Return the object that each parsed record matches, or None, without storing anything.

        `candidates` gives object ids for each record, in place of a search of the text index.
        """
        all_keys = [make_search_keys(schema, record, parsed=True) for record in records]
        with self.read_transaction() as connection:
            all_candidates = self.get_index(schema).find_candidates(all_keys, candidates)
            clusters = objects.read_clusters(connection, set().union(*all_candidates))

        def find_match(record: Record, ids: set[int]) -> int | None:
            groups = {
                Group(list(clusters[id_].entries), clusters[id_].size, is_tied=clusters[id_].is_tied): id_
                for id_ in sorted(ids)
            }
            match = identify(schema, Entry(record, parsed=True), groups)
            return groups[match] if match else None

        return [find_match(record, ids) if ids else None for record, ids in zip(records, all_candidates, strict=True)]

    def merge(self, schema: Schema, ids: Iterable[int]) -> int:
        """Merge objects into the oldest, and return its id. One that was held back by fitting several of them joins."""
        with self.write_transaction() as connection:
            index, live_ids = self.get_index(schema), {self._resolve(id_, schema) for id_ in ids}
            with record_decision(connection, schema, Action.MERGE, live_ids):
                survivor = corrections.merge(connection, schema, index, live_ids)
                regrouping.update_pairs(connection, schema, index, active=[survivor])
            return self._resolve(survivor, schema)

    def split(self, schema: Schema, id_: int, numbers: Collection[int]) -> int:
        """Separate some mentions, numbered from 1, from their object, and return the id that they then have."""
        with self.write_transaction() as connection:
            live_id = self._resolve(id_, schema)
            with record_decision(connection, schema, Action.SPLIT, [live_id]):
                return corrections.split(connection, schema, self.get_index(schema), live_id, numbers)

    def keep_apart(self, schema: Schema, first: int, second: int) -> None:
        """Record that two objects must never be joined. One that also fitted a third may then join that."""
        with self.write_transaction() as connection:
            live_ids = {self._resolve(id_, schema) for id_ in (first, second)}
            with record_decision(connection, schema, Action.KEEP_APART, live_ids):
                corrections.keep_apart(connection, schema, self.get_index(schema), first, second)

    def undo(self, number: int | None, find_schema: Callable[[str], Schema]) -> Decision:
        """Take back the decision with this number, or else the latest, and return it."""
        with self.write_transaction() as connection:
            decision = find_decision(connection, number)
            schema = find_schema(decision.kind)
            undo_decision(connection, schema, self.get_index(schema), decision)
        return decision._replace(can_undo=False)

    def edit(self, schema: Schema, id_: int, values: Mapping[str, Any], undone: Iterable[str] = ()) -> None:
        """Set keys of an object's record, clear those whose value is None, and leave the `undone` ones to the vote."""
        with self.write_transaction() as connection:
            corrections.edit(connection, schema, self.get_index(schema), self._resolve(id_, schema), values, undone)

    def remove(self, ids: Iterable[int], names: Iterable[str | None], find_schema: Callable[[str], Schema]) -> Removed:
        """Remove objects, and all the mentions from the named sources. If an id is unknown, nothing is removed."""
        with self.write_transaction() as connection:
            live_ids = {id_: self._resolve(id_, find_schema(self._read_schema_name(id_))) for id_ in ids}
            for id_, live in live_ids.items():
                if live not in live_ids:
                    raise InputError(f"{id_} has been merged into object {live}; remove {live}, or split it first")
            query = "SELECT id FROM mentions WHERE object IN {}"
            mention_ids = {id_ for (id_,) in select_by_ids(connection, query, live_ids)}
            mention_ids.update(sources.list_mentions(connection, names))
            query = (
                "SELECT schema, m.id, object FROM mentions AS m JOIN objects ON objects.id = object WHERE m.id IN {}"
            )
            emptied = 0
            for name, rows in groupby(sorted(select_by_ids(connection, query, mention_ids)), itemgetter(0)):
                emptied += self._remove_mentions(find_schema(name), {id_: live for _, id_, live in rows})
            sources.forget_unused_sources(connection)
        return Removed(emptied, len(mention_ids))

    def _remove_mentions(self, schema: Schema, object_of: dict[int, int]) -> int:
        """Remove mentions, settle the doubts that they caused, and return the number of objects that went with them."""
        connection, index, changed = self._connection, self.get_index(schema), set(object_of.values())
        pairs = near_pairs.read_pairs(connection, changed)
        emptied = removal.remove_mentions(connection, schema, index, object_of)
        held = objects.resolve(connection, [id_ for pair in pairs if pair.is_held for id_ in pair[:2]])
        regrouping.update_pairs(connection, schema, index, active=held, frozen=objects.resolve(connection, changed))
        return emptied

    def rematch(self, schema: Schema) -> Rematched:
        """Decide all the schema's objects afresh, in one transaction. Ids and users' corrections are kept."""
        with self.write_transaction() as connection:
            return regrouping.rematch(connection, schema, self.get_index(schema))

    def find_sources(self, paths: Iterable[str]) -> list[str]:
        """Return the names under which the mentions of these files or folders are stored. Each must have some."""
        names = []
        with self.read_transaction() as connection:
            for path in paths:
                found = sources.find_sources(connection, self.folder, path)
                found = found or sources.find_sources_below(connection, self.folder, path)
                if not any(sources.is_used(connection, name) for name in found):
                    raise NotFoundError(f"{self.path}: nothing came from {path!r}; 'ecrf db stats' lists the sources")
                names += found
        return names

    def schema_name(self, id_: int) -> str:
        """Return the name of an object's schema."""
        with self.read_transaction():
            return self._read_schema_name(id_)

    def _read_schema_name(self, id_: int) -> str:
        query = "SELECT schema, founder FROM objects WHERE id = ?"
        if type(id_) is int and 0 < id_ < 1 << 63 and (row := self._connection.execute(query, (id_,)).fetchone()):
            if not row[1]:
                raise NotFoundError(
                    f"{self.path}: object {id_} has been removed; search for what you need to learn its id"
                )
            return str(row[0])
        raise NotFoundError(f"{self.path}: there is no object {id_!r}; search for it to learn its id")

    def _resolve(self, id_: int, schema: Schema) -> int:
        """Return the live id for one that a user gave, after checking that it belongs to the schema."""
        if (name := self._read_schema_name(id_)) != schema.name:
            raise InputError(f"object {id_} is a {name}, not a {schema.name}: give objects of one kind")
        return objects.resolve(self._connection, [id_])[id_]

    def get_index(self, schema: Schema) -> CandidateIndex:
        """Return the schema's candidate index, refreshed to what the open transaction sees."""
        handle = self._pool.held
        if schema.name not in handle.indexes:
            handle.indexes[schema.name] = CandidateIndex(handle.connection, schema.name)
        index = handle.indexes[schema.name]
        index.refresh()
        if handle.is_writing and counting.has_old_counts(self._connection, schema):
            counting.mend_old_counts(self._connection, schema, index.counts)
        return index


def split_into_batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    """Yield batches of the items. If `items` raises an `EcrfError`, the partial batch is yielded first."""
    batch: list[_Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == BATCH_MENTIONS:
                yield batch
                batch = []
    except EcrfError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _reopen(path: str, image: bytes | None) -> Store:
    """Unpickle a store. `image` holds the bytes of one that was in memory."""
    store = Store(path, create=False)
    if image is not None:
        with store._pool.borrow() as handle:
            handle.connection.deserialize(image)
    return store
