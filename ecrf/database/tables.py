"""The tables of a database file.

search/segments.py defines `segments` and `pages`. The table `kinds`, which describes users' own kinds, is created by
the layer above when the first of them is saved.
"""

import sqlite3

from ecrf.database.search import segments

APPLICATION_ID = int.from_bytes(b"ecrf")
VERSION = 1

_TABLES = (
    # All text columns hold JSON, except `schema`, `type` and `inverse`. `origin` is [id, text, confidence].
    """CREATE TABLE mentions (
        id INTEGER PRIMARY KEY, object INTEGER NOT NULL, parsed INTEGER NOT NULL, source TEXT NOT NULL,
        origin TEXT NOT NULL, record TEXT NOT NULL)""",
    "CREATE INDEX mentions_by_object ON mentions (object)",
    # A 128-bit hash of each mention's identity (see mentions.py), by which a repeat is skipped.
    "CREATE TABLE digests (digest BLOB PRIMARY KEY, mention INTEGER NOT NULL) WITHOUT ROWID",
    # `founder` is the object's first mention. An id resolves to whichever object now holds its founder, and an object
    # that was merged away has size 0. `record` caches the vote of `voted` mentions, and `samples` lists the
    # [record, parsed] that new mentions are compared with. Both are null while the object has one mention.
    """CREATE TABLE objects (
        id INTEGER PRIMARY KEY, schema TEXT NOT NULL, founder INTEGER NOT NULL, size INTEGER NOT NULL,
        voted INTEGER NOT NULL, record TEXT, samples TEXT)""",
    "CREATE INDEX merged_away ON objects (founder) WHERE size = 0",
    # Hashes of exact keys, such as a DOI. `object` may since have been merged away.
    "CREATE TABLE keys (hash INTEGER, object INTEGER, PRIMARY KEY (hash, object)) WITHOUT ROWID",
    # Near misses, for review. Either object may since have been merged away.
    """CREATE TABLE doubts (
        object INTEGER, other INTEGER, probability REAL NOT NULL, PRIMARY KEY (object, other)) WITHOUT ROWID""",
    # Live objects that must not be joined. Each pair is listed both ways round.
    "CREATE TABLE apart (object INTEGER, other INTEGER, PRIMARY KEY (object, other)) WITHOUT ROWID",
    # A link such as "cites", between objects of any schemas. Its ends are mentions, so it follows merges and splits.
    # `place` orders the links of one type, and is for example an author's rank or a reference's number.
    """CREATE TABLE links (
        mention INTEGER, type TEXT, other INTEGER, place INTEGER, PRIMARY KEY (mention, type, other)) WITHOUT ROWID""",
    "CREATE INDEX links_by_other ON links (other)",
    # Each type's name as seen from the other end.
    "CREATE TABLE relations (type TEXT PRIMARY KEY, inverse TEXT NOT NULL) WITHOUT ROWID",
)


def create_tables(connection: sqlite3.Connection) -> None:
    """Create the tables in an empty database, and mark it as ecrf's."""
    for statement in _TABLES:
        connection.execute(statement)
    segments.create_tables(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {VERSION}")
