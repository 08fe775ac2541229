"""Serves a person who checks a database's duplicates: the pairs in doubt and the automatic merges, page by page.

Each comes with `seen`, a hash of what it shows. A decision that is given this hash is refused if that has changed.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from ecrf.api.database import Database
from ecrf.api.explaining import Tie, explain_doubts, explain_tie, find_weakest_tie
from ecrf.database import queries
from ecrf.database.history import hash_contents
from ecrf.database.matching.schema import Schema
from ecrf.errors import ConflictError, NotFoundError
from ecrf.formats.comparison import Row, compare_records
from ecrf.formats.items import as_text
from ecrf.object_types import Decision, Doubt, Object, Reason
from ecrf.schemas.registry import SCHEMAS

_Entry = TypeVar("_Entry")
_RANKED_AT_ONCE = 200  # objects, in one transaction


class Pair(NamedTuple):
    """Two objects that may be one, side by side."""

    doubt: Doubt
    rows: list[Row]
    seen: str


class Group(NamedTuple):
    """An object that matching has merged, with the two mentions of its weakest tie side by side."""

    object: Object
    tie: Tie
    reasons: tuple[Reason, ...]
    rows: list[Row]
    seen: str


class Page(NamedTuple, Generic[_Entry]):
    """Some entries of a list."""

    entries: list[_Entry]
    offset: int  # of the first of them in the list, from 0
    total: int


class Review:
    """The review of one database's duplicates. Keep it while the database is open, since it caches how sure merges are.

    A page starts at `offset`, or else at the first entry that holds all the objects `at`, if there is one. A `kind`
    is a name, and never a file.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._store = database, database._store
        # By object: a hash of its mentions and merges, and the log-odds of its weakest tie if it has one to check.
        self._weakest: dict[int, tuple[int, float | None]] = {}
        self._ranking = threading.Lock()  # A second caller waits, and then finds the work done.

    def list_pairs(self, *, offset: int = 0, limit: int = 20, at: Collection[int] = (), kind: str = "") -> Page[Pair]:
        """List the pairs in doubt, likeliest first."""
        with self._store.read_transaction():
            schema = self._find_schema(kind)
            near = queries.list_near_pairs(self._store, schema)
            offset = _find_start([row[:2] for row in near], at, offset)
            doubts = explain_doubts(schema, queries.fetch_doubts(self._store, schema, near[offset : offset + limit]))
            return Page(list(map(self._make_pair, doubts)), offset, len(near))

    def compare(self, first: int, second: int) -> Pair:
        """Set any two objects side by side."""
        with self._store.read_transaction():
            return self._make_pair(self._database.compare(first, second))

    def list_groups(
        self,
        *,
        offset: int = 0,
        limit: int = 20,
        at: Collection[int] = (),
        kind: str = "",
        progress: Callable[[int, int], object] | None = None,
    ) -> Page[Group]:
        """List the objects that matching has merged and no user has confirmed, the least sure first.

        The first call compares all their mentions, and tells `progress` how many objects are done, and of how many.
        """
        schema = self._find_schema(kind)
        with self._ranking:
            ranked = self._rank_groups(schema, progress)
        offset = _find_start([(id_,) for id_ in ranked], at, offset)
        groups = []
        with self._store.read_transaction() as connection:
            for stored in queries.fetch_objects(self._store, schema, ranked[offset : offset + limit], links=False):
                if tie := find_weakest_tie(connection, schema, stored):
                    first, second = (stored.mentions[number - 1].record for number in tie.mentions)
                    reasons = explain_tie(schema, stored, tie)
                    rows = compare_records(first, second, reasons, is_csl=not schema.columns)
                    groups.append(Group(stored, tie, reasons, rows, hash_contents(connection, [stored.id])))
        return Page(groups, offset, len(ranked))

    def merge(self, first: int, second: int, *, seen: str | None = None) -> tuple[Decision, list[Object]]:
        """Merge two objects, or confirm one that is named twice. Return the decision, and the object."""
        with self._deciding([first, second], seen):
            return self._report([self._database.merge(first, second)])

    def keep_apart(self, first: int, second: int, *, seen: str | None = None) -> tuple[Decision, list[Object]]:
        """Keep two objects apart. Return the decision, and the objects that the two ids then lead to."""
        with self._deciding([first, second], seen):
            self._database.keep_apart(first, second)
            return self._report([first, second])

    def split(self, id: int, mentions: Sequence[int], *, seen: str | None = None) -> tuple[Decision, list[Object]]:
        """Part mentions from an object. Return the decision, the object that they form, and that of the rest."""
        with self._deciding([id], seen):
            parted = self._database.split(id, mentions)
            [decision] = self._database.decisions(limit=1)
            return self._report([parted, *(id_ for id_ in decision.regrouped if id_ != parted)])

    def name_object(self, id: int) -> str:
        """Return an object's title or name, or "" if it has none or has been removed."""
        with self._store.read_transaction():
            if not (record := self._store.read_records([id]).get(id)):
                return ""
            attribute = self._find_schema(self._store.schema_name(id)).key_attributes[0]
        return as_text(attribute.value(record))

    def _find_schema(self, kind: str) -> Schema:
        if kind and kind not in SCHEMAS and kind not in self._database.own_kinds():  # It would be taken for a path.
            raise NotFoundError(f"there is no kind of object {kind!r:.60}: give one such as paper, person or product")
        return self._database._kinds.find_schema(kind or None)

    @contextmanager
    def _deciding(self, ids: Collection[int], seen: str | None) -> Iterator[None]:
        with self._store.write_transaction() as connection:
            if seen is not None and hash_contents(connection, ids) != seen:
                raise ConflictError("these records have changed since they were shown, so nothing was done; look again")
            yield

    def _report(self, ids: Collection[int]) -> tuple[Decision, list[Object]]:
        return self._database.decisions(limit=1)[0], list(map(self._database.get, ids))

    def _make_pair(self, doubt: Doubt) -> Pair:
        first, second, _ = doubt
        rows = compare_records(first.record, second.record, doubt.reasons, is_csl=not first.columns)
        with self._store.read_transaction() as connection:
            return Pair(doubt, rows, hash_contents(connection, [first.id, second.id]))

    def _rank_groups(self, schema: Schema, progress: Callable[[int, int], object] | None) -> list[int]:
        states = queries.hash_merged_objects(self._store, schema)
        stale = [id_ for id_, state in states.items() if self._weakest.get(id_, (None,))[0] != state]
        for start in range(0, len(stale), _RANKED_AT_ONCE):
            if progress:
                progress(start, len(stale))
            ids = stale[start : start + _RANKED_AT_ONCE]
            with self._store.read_transaction() as connection:
                fetched = queries.fetch_objects(self._store, schema, ids, links=False)
                ties = {stored.id: find_weakest_tie(connection, schema, stored) for stored in fetched}
            self._weakest |= {id_: (states[id_], tie.log_odds if (tie := ties.get(id_)) else None) for id_ in ids}
        ranked = sorted((odds, id_) for id_ in states if (odds := self._weakest[id_][1]) is not None)
        return [id_ for _, id_ in ranked]


def _find_start(entries: Sequence[Collection[int]], at: Collection[int], offset: int) -> int:
    return next((place for place, ids in enumerate(entries) if {*at} <= {*ids}), offset) if at else offset
