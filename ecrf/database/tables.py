"""The tables of a database file, and the migration of older files.

search/segments.py defines `segments` and `pages`. The table `kinds`, which describes users' own kinds, is created by
the layer above when the first of them is saved. inserting.py adds `recent_digests` and `recent_keys` to a large file.
"""

import os
import sqlite3

from ecrf.database.mentions import from_json, to_json
from ecrf.database.search import segments

APPLICATION_ID = int.from_bytes(b"ecrf")
VERSION = 2

_FORMAT_1 = (
    # All text columns hold JSON, except `schema`, `type`, `inverse` and `made_by`. `origin` is [id, text, confidence],
    # followed by true if a user has corrected the labels.
    """CREATE TABLE mentions (
        id INTEGER PRIMARY KEY, object INTEGER NOT NULL, parsed INTEGER NOT NULL, source TEXT NOT NULL,
        origin TEXT NOT NULL, record TEXT NOT NULL)""",
    "CREATE INDEX mentions_by_object ON mentions (object)",
    # A 128-bit hash of each mention's identity (see mentions.py), by which a repeat is skipped.
    "CREATE TABLE digests (digest BLOB PRIMARY KEY, mention INTEGER NOT NULL) WITHOUT ROWID",
    # `founder` is the object's first mention. An id resolves to whichever object now holds its founder, and an object
    # that was merged away has size 0. One that was removed also has founder 0, and stays so that its id is not reused.
    # `record` caches the vote of `voted` mentions, and `samples` lists the [record, parsed] that new mentions are
    # compared with. Both are null while the object has one mention and no edits.
    """CREATE TABLE objects (
        id INTEGER PRIMARY KEY, schema TEXT NOT NULL, founder INTEGER NOT NULL, size INTEGER NOT NULL,
        voted INTEGER NOT NULL, record TEXT, samples TEXT)""",
    "CREATE INDEX merged_away ON objects (founder) WHERE size = 0",
    # Hashes of exact keys, such as a DOI. `object` may since have been merged away.
    "CREATE TABLE keys (hash INTEGER, object INTEGER, PRIMARY KEY (hash, object)) WITHOUT ROWID",
    # Near misses, for review, with the older object first. In format 1, either may be first or have been merged away.
    """CREATE TABLE doubts (
        object INTEGER, other INTEGER, probability REAL NOT NULL, PRIMARY KEY (object, other)) WITHOUT ROWID""",
    # Live objects that must not be joined. Each pair is listed both ways round.
    "CREATE TABLE apart (object INTEGER, other INTEGER, PRIMARY KEY (object, other)) WITHOUT ROWID",
    # A link such as "cites", between objects of any schemas. Its ends are mentions, so it follows merges and splits.
    # `place` orders the links of one type, and is for example an author's rank or a reference's number. `mention`
    # becomes 0 when it is removed, which tells a removed paper's references from those of a plain list.
    """CREATE TABLE links (
        mention INTEGER, type TEXT, other INTEGER, place INTEGER, PRIMARY KEY (mention, type, other)) WITHOUT ROWID""",
    "CREATE INDEX links_by_other ON links (other)",
    # Each type's name as seen from the other end.
    "CREATE TABLE relations (type TEXT PRIMARY KEY, inverse TEXT NOT NULL) WITHOUT ROWID",
)

# An expression for the start of a parsed block's text. A query must spell it like this to use the index.
TEXT_START = "substr(json_extract({}, '$[1]'), 1, 64)"
_ADDED_IN_FORMAT_2 = (
    "CREATE INDEX mentions_by_source ON mentions (source)",
    f"CREATE INDEX parses_by_text ON mentions ({TEXT_START.format('origin')}) WHERE parsed",
    # Each imported entry as its file gave it: [format, type, key, fields].
    "CREATE TABLE originals (mention INTEGER PRIMARY KEY, declarations INTEGER, entry TEXT NOT NULL)",
    # The lists of texts, such as BibTeX's preambles, that the entries of a file share.
    "CREATE TABLE declarations (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, texts TEXT NOT NULL)",
    # The values that users have set, in order, with null for a cleared key. `mention` is the founder of the object that
    # was edited, so an edit follows that object's id through merges and splits.
    "CREATE TABLE edits (id INTEGER PRIMARY KEY, mention INTEGER NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL)",
    "CREATE INDEX edits_by_mention ON edits (mention)",
    # Where each source's file was last seen (see sources.py). Format 1 did not record that, so the paths may be null.
    """CREATE TABLE sources (
        name TEXT PRIMARY KEY, file_name TEXT NOT NULL, path TEXT NOT NULL, relative TEXT NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX sources_by_file_name ON sources (file_name)",
    "CREATE INDEX sources_by_path ON sources (path)",
    "CREATE INDEX sources_by_relative ON sources (relative)",
    # The sources whose files are objects themselves (see documents.py). `digest` is that of the mention that describes
    # the file, and `fingerprint` a hash of the file's content.
    "CREATE TABLE documents (source TEXT PRIMARY KEY, digest BLOB NOT NULL, fingerprint BLOB NOT NULL) WITHOUT ROWID",
    "CREATE INDEX documents_by_fingerprint ON documents (fingerprint)",
    # The mentions that are merged for good. Those with one label in one object stay together, whatever matching says.
    # `made_by` is "user", "document" if a document named its own object, or "unknown" for a merge from format 1.
    "CREATE TABLE merges (mention INTEGER PRIMARY KEY, label INTEGER NOT NULL, made_by TEXT NOT NULL)",
    "CREATE INDEX doubts_by_other ON doubts (other)",
    # What was mined from a page: a hash of the page as it then was, and a list of rows, of which the first names the
    # fields. The one row of `vocabulary` describes the attributes.
    "CREATE TABLE tuples (mention INTEGER PRIMARY KEY, fingerprint BLOB NOT NULL, list TEXT NOT NULL)",
    "CREATE TABLE vocabulary (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    # The schemas whose terms are still counted as in format 1. Each is mended when it is first written to.
    "CREATE TABLE old_counts (schema TEXT PRIMARY KEY) WITHOUT ROWID",
)
# These are created by a user's first merge or split.
_HISTORY = (
    # What can be undone (see history.py). `objects` and `regrouped` are lists of ids. `changes` has the ids that the
    # hash `state` covers, the rows that went and the rows that came.
    """CREATE TABLE IF NOT EXISTS decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, schema TEXT NOT NULL, action TEXT NOT NULL, objects TEXT NOT NULL,
        regrouped TEXT NOT NULL, changes TEXT NOT NULL, state TEXT NOT NULL)""",
    # The mentions of a user's merge that have the same `part` had been joined by matching. A row counts only while
    # `merges` says that a user has merged its mention.
    "CREATE TABLE IF NOT EXISTS merged_parts (mention INTEGER PRIMARY KEY, part INTEGER NOT NULL)",
)
_CONVERSIONS_TO_FORMAT_2 = (
    "INSERT INTO old_counts SELECT DISTINCT schema FROM objects",
    # Format 1 did not record who merged two objects, so any object that was merged away may have been by a user. A
    # mention that founded no object joined on arrival, which was matching's decision.
    """INSERT OR IGNORE INTO merges SELECT mentions.id, object, 'unknown' FROM objects
        CROSS JOIN mentions ON mentions.id = founder WHERE size = 0""",
    "INSERT OR IGNORE INTO merges SELECT founder, id, 'unknown' FROM objects WHERE id IN (SELECT label FROM merges)",
    """INSERT OR REPLACE INTO doubts SELECT min(a.object, b.object), max(a.object, b.object), max(probability)
        FROM doubts CROSS JOIN objects AS one ON one.id = doubts.object CROSS JOIN mentions AS a ON a.id = one.founder
        CROSS JOIN objects AS two ON two.id = doubts.other CROSS JOIN mentions AS b ON b.id = two.founder
        GROUP BY 1, 2""",
    """DELETE FROM doubts WHERE object >= other OR object IN (SELECT id FROM objects WHERE size = 0)
        OR other IN (SELECT id FROM objects WHERE size = 0)""",
)


def create_tables(connection: sqlite3.Connection) -> None:
    """Create the tables in an empty database, and mark it as ecrf's."""
    for statement in _FORMAT_1:
        connection.execute(statement)
    segments.create_tables(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    migrate(connection)


def create_history(connection: sqlite3.Connection) -> None:
    """Create the tables that record a user's decisions, unless they exist."""
    for statement in _HISTORY:
        connection.execute(statement)


def create_repeats(connection: sqlite3.Connection) -> None:
    """Create the table of how many entries each file has repeated, unless it exists."""
    connection.execute("CREATE TABLE IF NOT EXISTS repeats (source TEXT PRIMARY KEY, number INTEGER NOT NULL)")


def has_table(connection: sqlite3.Connection, name: str) -> bool:
    """Return whether the file has a table or an index. Some are created only when they are needed."""
    return connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone() is not None


def read_version(connection: sqlite3.Connection) -> int:
    """Return the file's format version. Another process may raise it between two transactions."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a file of format 1 to format 2, inside the caller's transaction."""
    for statement in (*_ADDED_IN_FORMAT_2, *_CONVERSIONS_TO_FORMAT_2):
        connection.execute(statement)
    names = [from_json(name) for (name,) in connection.execute("SELECT DISTINCT source FROM mentions")]
    rows = [(to_json(name), encode_file_name(name)) for name in names if name]
    connection.executemany("INSERT INTO sources VALUES (?, ?, 'null', 'null')", rows)
    connection.execute(f"PRAGMA user_version = {VERSION}")


def encode_file_name(path: str) -> str:
    """Return a path's value in the column `sources.file_name`."""
    return to_json(os.path.basename(path).casefold())
