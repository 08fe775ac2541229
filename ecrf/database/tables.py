"""The layout of a database file. docs/database.md describes it."""

import sqlite3

from ecrf.database.search import segments

APPLICATION_ID = int.from_bytes(b"ecrf")
VERSION = 1

_TABLES = (
    # Text columns hold JSON, `schema`, `type` and `inverse` aside. `origin` is [id, text, confidence].
    """CREATE TABLE mentions (
        id INTEGER PRIMARY KEY, object INTEGER NOT NULL, parsed INTEGER NOT NULL, source TEXT NOT NULL,
        origin TEXT NOT NULL, record TEXT NOT NULL)""",
    "CREATE INDEX mentions_by_object ON mentions (object)",
    "CREATE TABLE digests (digest BLOB PRIMARY KEY, mention INTEGER NOT NULL) WITHOUT ROWID",
    # An id follows its founder, the first mention that it was given to: it resolves to whichever object now holds that
    # mention. A merged-away row has size 0. `record` was voted by `voted` mentions, and `samples` lists the
    # [record, parsed] that newcomers are compared with. Both are null while the founder is alone.
    """CREATE TABLE objects (
        id INTEGER PRIMARY KEY, schema TEXT NOT NULL, founder INTEGER NOT NULL, size INTEGER NOT NULL,
        voted INTEGER NOT NULL, record TEXT, samples TEXT)""",
    "CREATE INDEX merged_away ON objects (founder) WHERE size = 0",
    # `object` here and in `doubts` may since have been merged away.
    "CREATE TABLE keys (hash INTEGER, object INTEGER, PRIMARY KEY (hash, object)) WITHOUT ROWID",
    """CREATE TABLE doubts (
        object INTEGER, other INTEGER, probability REAL NOT NULL, PRIMARY KEY (object, other)) WITHOUT ROWID""",
    # Live objects that must not be joined. Each pair is listed both ways round.
    "CREATE TABLE apart (object INTEGER, other INTEGER, PRIMARY KEY (object, other)) WITHOUT ROWID",
    # A relation such as "cites", between objects of any schemas. Its ends are the mentions that gave it, so it follows
    # them through merges and splits. `place` orders the links of one type: an author's rank, a reference's number.
    """CREATE TABLE links (
        mention INTEGER, type TEXT, other INTEGER, place INTEGER, PRIMARY KEY (mention, type, other)) WITHOUT ROWID""",
    "CREATE INDEX links_by_other ON links (other)",
    # Each type's name as seen from the other end.
    "CREATE TABLE relations (type TEXT PRIMARY KEY, inverse TEXT NOT NULL) WITHOUT ROWID",
)


def create_tables(connection: sqlite3.Connection) -> None:
    for statement in _TABLES:
        connection.execute(statement)
    segments.create_tables(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {VERSION}")
