"""Finds the citations that keep objects apart: a paper is never the work that it cites, however alike the two are."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from ecrf.database import objects
from ecrf.database.mentions import select_by_ids
from ecrf.database.relations import CITES

_CITATIONS = f"""SELECT near.id, near.object, far.id, far.object FROM mentions AS near
    CROSS JOIN links ON mention = near.id AND type = '{CITES.name}' CROSS JOIN mentions AS far ON far.id = other
    WHERE near.object IN {{}}"""


class CitingPair(NamedTuple):
    """The mention of a paper and one of its references, each with its live object."""

    paper: int
    paper_object: int
    reference: int
    reference_object: int


def list_citing_pairs(connection: sqlite3.Connection, live_ids: Collection[int]) -> list[CitingPair]:
    """List the citations that have both ends in these objects, except within one that a user has merged in spite of it.

    That merge also holds for further copies of the paper and the reference.
    """
    if not (live_ids and connection.execute("SELECT 1 FROM relations WHERE type = ?", (CITES.name,)).fetchone()):
        return []
    pairs = [CitingPair(*row) for row in select_by_ids(connection, _CITATIONS, live_ids) if row[3] in live_ids]
    inner = [pair for pair in pairs if pair.paper_object == pair.reference_object]
    labels = {id_: merge.label for id_, merge in objects.read_merges(connection, {pair[1] for pair in inner}).items()}
    merged = {id_ for paper, id_, reference, _ in inner if paper in labels and labels[paper] == labels.get(reference)}
    return [pair for pair in pairs if not (pair.paper_object == pair.reference_object and pair.paper_object in merged)]


def has_citation(connection: sqlite3.Connection, mention_ids: Collection[int]) -> bool:
    """Return whether one of these mentions cites another of them."""
    query = f"SELECT other FROM links WHERE mention IN {{}} AND type = '{CITES.name}'"
    return any(other in mention_ids for (other,) in select_by_ids(connection, query, mention_ids))
