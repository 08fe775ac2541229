"""Reads from a store: objects by id or in order, near misses, statistics, and a user's searches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from ecrf.database import objects, relations
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import from_json
from ecrf.database.objects import decode_object_record
from ecrf.database.store import Store
from ecrf.database.voting import vote
from ecrf.datatypes import Doubt, Object, Record
from ecrf.text.folding import fold

_PAGE_SIZE = 1000  # objects read in one transaction

_CLOSE_SCORE, _MIN_SCORE = 0.6, 0.35  # of a title, against the text that is searched for
_TITLE_WORDS = 4  # A text of this many words that is close to a title is taken for it, and no records are scanned.
_MAX_FILTERED_HITS = 1000  # similar titles that are tested against a search's conditions
_MAX_LIKE_WORDS, _MAX_LIKE_LETTERS = 8, 40  # of a scan's LIKE patterns
_FIRST_UNSPACED = "\u0e00"  # From Thai on, many scripts put no spaces between words.

# The near misses between live objects, except pairs that have since been merged or kept apart.
_NEAR_MISSES = """SELECT min(a.object, b.object) AS first, max(a.object, b.object) AS second, max(probability) AS best
    FROM doubts CROSS JOIN objects AS one ON one.id = doubts.object CROSS JOIN mentions AS a ON a.id = one.founder
    CROSS JOIN objects AS two ON two.id = doubts.other CROSS JOIN mentions AS b ON b.id = two.founder
    WHERE one.schema = ? AND a.object != b.object
        AND NOT EXISTS (SELECT 1 FROM apart WHERE apart.object = a.object AND apart.other = b.object)
    GROUP BY first, second"""


def fetch_objects(store: Store, schema: Schema, ids: Iterable[int]) -> list[Object]:
    """Return the live object of each id, with its links and a record freshly voted from all of its mentions."""
    ids = list(ids)
    with store.read_transaction() as connection:
        live = objects.resolve(connection, ids)
        rows = objects.read_mentions(connection, live.values())
        links = relations.read_links(connection, set(live.values()))
    by_id = {}
    for id_, group in groupby(rows, attrgetter("object")):
        mentions = tuple(stored.mention for stored in group)
        record, provenance = vote(schema, mentions)
        by_id[id_] = Object(
            id=id_,
            kind=schema.name,
            record=record,
            mentions=mentions,
            provenance=provenance,
            links=links.get(id_, {}),
            columns=schema.columns,
        )
    return [by_id[live[id_]] for id_ in ids]


def iter_objects(store: Store, schema: Schema) -> Iterator[Object]:
    """Yield the schema's objects in order of id. They are read in pages, so the caller may write in between."""
    query = "SELECT id FROM objects WHERE id > ? AND size > 0 AND schema = ? ORDER BY id LIMIT ?"
    ids = [0]
    while ids:
        with store.read_transaction() as connection:
            ids = [id_ for (id_,) in connection.execute(query, (ids[-1], schema.name, _PAGE_SIZE))]
            page = fetch_objects(store, schema, ids)
        yield from page


def list_near_misses(store: Store, schema: Schema, limit: int) -> list[Doubt]:
    """Return up to `limit` near misses, likeliest first."""
    query = f"{_NEAR_MISSES} ORDER BY best DESC, first, second LIMIT ?"
    with store.read_transaction() as connection:
        rows = connection.execute(query, (schema.name, limit)).fetchall()
        pairs = fetch_objects(store, schema, [id_ for row in rows for id_ in row[:2]])
    return list(map(Doubt, pairs[::2], pairs[1::2], [round(row[2], 4) for row in rows]))


def count_objects(store: Store, schema: Schema) -> int:
    """Return the number of the schema's live objects."""
    with store.read_transaction() as connection:
        query = "SELECT count(*) FROM objects WHERE size > 0 AND schema = ?"
        return int(connection.execute(query, (schema.name,)).fetchone()[0])


def compute_stats(store: Store, schema: Schema) -> dict[str, Any]:
    """Return the numbers of the schema's objects, mentions and pairs, and of the mentions from each source."""
    by_source = """SELECT source, count(*), sum(parsed) FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE schema = ? GROUP BY source ORDER BY min(mentions.id)"""
    queries = {
        "merged": "SELECT 1 FROM objects WHERE size > 1 AND schema = ?",
        "doubtful_pairs": _NEAR_MISSES,
        "split_pairs": "SELECT 1 FROM apart JOIN objects ON id = object WHERE schema = ? AND object < other",
    }
    with store.read_transaction() as connection:
        sources = connection.execute(by_source, (schema.name,)).fetchall()
        mentions, parsed = (sum(row[column] for row in sources) for column in (1, 2))
        return {
            **{"kind": schema.name, "objects": count_objects(store, schema), "mentions": mentions},
            **{"imported": mentions - parsed, "parsed": parsed},
            **{
                name: connection.execute(f"SELECT count(*) FROM ({query})", (schema.name,)).fetchone()[0]
                for name, query in queries.items()
            },
            "sources": [{"source": from_json(source), "mentions": size} for source, size, _ in sources],
        }


def search(store: Store, schema: Schema, text: str, where: Mapping[str, str], limit: int) -> list[int]:
    """Return the ids of up to `limit` objects that match a text and have the words that `where` asks of each key.

    Objects with a close title come first, then those whose record has every word, then those with a less close title.
    """
    words = fold(text).split()
    conditions = [(key, fold(value).split()) for key, value in where.items()]

    def meets_conditions(record: Record) -> bool:
        return all(_has_words(_get_value(record, key), value_words) for key, value_words in conditions)

    with store.read_transaction():
        [hits] = store.find_similar(schema, [" ".join(words)], max(limit, _MAX_FILTERED_HITS) if where else limit)
        records = store.read_records(id_ for id_, score in hits if score >= _MIN_SCORE)
        hits = [(id_, score) for id_, score in hits if id_ in records and meets_conditions(records[id_])]
        close = [id_ for id_, score in hits if score >= _CLOSE_SCORE]
        all_words = [*words, *(word for _, value_words in conditions for word in value_words)]
        scanned = () if close and len(words) >= _TITLE_WORDS else _scan_records(store, schema, all_words)
        with_words = (
            id_ for id_, record in scanned if meets_conditions(record) and (not words or _has_words(record, words))
        )
        ids: dict[int, None] = {}
        for id_ in chain(close, with_words, (id_ for id_, _ in hits)):
            ids[id_] = None
            if len(ids) == limit:
                break
    return list(ids)


def _scan_records(store: Store, schema: Schema, words: list[str]) -> Iterator[tuple[int, Record]]:
    """Return (object, record) for a superset of the records that have all the words.

    LIKE cannot see through the JSON escape of an accented letter, so every record with an escape is included.
    """
    longest = sorted(words, key=len, reverse=True)[:_MAX_LIKE_WORDS]
    patterns = [f"%{word[:_MAX_LIKE_LETTERS]}%" for word in longest] or ["%"]
    query = f"""SELECT objects.id, coalesce(objects.record, mentions.record) AS stored
        FROM objects CROSS JOIN mentions ON mentions.id = founder WHERE size > 0 AND schema = ?
        AND ({" AND ".join(["stored LIKE ?"] * len(patterns))} OR instr(stored, '\\u')) ORDER BY objects.id"""
    with store.read_transaction() as connection:
        rows = connection.execute(query, (schema.name, *patterns))
    return ((id_, decode_object_record(stored)) for id_, stored in rows)


def _get_value(record: Record, key: str) -> Any:
    outer, _, inner = key.partition(".")
    return record.get(outer, {}).get(inner) if inner else record.get(outer)


def _has_words(value: Any, words: list[str]) -> bool:
    """Return whether a value has every word: as a whole word or, in an unspaced script, anywhere."""
    text = f" {fold(' '.join(_flatten(value)))} "
    return value is not None and all((word if word[0] >= _FIRST_UNSPACED else f" {word} ") in text for word in words)


def _flatten(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _flatten(item)
    else:
        yield str(value)
