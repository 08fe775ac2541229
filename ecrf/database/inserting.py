"""Inserts many rows quickly.

The tables `digests` and `keys` are ordered by hash. Once they are large, each new row falls on a page of its own, and a
batch rewrites thousands of pages. So a large file also has the small tables `recent_digests` and `recent_keys`, which
take the rows of imports and pass them on when they are full. Whoever reads or deletes such rows uses `list_parts`.
"""

import sqlite3
from collections.abc import Sequence
from itertools import chain
from typing import Any, Literal

HashedTable = Literal["digests", "keys"]

_ROWS_TOGETHER = 64  # in one statement; an old SQLite takes at most 999 values
_MIN_MENTIONS, _MIN_BATCH_ROWS = 200_000, 500  # of a file and a batch that gain from a table of recent rows
_MAX_RECENT_ROWS = 160_000
_COLUMNS = {
    "digests": "digest BLOB PRIMARY KEY, mention INTEGER NOT NULL",
    "keys": "hash INTEGER, object INTEGER, PRIMARY KEY (hash, object)",
}


def insert_rows(connection: sqlite3.Connection, statement: str, rows: Sequence[Sequence[Any]]) -> int:
    """Run a statement in which `{}` stands for the rows after VALUES, and return the number of rows that it changed.

    Most rows go in groups, since starting a statement costs as much as inserting a short row.
    """
    if not rows:
        return 0
    marks, grouped = f"({', '.join('?' * len(rows[0]))})", len(rows) - len(rows) % _ROWS_TOGETHER
    groups = (list(chain.from_iterable(rows[at : at + _ROWS_TOGETHER])) for at in range(0, grouped, _ROWS_TOGETHER))
    changed = grouped and connection.executemany(statement.format(", ".join([marks] * _ROWS_TOGETHER)), groups).rowcount
    return changed + connection.executemany(statement.format(marks), rows[grouped:]).rowcount


def insert_hashed(
    connection: sqlite3.Connection, table: HashedTable, rows: Sequence[Sequence[Any]], *, may_wait: bool = True
) -> None:
    """Insert sorted rows, except those that are there. Unless they `may_wait`, they go straight to the main table."""
    is_large = "SELECT max(id) >= ? FROM mentions"
    if not (may_wait and len(rows) >= _MIN_BATCH_ROWS and connection.execute(is_large, (_MIN_MENTIONS,)).fetchone()[0]):
        insert_rows(connection, f"INSERT OR IGNORE INTO {table} VALUES {{}}", rows)
        return
    connection.execute(f"CREATE TABLE IF NOT EXISTS recent_{table} ({_COLUMNS[table]}) WITHOUT ROWID")
    insert_rows(connection, f"INSERT OR IGNORE INTO recent_{table} VALUES {{}}", rows)
    if connection.execute(f"SELECT count(*) FROM recent_{table}").fetchone()[0] > _MAX_RECENT_ROWS:
        connection.execute(f"INSERT OR IGNORE INTO {table} SELECT * FROM recent_{table}")
        connection.execute(f"DELETE FROM recent_{table}")


def list_parts(connection: sqlite3.Connection, table: HashedTable) -> list[str]:
    """List the names of a table and, if the file has one, of its table of recent rows."""
    has_recent = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (f"recent_{table}",)).fetchone()
    return [table, f"recent_{table}"] if has_recent else [table]
