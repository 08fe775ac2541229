"""Merges, splits and edits objects on request, overruling what matching and voting decided."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ecrf.database import objects
from ecrf.database.matching.decision import Decision, identify
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import select_by_ids, to_json
from ecrf.database.removal import Replaced, make_founder_terms, rebuild_and_index, reindex
from ecrf.database.search.candidates import CandidateIndex, make_search_keys
from ecrf.database.uniting import is_united
from ecrf.errors import EcrfError


def merge(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Collection[int]) -> int:
    """Merge objects into the oldest, and return its id. This also cancels any earlier split between them."""
    survivor, *others = sorted(live_ids)
    for other in others:
        objects.absorb(connection, survivor, other)
    if others:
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
        raise EcrfError(f"object {live_id} has only one mention, so there is nothing to split")
    if invalid := [number for number in numbers if type(number) is not int or not 1 <= number <= len(mention_ids)]:
        raise EcrfError(f"object {live_id} has no mention {invalid[0]!r}: give numbers from 1 to {len(mention_ids)}")
    chosen = {mention_ids[number - 1] for number in numbers}
    if len(chosen) in (0, len(mention_ids)):
        raise EcrfError(f"name some of the {len(mention_ids)} mentions of object {live_id}, but not all")
    founder = _read_founder(connection, live_id)
    leaving = set(mention_ids) - chosen if founder in chosen else chosen
    other_id = _move_out(connection, schema, index, live_id, leaving)
    objects.keep_apart(connection, other_id, [live_id])
    return live_id if founder in chosen else other_id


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
        index.counts.add(make_founder_terms(connection, schema, [min(leaving)]))
    connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", [(other_id, id_) for id_ in leaving])
    objects.keep_apart(connection, other_id, objects.read_kept_apart(connection, live_id))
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
    delete = "DELETE FROM edits WHERE key = ? AND mention IN (SELECT id FROM mentions WHERE object = ?)"
    connection.executemany(delete, [(to_json(key), live_id) for key in (*undone, *filter(is_united, values))])
    founder = _read_founder(connection, live_id)
    connection.executemany("DELETE FROM edits WHERE mention = ? AND key = ?", [(founder, to_json(k)) for k in values])
    rows = [(founder, to_json(key), to_json(value)) for key, value in values.items()]
    connection.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?)", rows)
    reindex(connection, schema, index, [live_id])


def match_again(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, changed: Replaced) -> None:
    """Merge the object of a mention whose record has changed with any others that it now matches.

    A parsed mention first leaves its object if only its old record, which was wrongly parsed, matched the rest.
    """
    mention = changed.new
    profile = schema.profile(mention.record, parsed=mention.parsed)
    live_id = objects.find_object(connection, changed.id)
    if mention.parsed:
        stored = objects.read_mentions(connection, [live_id])
        moving = {each.id for each in stored if each.mention.text == mention.text}
        samples = objects.choose_samples([each.mention for each in stored if each.id not in moving])
        rest = {live_id: [schema.profile(record, parsed=parsed) for record, parsed in samples]}
        if (
            samples
            and identify(schema, schema.profile(changed.old.record, parsed=True), rest).matches
            and identify(schema, profile, rest) == Decision()
        ):
            leaving = {each.id for each in stored} - moving if _read_founder(connection, live_id) in moving else moving
            _move_out(connection, schema, index, live_id, leaving)
            live_id = objects.find_object(connection, changed.id)
    [candidates] = index.find_candidates([make_search_keys(schema, mention.record, mention.parsed)])
    if candidates := candidates - objects.read_kept_apart(connection, live_id) - {live_id}:
        clusters = objects.read_clusters(connection, {live_id, *candidates})
        matches = identify(schema, profile, {id_: each.profiles(schema) for id_, each in clusters.items()}).matches
        if live_id in matches:
            merge(connection, schema, index, set(objects.drop_kept_apart(connection, [live_id, *matches])))


def _read_founder(connection: sqlite3.Connection, live_id: int) -> int:
    return int(connection.execute("SELECT founder FROM objects WHERE id = ?", (live_id,)).fetchone()[0])
