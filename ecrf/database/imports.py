"""Stores the entries of one library file, batch by batch.

While the source has earlier mentions that have not been met in the file again, a new entry may be an edited form of one
of them. Only the whole file shows which are gone, so until then new entries wait in a temporary file.
"""

from __future__ import annotations

import pickle
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from ecrf.database import regrouping, removal, sources, tallies
from ecrf.database.adding import add_batch
from ecrf.database.connection import shrink_cache
from ecrf.database.lookahead import Lookahead
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import delete_digests, digest_mention, find_mention_ids
from ecrf.database.objects import StoredMention
from ecrf.database.originals import encode_original, write_originals
from ecrf.database.revisions import EarlierEntries, digest_record
from ecrf.database.store import Store
from ecrf.errors import EcrfError, StoreError
from ecrf.object_types import Mention


class Progress(NamedTuple):
    """What became of some entries. The rest of them were there already."""

    entries: int
    new_mentions: int = 0
    new_objects: int = 0
    updated: int = 0  # the entries that replaced their earlier selves
    repeats: int = 0  # the entries that the file has had already


class Import:
    """The import of the file at `path`, which is registered as a source at once. A stream's `path` is only its name."""

    def __init__(self, store: Store, schema: Schema, path: str, *, is_stream: bool = False) -> None:
        self._store, self._schema = store, schema
        with store.write_transaction() as connection:
            self._names = sources.register_source(connection, store.folder, path, is_stream=is_stream)
            # The source's mentions that the file has not repeated so far.
            self._unmet = set(sources.list_mentions(connection, self._names, imported_only=True))
            tallies.note_repeats(connection, self._names[0], 0)
        self.source = self._names[0]  # which its mentions must have
        self._waiting_records: set[bytes] = set()
        self._waiting_batches = 0

    @property
    def is_adding(self) -> bool:
        """Whether entries now go straight to `add_batch`, so that it is worth preparing them for that."""
        return not self._unmet

    def run(self, batches: Iterable[list[Mention]], look_ahead: Callable[[], Lookahead]) -> Iterator[Progress]:
        """Store the entries, and yield the outcome of each batch once it is committed.

        `look_ahead` gives what is prepared for the batch that was last read. If `batches` raises an `EcrfError`, those
        that came before it are still stored.
        """
        batches, repeats = iter(batches), 0
        for progress in chain(self._meet_earlier(batches) if self._unmet else (), self._add(batches, look_ahead)):
            if progress.repeats:  # The counts for PRISMA include them.
                with self._store.write_transaction() as connection:
                    tallies.note_repeats(connection, self.source, repeats := repeats + progress.repeats)
            yield progress

    def _add(self, batches: Iterable[list[Mention]], look_ahead: Callable[[], Lookahead]) -> Iterator[Progress]:
        for batch in batches:
            with self._store.write_transaction() as connection, shrink_cache(connection):
                index = self._store.get_index(self._schema)
                added = add_batch(connection, self._schema, index, batch, lookahead=look_ahead())
            yield Progress(len(batch), added.new_mentions, added.new_objects, repeats=len(batch) - added.new_mentions)

    def _meet_earlier(self, batches: Iterator[list[Mention]]) -> Iterator[Progress]:
        """Store batches until the file has repeated all of the source's earlier mentions, or ends."""
        try:
            with tempfile.TemporaryFile() as waiting:
                try:
                    while self._unmet and (batch := next(batches, None)):
                        yield self._pass_over_known(batch, waiting)
                except StoreError:
                    raise
                except EcrfError:
                    yield from self._store_waiting(waiting)
                    raise
                yield from self._store_waiting(waiting)
        except OSError as error:
            raise StoreError(f"cannot use a temporary file: {error.strerror}; make room, or set TMPDIR") from None

    def _pass_over_known(self, batch: list[Mention], waiting: IO[bytes]) -> Progress:
        """Put the new entries aside. A known one may still have changed in what its record does not show."""
        with self._store.write_transaction() as connection:
            ids = find_mention_ids(connection, [digest_mention(self._schema.name, entry) for entry in batch])
            met = {id_: entry.original for id_, entry in zip(ids[::-1], batch[::-1], strict=True) if id_ in self._unmet}
            updated = write_originals(connection, [(id_, each and encode_original(each)) for id_, each in met.items()])
        self._unmet -= met.keys()
        if new := [entry for id_, entry in zip(ids, batch, strict=True) if not id_]:
            pickle.dump(new, waiting)
            self._waiting_batches += 1
            self._waiting_records.update(digest_record(entry.record) for entry in new if self._unmet)
        return Progress(len(batch) - len(new), updated=updated, repeats=len(batch) - len(new) - len(met))

    def _store_waiting(self, waiting: IO[bytes]) -> Iterator[Progress]:
        if not self._waiting_batches:
            return
        with self._store.read_transaction() as connection:
            earlier = EarlierEntries(connection, self._schema, self._unmet, self._waiting_records)
        waiting.seek(0)
        for _ in range(self._waiting_batches):
            with self._store.write_transaction() as connection:
                progress = self._replace_or_add(connection, pickle.load(waiting), earlier)
            yield progress

    def _replace_or_add(
        self, connection: sqlite3.Connection, batch: list[Mention], earlier: EarlierEntries
    ) -> Progress:
        schema, index = self._schema, self._store.get_index(self._schema)
        digests = [digest_mention(schema.name, entry) for entry in batch]
        replacements: dict[bytes, StoredMention] = {}
        superseded, others = [], []
        for entry, digest, known in zip(batch, digests, find_mention_ids(connection, digests), strict=True):
            may_replace = self._unmet and not known and digest not in replacements
            if may_replace and (selves := earlier.claim(connection, entry, self._names)):
                replacements[digest] = selves[0]._replace(mention=entry)
                superseded += [each.id for each in selves[1:]]
            else:
                others.append(entry)
        if superseded:
            removal.remove_mentions(connection, schema, index, superseded)
        if ids := [each.id for each in replacements.values()]:
            delete_digests(connection, ids)
            connection.executemany("INSERT INTO digests VALUES (?, ?)", zip(replacements, ids, strict=True))
            changed = removal.replace_mentions(connection, schema, index, list(replacements.values()))
            regrouping.match_again(connection, schema, index, changed)
        added = add_batch(connection, schema, index, others)
        repeats = len(others) - added.new_mentions
        return Progress(len(batch), added.new_mentions, added.new_objects, len(replacements), repeats)
