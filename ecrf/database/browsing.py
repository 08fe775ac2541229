"""Lists and counts the objects that have some words and facets, newest first.

The index of words.py answers at once. A file that has none is scanned for the same terms, with the same results.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ecrf.database import words
from ecrf.database.mentions import from_json, to_json
from ecrf.database.tables import read_version
from ecrf.database.words import Facet

NEWEST = 1 << 62  # above any id
_COMMON_YEARS = range(1900, 2100)
_MAX_LIKE_WORDS, _MAX_LIKE_LETTERS = 8, 40


@dataclass(frozen=True, slots=True)
class Condition:
    """What an object of a kind must have: one term of each clause. A term that ends in "*" is a prefix."""

    kind: str
    clauses: tuple[tuple[str, ...], ...] = ()
    without: str = ""  # a term that it must lack

    def add(self, *terms: str) -> Condition:
        """Return this condition with one more clause."""
        return Condition(self.kind, (*self.clauses, terms), self.without)

    def to_match(self) -> str:
        """Write it as a full-text query. Terms are folded, so none holds a quotation mark."""
        clauses = (*self.clauses, (words.make_term(self.kind, "kind"),))
        needed = " AND ".join(f"({' OR '.join(map(_quote, clause))})" for clause in clauses)
        return f"({needed}) NOT {_quote(self.without)}" if self.without else needed

    def holds(self, terms: str) -> bool:
        """Return whether an object with these terms meets it."""
        has_all = all(any(_has_term(terms, term) for term in clause) for clause in self.clauses)
        return has_all and not (self.without and _has_term(terms, self.without))


def _quote(term: str) -> str:
    return f'"{term[:-1]}"*' if term.endswith("*") else f'"{term}"'


def _has_term(terms: str, term: str) -> bool:
    return (f" {term[:-1]}" if term.endswith("*") else f" {term} ") in terms


def make_year_terms(kind: str, first: int, last: int) -> list[str]:
    """Return few terms that cover a range of years. A prefix is slow if it finds much, so it stands for rare years."""
    terms = []
    while first <= last:
        most = 1 if first in _COMMON_YEARS else 2
        digits = next(n for n in range(most, -1, -1) if first % 10**n == 0 and first + 10**n - 1 <= last)
        start = f"{first:04}"[: 4 - digits]
        terms.append(words.make_term(kind, "decade" if digits else "year", start) + "*" * (digits == 2))
        first += 10**digits
    return terms


def has_index(connection: sqlite3.Connection) -> bool:
    """Return whether the index of words covers every object."""
    return bool((reach := words.read_reach(connection)) and reach.is_whole)


def find_ids(
    connection: sqlite3.Connection, condition: Condition, *, below: int = NEWEST, limit: int = NEWEST
) -> list[int]:
    """List up to `limit` of the objects that meet a condition and have an id under `below`, the highest id first."""
    if has_index(connection):
        query = "SELECT rowid FROM words WHERE words MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
        return [id_ for (id_,) in connection.execute(query, (condition.to_match(), below, limit))]
    rows = _scan(connection, condition, below)
    return list(islice((id_ for id_, terms in rows if condition.holds(terms)), limit))


def filter_ids(connection: sqlite3.Connection, condition: Condition, ids: Sequence[int]) -> list[int]:
    """Return those of a few objects that meet a condition, in their order."""
    query = f"{words.SELECT_INDEXED} AND schema = ? AND objects.id IN (SELECT value FROM json_each(?))"
    rows = connection.execute(query, (condition.kind, to_json(list(ids))))
    passing = {id_ for id_, *row in rows if condition.holds(words.list_terms(*row))}
    return [id_ for id_ in ids if id_ in passing]


def count_matches(connection: sqlite3.Connection, condition: Condition) -> int:
    """Return the number of objects that meet a condition."""
    if has_index(connection):
        query, argument = "SELECT count(*) FROM words WHERE words MATCH ?", condition.to_match()
    elif not condition.clauses:
        query, argument = "SELECT count(*) FROM objects WHERE size > 0 AND schema = ?", condition.kind
    else:
        return len(find_ids(connection, condition))
    return int(connection.execute(query, (argument,)).fetchone()[0])


def count_mentions(connection: sqlite3.Connection, ids: Sequence[int]) -> int:
    """Return the number of mentions that some objects hold. One that is merged away, removed or unknown has none."""
    query = "SELECT count(*) FROM mentions WHERE object IN (SELECT value FROM json_each(?))"
    return int(connection.execute(query, (to_json(list(ids)),)).fetchone()[0])


def count_facets(connection: sqlite3.Connection, kind: str, facets: Collection[Facet]) -> dict[Facet, dict[str, int]]:
    """Count a kind's objects for each value of some facets."""
    starts = {facet: words.make_term(kind, facet) for facet in facets}
    if has_index(connection):
        query = "SELECT term, doc FROM word_counts WHERE term >= ?1 AND term < ?1 || 'z'"
        counts = {term: count for start in starts.values() for term, count in connection.execute(query, (start,))}
    else:
        mark, rows = tuple(starts.values()), _scan(connection, Condition(kind), NEWEST)
        counts = Counter(term for _, terms in rows for term in set(terms.split()) if term.startswith(mark))
    return {
        facet: {words.read_value(term, kind, facet): counts[term] for term in sorted(counts) if term.startswith(start)}
        for facet, start in starts.items()
    }


def list_sources(connection: sqlite3.Connection) -> list[str | None]:
    """List the names of all sources, in the order in which they came. It steps from each to the next in an index."""
    query = """WITH RECURSIVE names(name) AS (
            SELECT min(source) FROM mentions UNION ALL
            SELECT (SELECT min(source) FROM mentions WHERE source > name) FROM names WHERE name IS NOT NULL)
        SELECT name FROM names WHERE name IS NOT NULL ORDER BY (SELECT min(id) FROM mentions WHERE source = name)"""
    if read_version(connection) == 1:  # which lacks that index
        query = "SELECT source FROM mentions GROUP BY source ORDER BY min(id)"
    return [from_json(name) for (name,) in connection.execute(query)]


def _scan(connection: sqlite3.Connection, condition: Condition, below: int) -> Iterator[tuple[int, str]]:
    """Yield (object, terms) for a superset of those that meet a condition, the highest id first.

    LIKE rules most records out. It sees neither through the JSON escape of an accented letter, nor further mentions.
    """
    needed = [clause[0].rstrip("*") for clause in condition.clauses if len(clause) == 1 and clause[0].isascii()]
    patterns = [f"%{word[:_MAX_LIKE_LETTERS]}%" for word in sorted(needed, key=len)[-_MAX_LIKE_WORDS:]]
    likes = " AND ".join(["stored || first.origin LIKE ?"] * len(patterns)) or "1"
    query = f"""{words.SELECT_INDEXED} AND schema = ? AND objects.id < ?
        AND ({likes} OR size > 1 OR instr(stored || first.origin, '\\u')) ORDER BY objects.id DESC"""
    for id_, *row in connection.execute(query, (condition.kind, below, *patterns)):
        yield id_, words.list_terms(*row)
