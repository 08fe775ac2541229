"""Merges, splits and edits objects on request, overruling what matching and voting decided."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ecrf.database import near_pairs, objects, regrouping
from ecrf.database.counting import make_edit_terms
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import select_by_ids, to_json
from ecrf.database.removal import rebuild_and_index, reindex
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.uniting import is_united
from ecrf.errors import InputError


def merge(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Collection[int]) -> int:
    """Merge objects into the oldest for good, and return its id. This also cancels any earlier split between them."""
    _note_parts(connection, live_ids)
    survivor = _absorb(connection, schema, index, live_ids)
    insert = "INSERT OR REPLACE INTO merges SELECT id, object, 'user' FROM mentions WHERE object = ?"
    connection.execute(insert, (survivor,))
    regrouping.update_pairs(connection, schema, index, frozen=[survivor])
    return survivor


def _note_parts(connection: sqlite3.Connection, live_ids: Iterable[int]) -> None:
    """Note which mentions were together before a merge, so that a user's duplicates can be told from matching's."""
    query = """SELECT id, part FROM mentions LEFT JOIN merges ON merges.mention = id AND made_by = 'user'
        LEFT JOIN merged_parts ON merged_parts.mention = merges.mention WHERE object = ?"""
    for id_ in live_ids:
        parts = dict(connection.execute(query, (id_,)))
        part = min(filter(None, parts.values()), default=id_)
        rows = [(mention, part) for mention, known in parts.items() if not known]
        connection.executemany("INSERT OR REPLACE INTO merged_parts VALUES (?, ?)", rows)


def tie(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, anchor: int, mention_id: int) -> None:
    """Keep a mention for good with the `anchor`, the mention of a document that names it as its own object.

    Their objects are merged, but the other mentions of those stay free.
    """
    live_ids = {objects.find_object(connection, id_) for id_ in (anchor, mention_id)}
    _absorb(connection, schema, index, live_ids)
    # The label is the anchor's own, so that two documents which only matching has joined can come apart again.
    connection.execute("INSERT OR IGNORE INTO merges VALUES (?, ?, 'document')", (anchor, -anchor))
    copy = "INSERT OR REPLACE INTO merges SELECT ?, label, 'document' FROM merges WHERE mention = ?"
    connection.execute(copy, (mention_id, anchor))


def _absorb(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Collection[int]) -> int:
    survivor, *others = sorted(live_ids)
    if survivors := dict.fromkeys(others, survivor):
        near_pairs.move_pairs(connection, survivors)
        objects.absorb(connection, survivors)
        objects.pass_on_apart(connection, dict.fromkeys(others, (survivor,)))
        rebuild_and_index(connection, schema, index, [survivor])
    return survivor


def split(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_id: int, numbers: Collection[int]
) -> int:
    """Separate some mentions from the rest of an object for good, and return the id of the object that they form.

    `numbers` counts the object's mentions from 1. The object's id stays with its founder, on whichever side that is.
    """
    query = "SELECT id FROM mentions WHERE object = ? ORDER BY id"
    mention_ids = [id_ for (id_,) in connection.execute(query, (live_id,))]
    if len(mention_ids) == 1:
        raise InputError(f"object {live_id} has only one mention, so there is nothing to split")
    if invalid := [number for number in numbers if type(number) is not int or not 1 <= number <= len(mention_ids)]:
        raise InputError(f"object {live_id} has no mention {invalid[0]!r}: give numbers from 1 to {len(mention_ids)}")
    chosen = {mention_ids[number - 1] for number in numbers}
    if len(chosen) in (0, len(mention_ids)):
        raise InputError(f"name some of the {len(mention_ids)} mentions of object {live_id}, but not all")
    founder = _read_founder(connection, live_id)
    leaving = set(mention_ids) - chosen if founder in chosen else chosen
    other_id = _move_out(connection, schema, index, live_id, leaving)
    objects.keep_apart(connection, live_id, [other_id])
    # Either side may be the one that the object's doubts and versions were about, and the two may be versions.
    pairs = near_pairs.rename_pairs(near_pairs.read_pairs(connection, [live_id]), {live_id: other_id})
    if schema.are_versions:
        pairs.append(near_pairs.NearPair(live_id, other_id, None))
    near_pairs.write_pairs(connection, pairs)
    regrouping.update_pairs(connection, schema, index, frozen=[live_id, other_id])
    return live_id if founder in chosen else other_id


def split_pair(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    first: int,
    second: int,
    groups: Mapping[int, Collection[int]],
) -> None:
    """Part two mentions of one object. Each of the others follows the one that it matches better.

    `groups` maps a mention to all those that must stay with it, itself included.
    """
    live_id = objects.find_object(connection, first)
    mentions = {stored.id: stored.mention for stored in objects.read_mentions(connection, [live_id])}
    profiles = {id_: schema.profile(mention.record, parsed=mention.parsed) for id_, mention in mentions.items()}
    leaves: dict[int, bool] = {}
    for id_ in (first, second, *mentions):
        if id_ not in leaves:
            staying, leaving = (schema.log_odds(profiles[id_], profiles[end]) for end in (first, second))
            follows = id_ == second or (id_ != first and leaving > staying)
            leaves |= dict.fromkeys(groups.get(id_, [id_]), follows)
    split(connection, schema, index, live_id, [number for number, id_ in enumerate(mentions, 1) if leaves[id_]])


def keep_apart(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, first: int, second: int) -> None:
    """Keep the objects of two ids apart for good. One that was held back by fitting both the other and a third joins.

    If matching has merged the two, that is undone. So refusing each rival of a record in turn leaves it alone.
    """
    founders = _read_founder(connection, first), _read_founder(connection, second)
    live, other = (objects.find_object(connection, founder) for founder in founders)
    if live != other:
        objects.keep_apart(connection, live, [other])
    else:
        by_label: dict[int, set[int]] = {}
        groups = {}
        for id_, (label, _) in objects.read_merges(connection, [live]).items():
            groups[id_] = by_label.setdefault(label, set())
            groups[id_].add(id_)
        if founders[1] in groups.get(founders[0], founders[:1]):
            raise InputError(f"{first} and {second} are one object; split it by naming some of its mentions")
        split_pair(connection, schema, index, *founders, groups)
    regrouping.update_pairs(
        connection, schema, index, active=[objects.find_object(connection, id_) for id_ in founders]
    )


def _move_out(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_id: int, leaving: Collection[int]
) -> int:
    """Make another object of some mentions, which do not include the founder, and return its id."""
    # If a leaving mention founded an object that was merged away, that object's id is revived.
    query = "SELECT min(id) FROM objects WHERE size = 0 AND founder IN {}"
    (other_id,) = select_by_ids(connection, query, leaving).fetchone()
    if other_id is None:
        insert = "INSERT INTO objects VALUES (NULL, ?, ?, 1, 1, NULL, NULL)"
        other_id = connection.execute(insert, (schema.name, min(leaving))).lastrowid
    connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", [(other_id, id_) for id_ in leaving])
    objects.pass_on_apart(connection, {live_id: (live_id, other_id)})
    reindex(connection, schema, index, [live_id, other_id])
    return int(other_id)


def edit(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    live_id: int,
    values: Mapping[str, Any],
    undone: Iterable[str],
) -> None:
    """Set keys of an object's record, or clear those whose value is None, whatever its mentions say now or later.

    The `undone` keys are left to the vote again.
    """
    mention_ids = [id_ for (id_,) in connection.execute("SELECT id FROM mentions WHERE object = ?", (live_id,))]
    index.counts.subtract(make_edit_terms(connection, schema, mention_ids))
    delete = "DELETE FROM edits WHERE key = ? AND mention IN (SELECT id FROM mentions WHERE object = ?)"
    connection.executemany(delete, [(to_json(key), live_id) for key in (*undone, *filter(is_united, values))])
    founder = _read_founder(connection, live_id)
    connection.executemany("DELETE FROM edits WHERE mention = ? AND key = ?", [(founder, to_json(k)) for k in values])
    rows = [(founder, to_json(key), to_json(value)) for key, value in values.items()]
    connection.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?)", rows)
    index.counts.add(make_edit_terms(connection, schema, mention_ids))
    reindex(connection, schema, index, [live_id])


def _read_founder(connection: sqlite3.Connection, id_: int) -> int:
    return int(connection.execute("SELECT founder FROM objects WHERE id = ?", (id_,)).fetchone()[0])
