"""Stores the pairs of objects that are close but not one: the doubts for review, and the versions of one work.

Both are kept between live objects. A version link joins their founders, so that it is read like any other link.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.database.mentions import select_by_ids
from ecrf.database.relations import VERSION

_FOUNDER = "(SELECT founder FROM objects WHERE id = ?)"
_VERSIONS = f"""SELECT objects.id, mentions.object, NULL FROM objects
    CROSS JOIN links ON links.{{}} = founder AND type = '{VERSION.name}' CROSS JOIN mentions ON mentions.id = links.{{}}
    WHERE objects.id IN {{{{}}}}"""
_QUERIES = (
    "SELECT object, other, probability FROM doubts WHERE object IN {}",
    "SELECT object, other, probability FROM doubts WHERE other IN {}",
    _VERSIONS.format("mention", "other"),
    _VERSIONS.format("other", "mention"),
)


class NearPair(NamedTuple):
    """Two live objects, in either order."""

    first: int
    second: int
    probability: float | None  # of a doubt; None for versions

    @property
    def is_held(self) -> bool:
        """Whether the two match, and have not been merged only because one of them also fits a rival."""
        return self.probability is not None and self.probability >= MATCH_PROBABILITY


def read_pairs(connection: sqlite3.Connection, live_ids: Collection[int]) -> list[NearPair]:
    """List once each pair that one of the objects is in."""
    return list(_normalise(row for query in _QUERIES for row in select_by_ids(connection, query, live_ids)))


def write_pairs(connection: sqlite3.Connection, pairs: Iterable[NearPair]) -> None:
    """Store pairs. Of two probabilities for one pair, the greater is kept."""
    doubts, versions = _divide(pairs)
    upsert = """INSERT INTO doubts VALUES (?, ?, ?)
        ON CONFLICT (object, other) DO UPDATE SET probability = max(probability, excluded.probability)"""
    connection.executemany(upsert, doubts)
    if versions:
        connection.execute("INSERT OR IGNORE INTO relations VALUES (?, ?)", VERSION)
        connection.executemany(f"INSERT OR IGNORE INTO links VALUES ({_FOUNDER}, ?, {_FOUNDER}, NULL)", versions)


def delete_pairs(connection: sqlite3.Connection, pairs: Iterable[NearPair]) -> None:
    """Delete pairs. Call this before their objects' founders change."""
    doubts, versions = _divide(pairs)
    connection.executemany("DELETE FROM doubts WHERE object = ? AND other = ?", [pair[:2] for pair in doubts])
    connection.executemany(f"DELETE FROM links WHERE (mention, type, other) = ({_FOUNDER}, ?, {_FOUNDER})", versions)


def move_pairs(connection: sqlite3.Connection, survivors: Mapping[int, int]) -> None:
    """Hand the pairs of objects that are about to be merged away to their survivors."""
    pairs = read_pairs(connection, survivors)
    delete_pairs(connection, pairs)
    write_pairs(connection, rename_pairs(pairs, survivors))


def rename_pairs(pairs: Iterable[NearPair], new_ids: Mapping[int, int]) -> list[NearPair]:
    """Return the pairs with some of their objects replaced by others."""
    return [NearPair(new_ids.get(a, a), new_ids.get(b, b), probability) for a, b, probability in pairs]


def _normalise(pairs: Iterable[tuple[int, int, float | None]]) -> dict[NearPair, None]:
    """Put the older object of each pair first, and drop repeats and the pairs of an object with itself."""
    return dict.fromkeys(NearPair(min(a, b), max(a, b), probability) for a, b, probability in pairs if a != b)


def _divide(pairs: Iterable[NearPair]) -> tuple[list[NearPair], list[tuple[int, str, int]]]:
    distinct = _normalise(pairs)
    versions = [(first, VERSION.name, second) for first, second, probability in distinct if probability is None]
    return [pair for pair in distinct if pair.probability is not None], versions
