"""Removes and replaces mentions, and makes the objects, links, index and term counts follow."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Sequence

from ecrf.database import near_pairs, objects
from ecrf.database.counting import make_edit_terms, make_mention_terms
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import delete_digests, select_by_ids
from ecrf.database.objects import StoredMention
from ecrf.database.originals import delete_originals
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.keys import make_search_keys


def remove_mentions(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, mention_ids: Collection[int]
) -> int:
    """Remove mentions of one schema, and return the number of objects that are left with none and so go too."""
    removed = set(mention_ids)
    live_ids = {id_ for (id_,) in select_by_ids(connection, "SELECT object FROM mentions WHERE id IN {}", removed)}
    founders = objects.read_founders(connection, live_ids)
    live_of = objects.resolve(connection, founders)
    pairs = near_pairs.read_pairs(connection, live_ids)
    near_pairs.delete_pairs(connection, pairs)
    index.remove(founders)
    stored = objects.select_mentions(connection, "id IN {}", removed, with_originals=False)
    index.counts.subtract(make_mention_terms(schema, [each.mention for each in stored]))
    for statement in (
        "DELETE FROM mentions WHERE id IN {}",
        "DELETE FROM merges WHERE mention IN {}",
        "DELETE FROM tuples WHERE mention IN {}",
        "DELETE FROM links WHERE other IN {}",
        "UPDATE OR REPLACE links SET mention = 0 WHERE mention IN {}",
    ):
        select_by_ids(connection, statement, removed)
    delete_digests(connection, removed)
    delete_originals(connection, removed)

    # An id whose founder is gone stays with its live object: it takes that one's founder, or else its oldest mention.
    query = "SELECT object, min(id) FROM mentions WHERE object IN {} GROUP BY object"
    oldest = dict(select_by_ids(connection, query, live_ids))
    heirs = {id_: first if founders[id_] in removed else founders[id_] for id_, first in oldest.items()}
    orphans = {id_: heirs.get(live_of[id_], 0) for id_, founder in founders.items() if founder in removed}
    connection.executemany("UPDATE objects SET founder = ? WHERE id = ?", [(new, id_) for id_, new in orphans.items()])
    moves = [(heir, founders[id_]) for id_, heir in orphans.items() if heir]
    connection.executemany("UPDATE edits SET mention = ? WHERE mention = ?", moves)
    index.counts.subtract(make_edit_terms(connection, schema, removed))
    select_by_ids(connection, "DELETE FROM edits WHERE mention IN {}", removed)

    emptied = [id_ for id_, heir in orphans.items() if not heir]
    select_by_ids(connection, "UPDATE objects SET size = 0, record = NULL, samples = NULL WHERE id IN {}", emptied)
    gone = live_ids - heirs.keys()
    objects.pass_on_apart(connection, dict.fromkeys(gone, ()))
    near_pairs.write_pairs(connection, [pair for pair in pairs if gone.isdisjoint(pair[:2])])
    rebuild_and_index(connection, schema, index, heirs)
    return len(gone)


def replace_mentions(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, new: Sequence[StoredMention]
) -> set[int]:
    """Write mentions over those with the same ids, and return the objects in which a record has changed.

    Each keeps its object, links and digest.
    """
    old = {stored.id: stored.mention for stored in objects.read_mentions_by_id(connection, [each.id for each in new])}
    changed = [stored for stored in new if stored.mention.record != old[stored.id].record]
    live_ids = {stored.object for stored in changed}
    index.counts.subtract(make_mention_terms(schema, old.values()))
    objects.write_mentions(connection, new)
    index.counts.add(make_mention_terms(schema, [stored.mention for stored in new]))
    reindex(connection, schema, index, live_ids | {stored.object for stored in new if stored.mention.corrected})
    return live_ids


def reindex(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Collection[int]) -> None:
    """Vote on objects again, and replace their entries in the index, so that their former values find nothing."""
    if live_ids:
        index.remove(objects.read_founders(connection, live_ids))
        rebuild_and_index(connection, schema, index, live_ids)


def rebuild_and_index(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, live_ids: Iterable[int]
) -> None:
    """Vote on objects again, and add their samples to the index."""
    index.add(
        (id_, make_search_keys(schema, *sample))
        for id_ in sorted(live_ids)
        for sample in objects.rebuild(connection, schema, id_)
    )
