"""The index of words, by which a large library is searched as a user types, filtered and counted.

It is one of SQLite's full-text tables, with a row of terms for each live object: the words of its record, and a term
for each of its facets: its kind, type, year, decade and sources, and whether it was imported. A file has none until
`extend` is called, so that imports which nobody will browse do not pay for it. From then on every write transaction
ends with `catch_up`.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from ecrf.database.mentions import from_json, select_by_ids, to_json
from ecrf.database.objects import decode_object_record
from ecrf.formats.items import year_of
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

Facet = Literal["kind", "type", "year", "decade", "source", "imported"]

_TABLES = (
    # The tokenizer only splits at ASCII signs and spaces, since the terms are folded already.
    "CREATE VIRTUAL TABLE words USING fts5(terms, tokenize=ascii, detail=none, columnsize=0, prefix='1 2 3')",
    "CREATE VIRTUAL TABLE word_counts USING fts5vocab(words, row)",
    # The objects up to `last` have been indexed. If `is_whole`, there are no others.
    "CREATE TABLE words_reach (last INTEGER NOT NULL, is_whole INTEGER NOT NULL)",
    "INSERT INTO words_reach VALUES (0, 0)",
    # Whatever changes an object's record or mentions also writes its row.
    "CREATE TABLE changed_objects (id INTEGER PRIMARY KEY)",
    """CREATE TRIGGER note_change AFTER UPDATE ON objects
        BEGIN INSERT OR IGNORE INTO changed_objects VALUES (new.id); END""",
)
# A mention's source and, if it was imported, its origin, which starts with its citation key.
_ORIGIN = "'[' || {0}.source || ',' || CASE WHEN {0}.parsed THEN '[0]' ELSE {0}.origin END || ']'"
# Each live object's id, kind and record, and a JSON list of its mentions' origins.
SELECT_INDEXED = f"""SELECT objects.id, schema, coalesce(objects.record, first.record) AS stored,
    '[' || CASE size WHEN 1 THEN {_ORIGIN.format("first")}
        ELSE (SELECT group_concat(DISTINCT {_ORIGIN.format("own")}) FROM mentions AS own WHERE object = objects.id)
    END || ']'
    FROM objects CROSS JOIN mentions AS first ON first.id = founder WHERE size > 0"""
_FACET_MARK = "§"  # Folding removes it, so no word has it.
_UNSPACED_RUN = lazy(r"[\u0e00-\U0010ffff]++")  # From Thai on, many scripts put no spaces between words.
_OFTEN_JOINED = lazy(r"(?<!\w)([^\W\d]++)(?:['’](?=\w\w)|-(?=\d))(\w++)")  # as O'Brien and COVID-19 are, in a search


class Reach(NamedTuple):
    """How much of the file the index covers."""

    last: int  # the id up to which objects are indexed
    is_whole: bool


@cache
def is_supported() -> bool:
    """Return whether this SQLite was built with full-text search."""
    with closing(sqlite3.connect(":memory:")) as connection:
        return ("ENABLE_FTS5",) in connection.execute("PRAGMA compile_options").fetchall()


def read_reach(connection: sqlite3.Connection) -> Reach | None:
    """Return how far the index has been built, or None if there is none that can be used."""
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'words_reach'").fetchone() and is_supported():
        return Reach(*connection.execute("SELECT * FROM words_reach").fetchone())
    return None


def extend(connection: sqlite3.Connection, count: int) -> Reach:
    """Index the objects of the next `count` ids inside the caller's transaction, after making the tables if need be."""
    if not (reach := read_reach(connection)):
        for statement in _TABLES:
            connection.execute(statement)
    return _index_range(connection, reach.last if reach else 0, count)


def catch_up(connection: sqlite3.Connection) -> None:
    """Bring the index, if there is one, up to date with what the open transaction has written."""
    if not (reach := read_reach(connection)):
        return
    if changed := [id_ for (id_,) in connection.execute("SELECT id FROM changed_objects")]:
        indexed = [id_ for id_ in changed if id_ <= reach.last]
        connection.executemany("DELETE FROM words WHERE rowid = ?", [(id_,) for id_ in indexed])
        _insert(connection, select_by_ids(connection, f"{SELECT_INDEXED} AND objects.id IN {{}}", indexed))
        connection.execute("DELETE FROM changed_objects")
    if reach.is_whole and find_last_id(connection) > reach.last:
        _index_range(connection, reach.last, 1 << 62)


def find_last_id(connection: sqlite3.Connection) -> int:
    """Return the highest id that an object has had."""
    return int(connection.execute("SELECT coalesce(max(id), 0) FROM objects").fetchone()[0])


def _index_range(connection: sqlite3.Connection, after: int, count: int) -> Reach:
    newest = find_last_id(connection)
    reach = Reach(min(after + count, newest), after + count >= newest)
    query = f"{SELECT_INDEXED} AND objects.id > ? AND objects.id <= ?"
    _insert(connection, connection.execute(query, (after, reach.last)))
    connection.execute("UPDATE words_reach SET last = ?, is_whole = ?", reach)
    return reach


def _insert(connection: sqlite3.Connection, rows: Iterable[tuple[int, str, str, str]]) -> None:
    listed = ((id_, list_terms(*row)) for id_, *row in rows)
    connection.executemany("INSERT INTO words (rowid, terms) VALUES (?, ?)", listed)


def list_terms(kind: str, stored_record: str, origins: str) -> str:
    """Return the terms of a row of `SELECT_INDEXED`, between spaces. They are stored, so they must never change."""
    record = decode_object_record(stored_record)
    facets = [make_term(kind, "kind")]
    if isinstance(record.get("type"), str):  # Other kinds than papers hold lists.
        facets.append(make_term(kind, "type", record.pop("type")))
    if isinstance(record.get("issued"), dict) and (year := year_of(record["issued"])).isdecimal():
        facets += make_term(kind, "year", year.zfill(4)), make_term(kind, "decade", year.zfill(4)[:-1])
    texts: list[str] = []
    _collect_texts(record, texts)
    for source, (key, *is_imported) in from_json(origins):
        facets.append(make_term(kind, "source", digest_source(source)))
        if is_imported:
            facets.append(make_term(kind, "imported"))
        if isinstance(key, str) and not key.isdecimal():
            texts.append(key)
    text = " ".join(texts)
    words = fold(" ".join([text, *map("".join, _OFTEN_JOINED.findall(text))]))
    if not words.isascii():
        words = _UNSPACED_RUN.sub(lambda run: f" {' '.join([*run[0], *_pair_characters(run[0])])} ", words)
    return f" {words} {' '.join(facets)} "


def split_query(text: str) -> list[str]:
    """Return the terms that a record must have, to hold all the words of a text."""
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join(_pair_characters(run[0])) or run[0]} ", fold(text)).split()


@lru_cache(maxsize=4096)
def make_term(kind: str, facet: Facet, value: str = "") -> str:
    """Return the term for a facet's value. With no value, that is how all the facet's terms start."""
    return f"{_FACET_MARK}{_digest(kind, 4)}{facet[0]}{_encode(value).hex() if facet == 'type' else value}"


def read_value(term: str, kind: str, facet: Facet) -> str:
    """Return the value that `make_term` was given."""
    value = term.removeprefix(make_term(kind, facet))
    return bytes.fromhex(value).decode("utf-8", "surrogatepass") if facet == "type" else value


@lru_cache(maxsize=256)
def digest_source(name: str | None) -> str:
    """Return the value by which the facet of sources knows one."""
    return _digest(to_json(name), 8)


def _digest(text: str, size: int) -> str:
    return blake2b(_encode(text), digest_size=size).hexdigest()


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _pair_characters(run: str) -> Iterator[str]:
    return (run[start : start + 2] for start in range(len(run) - 1))


def _collect_texts(value: Any, texts: list[str]) -> None:
    for item in value.values() if type(value) is dict else value:
        if type(item) is str:
            texts.append(item)
        elif type(item) in (dict, list):
            _collect_texts(item, texts)
        elif item is not None:
            texts.append(str(item))
