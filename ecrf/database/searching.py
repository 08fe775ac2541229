"""Finds objects for a user: by a similar title or name, and by the words of their records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import accumulate, chain
from typing import Any

from ecrf.database.matching.schema import Schema
from ecrf.database.objects import decode_object_record
from ecrf.database.store import Store
from ecrf.datatypes import Record
from ecrf.formats.items import FILES_KEY
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

CLOSE_SCORE, MIN_SCORE = 0.6, 0.35  # of a title, against the text that is searched for
_TITLE_WORDS = 4  # A text of this many words that is close to a title is taken for it, and no records are scanned.
_MAX_FILTERED_HITS = 1000  # similar titles that are tested against a search's filters
_MAX_LIKE_WORDS, _MAX_LIKE_LETTERS = 8, 40  # of a scan's LIKE patterns
_FIRST_UNSPACED = "\u0e00"  # From Thai on, many scripts put no spaces between words.
_RUN = lazy(r"\d++|[^\W\d_]++")


def search(
    store: Store, schema: Schema, text: str, where: Mapping[str, str], limit: int, is_filtered: bool = False
) -> Iterator[int]:
    """Yield the ids of the objects that match a text and have the words that `where` asks of each key.

    Objects with a close title come first, then those whose record has every word, then those with a less close title.
    Use it inside a read transaction. The caller wants `limit` objects, which with `is_filtered` may not be the first.
    """
    words = fold(text).split()
    where = {key: value for key, value in where.items() if key != FILES_KEY}  # Only a fetched object has all its files.
    wanted = max(limit, _MAX_FILTERED_HITS) if where or is_filtered else limit
    [hits] = store.find_similar(schema, [" ".join(words)], wanted)
    records = store.read_records(id_ for id_, score in hits if score >= MIN_SCORE)
    hits = [(id_, score) for id_, score in hits if id_ in records and has_all_words(records[id_], where)]
    close = [id_ for id_, score in hits if score >= CLOSE_SCORE]
    all_words = [*words, *fold(" ".join(where.values())).split()]
    scanned = () if close and len(words) >= _TITLE_WORDS else _scan_records(store, schema, all_words)
    with_words = (
        id_ for id_, record in scanned if has_all_words(record, where) and (not words or _has_words(record, words))
    )
    seen = set()
    for id_ in chain(close, with_words, (id_ for id_, _ in hits)):
        if id_ not in seen:
            seen.add(id_)
            yield id_


def find_codes(store: Store, schema: Schema, text: str) -> list[int]:
    """List the objects that have a code, such as "DMC-FH20" or a bar code, however it is spaced or hyphenated.

    The code may be part of a longer value, but does not start or end inside a run of letters or digits.
    """
    wanted = _split_code(text)
    if not any(part.isdecimal() for part in wanted):
        return []
    # An object's record has the user's edits, but may lag behind its mentions.
    query = """SELECT id, record FROM objects WHERE size > 0 AND schema = :name AND record LIKE :part UNION ALL
        SELECT object, m.record FROM objects CROSS JOIN mentions AS m ON object = objects.id
        WHERE schema = :name AND m.record LIKE :part"""
    number = max((part for part in wanted if part.isdecimal()), key=len).lstrip("0")
    code = "".join(wanted).lstrip("0")  # A bar code may be padded with zeros.
    with store.read_transaction() as connection:
        rows = connection.execute(query, {"name": schema.name, "part": f"%{number[:_MAX_LIKE_LETTERS]}%"})
        values = ((id_, value) for id_, stored in rows for value in _flatten(decode_object_record(stored)))
        return sorted({id_ for id_, value in values if _has_code(_split_code(value), code)})


def _split_code(text: str) -> list[str]:
    return [run[0] for run in _RUN.finditer(fold(text))]


def _has_code(parts: list[str], code: str) -> bool:
    """Return whether some consecutive parts spell the code."""
    return any(
        code in (spelt.lstrip("0") for spelt in accumulate(parts[start : start + len(code)]))
        for start in range(len(parts) if code in "".join(parts) else 0)
    )


def has_all_words(record: Record, where: Mapping[str, str]) -> bool:
    """Return whether a record has each key of `where`, with the words that it gives."""
    return all(_has_words(get_value(record, key), fold(words).split()) for key, words in where.items())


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


def get_value(record: Record, key: str) -> Any:
    """Return the value of a key such as "title" or "custom.file", or None."""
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
