"""Counts a library's imported entries, and the duplicates among them. No record is read, so a large one is quick."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection

from ecrf.database.mentions import from_json, select_by_ids, to_json
from ecrf.database.relations import VERSION
from ecrf.database.tables import create_repeats, has_table


def note_repeats(connection: sqlite3.Connection, source: str, number: int) -> None:
    """Note how many of a file's entries only repeated an earlier one of it. Those are not stored."""
    if number or has_table(connection, "repeats"):
        create_repeats(connection)
        connection.execute("INSERT OR REPLACE INTO repeats VALUES (?, ?)", (to_json(source), number))


def read_repeats(connection: sqlite3.Connection) -> dict[str | None, int]:
    """Map sources to the numbers that `note_repeats` was last given."""
    rows = connection.execute("SELECT source, number FROM repeats") if has_table(connection, "repeats") else ()
    return {from_json(source): number for source, number in rows}


def count_entries(connection: sqlite3.Connection) -> dict[str | None, int]:
    """Map each source that has imported entries to their number, in order of arrival."""
    # Each query reads an index, and the second only the rows of parsed mentions besides.
    every = connection.execute("SELECT source, count(*) FROM mentions GROUP BY source ORDER BY min(id)")
    counts = Counter(dict(every)) - Counter(dict(connection.execute(_count_parsed_by_source(connection))))
    return {from_json(source): number for source, number in counts.items()}


def _count_parsed_by_source(connection: sqlite3.Connection) -> str:
    hint = "INDEXED BY parses_by_text" if has_table(connection, "parses_by_text") else ""
    return f"SELECT source, count(*) FROM mentions {hint} WHERE parsed GROUP BY +source"


def count_parses(connection: sqlite3.Connection, schema_name: str) -> int:
    """Return the number of a schema's mentions that were parsed."""
    query = "SELECT count(*) FROM mentions CROSS JOIN objects ON objects.id = object WHERE parsed AND schema = ?"
    return int(connection.execute(query, (schema_name,)).fetchone()[0])


def list_shared_sources(connection: sqlite3.Connection) -> list[list[str | None]]:
    """List, for each object that has several imported entries, the source of each."""
    query = """SELECT '[' || group_concat(source) || ']' FROM objects CROSS JOIN mentions ON object = objects.id
        WHERE size > 1 AND NOT parsed GROUP BY objects.id HAVING count(*) > 1"""
    return [from_json(sources) for (sources,) in connection.execute(query)]


def count_merged_by_user(connection: sqlite3.Connection) -> int:
    """Return how many more objects with imported entries there would be without the user's merges."""
    query = """SELECT total(parts - 1) FROM (
        SELECT count(DISTINCT part) AS parts FROM merged_parts CROSS JOIN merges USING (mention)
        CROSS JOIN mentions ON id = mention WHERE made_by = 'user' AND NOT parsed GROUP BY object, label)"""
    return int(connection.execute(query).fetchone()[0]) if has_table(connection, "merged_parts") else 0


def list_versions(connection: sqlite3.Connection) -> list[tuple[int, int]]:
    """List the pairs of objects that are versions of one work."""
    query = """SELECT DISTINCT min(a.object, b.object), max(a.object, b.object) FROM links
        CROSS JOIN mentions AS a ON a.id = mention CROSS JOIN mentions AS b ON b.id = other
        WHERE type = ? AND a.object != b.object"""
    return connection.execute(query, (VERSION.name,)).fetchall()


def count_imported_pairs(connection: sqlite3.Connection, pairs: Collection[tuple[int, int]]) -> int:
    """Return the number of pairs in which both objects have an imported entry."""
    query = "SELECT DISTINCT object FROM mentions WHERE object IN {} AND NOT parsed"
    imported = {id_ for (id_,) in select_by_ids(connection, query, {id_ for pair in pairs for id_ in pair})}
    return sum(map(imported.issuperset, pairs))
