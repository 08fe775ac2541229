"""A user's search: by text that resembles a title, by words anywhere in a record, and by attribute."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from ecrf.database.objects import own_record
from ecrf.database.schema import Schema
from ecrf.database.store import Store
from ecrf.datatypes import Record
from ecrf.text.folding import fold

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
