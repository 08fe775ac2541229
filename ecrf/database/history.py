"""Records a user's merges, splits and refusals to merge, so that each can be undone.

A decision may move further objects, but only along doubts and versions. So the rows of all that these connect are read
before and after it, and the difference is stored. Undoing puts those rows back, and decides nothing afresh. That is
right only while the objects which the rows name are as the decision left them, which a hash of them tells.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, NamedTuple

from ecrf.database import near_pairs, objects
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import canonical_json, from_json, select_by_ids, to_json
from ecrf.database.near_pairs import NearPair
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.keys import SearchKeys, make_search_keys
from ecrf.database.tables import create_history, has_table
from ecrf.errors import ConflictError, NotFoundError
from ecrf.object_types import Action, Decision


class _Rows(NamedTuple):
    """All that a decision can change. The objects' records, sizes and entries in the index follow from it."""

    holders: set[tuple[Any, ...]]  # (mention, object)
    merges: set[tuple[Any, ...]]  # (mention, label, made_by, part or 0)
    pairs: set[tuple[Any, ...]]  # as `NearPair`
    apart: set[tuple[Any, ...]]  # (object, other), both ways round

    def subtract(self, other: _Rows) -> _Rows:
        return _Rows(*(own - others for own, others in zip(self, other, strict=True)))

    def to_lists(self) -> list[list[tuple[Any, ...]]]:
        return [sorted(rows, key=repr) for rows in self]


@contextmanager
def record_decision(
    connection: sqlite3.Connection, schema: Schema, action: Action, live_ids: Collection[int]
) -> Iterator[None]:
    """Store what the enclosed code does to these objects and their neighbours. It may not add or remove mentions."""
    create_history(connection)
    before = _read_rows(connection, _find_connected(connection, live_ids))
    yield
    after = _read_rows(connection, objects.find_objects(connection, [mention for mention, _ in before.holders]))
    old, new = before.subtract(after), after.subtract(before)
    if action is Action.SETTLE and not any((*old, *new)):
        return  # Applying a table again changes nothing.
    moved = {id_ for _, id_ in old.holders | new.holders}
    named = {*live_ids, *moved, *(id_ for row in old.pairs | new.pairs | old.apart | new.apart for id_ in row[:2])}
    changes = to_json([sorted(named), old.to_lists(), new.to_lists()])
    row = schema.name, action, to_json(sorted(live_ids)), to_json(sorted(moved)), changes, _hash_all(connection, named)
    connection.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def list_decisions(connection: sqlite3.Connection, limit: int) -> list[Decision]:
    """List the decisions that have not been undone, the latest first."""
    return _select(connection, "ORDER BY id DESC LIMIT ?", limit)


def find_decision(connection: sqlite3.Connection, number: int | None) -> Decision:
    """Return the decision with this number, or else the latest."""
    if number is None:
        if not (found := list_decisions(connection, 1)):
            raise NotFoundError("there is nothing to undo: no merge, split or keeping apart is on record")
    elif not (type(number) is int and 0 < number < 1 << 63 and (found := _select(connection, "WHERE id = ?", number))):
        raise NotFoundError(f"there is no decision {number!r:.40}; it may have been undone already")
    return found[0]


def undo_decision(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, decision: Decision) -> None:
    """Put back what a decision changed. An id that it made is not used again, and leads to its mention's object."""
    if not decision.can_undo:
        raise ConflictError(
            f"decision {decision.number} cannot be undone, as its objects or those that resemble them have changed "
            "since; undo the later decisions about them first, or else correct it with a merge or a split"
        )
    query = "SELECT changes FROM decisions WHERE id = ?"
    _, *sides = from_json(connection.execute(query, (decision.number,)).fetchone()[0])
    old, new = (_Rows(*(set(map(tuple, rows)) for rows in side)) for side in sides)
    entries = _list_entries(connection, schema, decision.regrouped)
    near_pairs.delete_pairs(connection, map(NearPair._make, new.pairs))
    near_pairs.write_pairs(connection, map(NearPair._make, old.pairs))
    connection.executemany("DELETE FROM apart WHERE object = ? AND other = ?", new.apart)
    connection.executemany("INSERT INTO apart VALUES (?, ?)", old.apart)
    for table in ("merges", "merged_parts"):
        select_by_ids(connection, f"DELETE FROM {table} WHERE mention IN {{}}", [row[0] for row in new.merges])
    connection.executemany("INSERT INTO merges VALUES (?, ?, ?)", [row[:3] for row in old.merges])
    parts = [(row[0], row[3]) for row in old.merges if row[3]]
    connection.executemany("INSERT OR REPLACE INTO merged_parts VALUES (?, ?)", parts)
    connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", [row[::-1] for row in old.holders])
    for id_ in decision.regrouped:
        objects.rebuild(connection, schema, id_)  # One without mentions gets size 0, as if it were merged away.
    index.replace(entries, _list_entries(connection, schema, decision.regrouped))
    connection.execute("DELETE FROM decisions WHERE id = ?", (decision.number,))


def hash_contents(connection: sqlite3.Connection, ids: Collection[int]) -> str:
    """Hash what a user sees of some objects: their mentions and edits, and which of them are kept apart."""
    query = "SELECT object, id, source, record FROM mentions WHERE object IN {} ORDER BY id"
    apart = sorted((id_, sorted(others & {*ids})) for id_, others in objects.map_kept_apart(connection, ids).items())
    mentions, edits = select_by_ids(connection, query, ids).fetchall(), objects.read_edits(connection, ids)
    return _hash([mentions, edits, [row for row in apart if row[1]]])


def _select(connection: sqlite3.Connection, clause: str, value: int) -> list[Decision]:
    if not has_table(connection, "decisions"):
        return []
    query = (
        f"SELECT id, schema, action, objects, regrouped, json_extract(changes, '$[0]'), state FROM decisions {clause}"
    )
    return [
        Decision(
            *(number, kind, Action(action), tuple(from_json(ids)), tuple(from_json(moved))),
            can_undo=state == _hash_all(connection, from_json(named)),
        )
        for number, kind, action, ids, moved, named, state in connection.execute(query, (value,)).fetchall()
    ]


def _find_connected(connection: sqlite3.Connection, live_ids: Iterable[int]) -> set[int]:
    """Return the objects together with all that a chain of doubts and versions leads to."""
    found, newest = set(live_ids), set(live_ids)
    while newest:
        newest = {id_ for pair in near_pairs.read_pairs(connection, newest) for id_ in pair[:2]} - found
        found |= newest
    return found


def _read_rows(connection: sqlite3.Connection, ids: Collection[int]) -> _Rows:
    merges = """SELECT id, label, made_by, CASE made_by WHEN 'user' THEN coalesce(part, 0) ELSE 0 END
        FROM mentions CROSS JOIN merges ON merges.mention = id LEFT JOIN merged_parts ON merged_parts.mention = id
        WHERE object IN {}"""
    ids = set(ids)
    apart = [(id_, other) for id_, others in objects.map_kept_apart(connection, ids).items() for other in others]
    return _Rows(
        set(select_by_ids(connection, "SELECT id, object FROM mentions WHERE object IN {}", ids)),
        set(select_by_ids(connection, merges, ids)),
        set(map(tuple, near_pairs.read_pairs(connection, ids))),
        {*apart, *(pair[::-1] for pair in apart)},
    )


def _list_entries(connection: sqlite3.Connection, schema: Schema, ids: Iterable[int]) -> list[tuple[int, SearchKeys]]:
    """List what the index should hold for those of the objects that are live."""
    live_ids = [id_ for id_, live in objects.resolve(connection, ids).items() if id_ == live]
    clusters = objects.read_clusters(connection, live_ids)
    return [(id_, make_search_keys(schema, *sample)) for id_, each in clusters.items() for sample in each.samples]


def _hash_all(connection: sqlite3.Connection, ids: Collection[int]) -> str:
    """Hash the objects' contents, and all that has been decided about them."""
    founders = select_by_ids(connection, "SELECT id, founder FROM objects WHERE id IN {} ORDER BY id", ids).fetchall()
    return _hash([hash_contents(connection, ids), founders, _read_rows(connection, ids).to_lists()])


def _hash(value: object) -> str:
    return blake2b(canonical_json(value).encode(), digest_size=12).hexdigest()
