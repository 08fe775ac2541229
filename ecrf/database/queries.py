"""Reading whole objects: by id, in order and by doubt. Also the totals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from ecrf.database import objects, relations
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import from_json
from ecrf.database.objects import own_record
from ecrf.database.store import Store
from ecrf.database.voting import vote
from ecrf.datatypes import Doubt, Object, Record
from ecrf.text.folding import fold

_PAGE = 1000  # objects read in one transaction

# Between the live objects that the doubted ones have become, less the pairs that have been settled.
_DOUBTS = """SELECT min(a.object, b.object) AS first, max(a.object, b.object) AS second, max(probability) AS best
    FROM doubts CROSS JOIN objects AS one ON one.id = doubts.object CROSS JOIN mentions AS a ON a.id = one.founder
    CROSS JOIN objects AS two ON two.id = doubts.other CROSS JOIN mentions AS b ON b.id = two.founder
    WHERE one.schema = ? AND a.object != b.object
        AND NOT EXISTS (SELECT 1 FROM apart WHERE apart.object = a.object AND apart.other = b.object)
    GROUP BY first, second"""


def fetch(store: Store, schema: Schema, ids: Iterable[int]) -> list[Object]:
    """The object of each id, with its record voted by all of its mentions."""
    ids = list(ids)
    with store.reading() as connection:
        live = objects.resolve(connection, ids)
        rows = list(objects.mentions_of(connection, live.values()))
        linked = relations.links_of(connection, set(live.values()))
    found = {}
    for id_, group in groupby(rows, itemgetter(0)):
        mentions = tuple(mention for _, mention in group)
        record, provenance = vote(schema, mentions)
        found[id_] = Object(
            id=id_,
            kind=schema.name,
            record=record,
            mentions=mentions,
            provenance=provenance,
            links=linked.get(id_, {}),
            columns=schema.columns,
        )
    return [found[live[id_]] for id_ in ids]


def every_object(store: Store, schema: Schema) -> Iterator[Object]:
    """By id. The caller may change the database meanwhile."""
    query = "SELECT id FROM objects WHERE id > ? AND size > 0 AND schema = ? ORDER BY id LIMIT ?"
    ids = [0]
    while ids:
        with store.reading() as connection:
            ids = [id_ for (id_,) in connection.execute(query, (ids[-1], schema.name, _PAGE))]
            page = fetch(store, schema, ids)
        yield from page


def doubts(store: Store, schema: Schema, limit: int) -> list[Doubt]:
    """The likeliest first."""
    query = f"{_DOUBTS} ORDER BY best DESC, first, second LIMIT ?"
    with store.reading() as connection:
        rows = connection.execute(query, (schema.name, limit)).fetchall()
        pairs = fetch(store, schema, [id_ for row in rows for id_ in row[:2]])
    return list(map(Doubt, pairs[::2], pairs[1::2], [round(row[2], 4) for row in rows]))


def count(store: Store, schema: Schema) -> int:
    with store.reading() as connection:
        query = "SELECT count(*) FROM objects WHERE size > 0 AND schema = ?"
        return int(connection.execute(query, (schema.name,)).fetchone()[0])


def totals(store: Store, schema: Schema) -> dict[str, Any]:
    by_source = """SELECT source, count(*), sum(parsed) FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE schema = ? GROUP BY source ORDER BY min(mentions.id)"""
    queries = {
        "merged": "SELECT 1 FROM objects WHERE size > 1 AND schema = ?",
        "doubtful_pairs": _DOUBTS,
        "split_pairs": "SELECT 1 FROM apart JOIN objects ON id = object WHERE schema = ? AND object < other",
    }
    with store.reading() as connection:
        sources = connection.execute(by_source, (schema.name,)).fetchall()
        mentions, parsed = (sum(row[column] for row in sources) for column in (1, 2))
        return {
            **{"kind": schema.name, "objects": count(store, schema), "mentions": mentions},
            **{"imported": mentions - parsed, "parsed": parsed},
            **{
                name: connection.execute(f"SELECT count(*) FROM ({query})", (schema.name,)).fetchone()[0]
                for name, query in queries.items()
            },
            "sources": [{"source": from_json(source), "mentions": size} for source, size, _ in sources],
        }


_GOOD_SCORE, _LEAST_SCORE = 0.6, 0.35
_TITLE_WORDS = 4  # A text this long that resembles a title means that title, so the records are not read.
_SIFTED = 1000  # similar texts that conditions choose among
_SIFTING_WORDS = 8
_SIFTING_LETTERS = 40
_UNSPACED = "\u0e00"  # From Thai on, many scripts put no spaces between words.


def search(store: Store, schema: Schema, text: str, where: Mapping[str, str], limit: int) -> list[int]:
    """Close titles, then records that have every word, then titles that are less close."""
    words = fold(text).split()
    conditions = [(key, fold(value).split()) for key, value in where.items()]

    def meets(record: Record) -> bool:
        return all(_has(_value(record, key), wanted) for key, wanted in conditions)

    with store.reading():
        [hits] = store.candidates(schema, [" ".join(words)], max(limit, _SIFTED) if where else limit)
        records = store.records(id_ for id_, score in hits if score >= _LEAST_SCORE)
        hits = [(id_, score) for id_, score in hits if id_ in records and meets(records[id_])]
        close = [id_ for id_, score in hits if score >= _GOOD_SCORE]
        needed = [*words, *(word for _, wanted in conditions for word in wanted)]
        read = () if close and len(words) >= _TITLE_WORDS else _sifted(store, schema, needed)
        having = (id_ for id_, record in read if meets(record) and (not words or _has(record, words)))
        found: dict[int, None] = {}
        for id_ in chain(close, having, (id_ for id_, _ in hits)):
            found[id_] = None
            if len(found) == limit:
                break
    return list(found)


def _sifted(store: Store, schema: Schema, words: list[str]) -> Iterator[tuple[int, Record]]:
    """The records that may have the words. An escape may be an accent, which hides a word from SQL."""
    longest = sorted(words, key=len, reverse=True)[:_SIFTING_WORDS]
    patterns = [f"%{word[:_SIFTING_LETTERS]}%" for word in longest] or ["%"]
    query = f"""SELECT objects.id, coalesce(objects.record, mentions.record) AS stored
        FROM objects CROSS JOIN mentions ON mentions.id = founder WHERE size > 0 AND schema = ?
        AND ({" AND ".join(["stored LIKE ?"] * len(patterns))} OR instr(stored, '\\u')) ORDER BY objects.id"""
    with store.reading() as connection:
        rows = connection.execute(query, (schema.name, *patterns))
    return ((id_, own_record(stored)) for id_, stored in rows)


def _value(record: Record, key: str) -> Any:
    outer, _, inner = key.partition(".")
    return record.get(outer, {}).get(inner) if inner else record.get(outer)


def _has(value: Any, words: list[str]) -> bool:
    text = f" {fold(' '.join(_texts(value)))} "
    return value is not None and all((word if word[0] >= _UNSPACED else f" {word} ") in text for word in words)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    else:
        yield str(value)
