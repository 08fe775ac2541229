"""Finds a database's papers by citation key. Each call reads through the mentions once, or twice without an index."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator

from ecrf.database import browsing, queries, words
from ecrf.database.browsing import Condition
from ecrf.database.mentions import to_json
from ecrf.database.objects import decode_object_record
from ecrf.database.store import Store
from ecrf.formats.items import OTHER_KEYS
from ecrf.formats.writers.keys import list_keys, make_key
from ecrf.object_types import Object
from ecrf.schemas.paper import PAPER

_MAX_LOOKED_UP, _MAX_HITS = 1000, 100  # keys, and papers for one key; with more, a scan is quicker

# Objects with a mention whose id is one of the keys, or has a suffix such as "-2", and those whose record has keys.
_WITH_IMPORTED_KEYS = f"""SELECT objects.id FROM mentions CROSS JOIN objects ON objects.id = object
    WHERE schema = :schema AND (
        lower(json_extract(origin, '$[0]')) IN (SELECT value FROM json_each(:keys))
        OR rtrim(rtrim(lower(json_extract(origin, '$[0]')), '0123456789'), '-') IN (SELECT value FROM json_each(:keys))
        OR instr(origin, '\\u') AND NOT parsed
        OR instr(coalesce(objects.record, mentions.record), '"citation-key"')
        OR instr(coalesce(objects.record, mentions.record), '"{OTHER_KEYS}"'))"""
# Objects that may get a generated key, because their first mention was parsed, or has a number or a URL for an id.
_WITHOUT_KEYS = """SELECT objects.id, coalesce(objects.record, mentions.record)
    FROM objects CROSS JOIN mentions ON mentions.id = founder WHERE size > 0 AND schema = :schema
    AND (parsed OR json_extract(origin, '$[0]') NOT GLOB '*[A-Za-z]*' OR instr(origin, '://'))"""


def find_rivals(store: Store, keys: set[str], known: Collection[int] = ()) -> Iterator[Object]:
    """Yield the papers that may claim one of these keys, which are in lower case, and perhaps others too.

    Those with the `known` ids are left out.
    """
    if len(known) == queries.count_objects(store, PAPER):  # as in a full export
        return iter(())
    arguments = {"schema": PAPER.name, "keys": to_json(sorted(keys))}
    with store.read_transaction() as connection:
        ids = _find_imported_keys(connection, keys)
        if ids is None:
            ids = {id_ for (id_,) in connection.execute(_WITH_IMPORTED_KEYS, arguments)}
        rows = connection.execute(_WITHOUT_KEYS, arguments)
        ids.update(id_ for id_, record in rows if make_key(decode_object_record(record)) in keys)
    return queries.iter_objects(store, PAPER, sorted(ids.difference(known)))


def _find_imported_keys(connection: sqlite3.Connection, keys: set[str]) -> set[int] | None:
    """Return the papers that have all the words of a key, if the index of words can tell that quickly."""
    if len(keys) > _MAX_LOOKED_UP or not browsing.has_index(connection):
        return None
    ids: set[int] = set()
    for key in keys:
        condition = Condition(PAPER.name, tuple((term,) for term in words.split_query(key)))
        if key.isdecimal() or len(found := browsing.find_ids(connection, condition, limit=_MAX_HITS)) == _MAX_HITS:
            return None
        ids.update(found)
    return ids


def find_by_key(store: Store, key: str) -> list[int]:
    """List the ids of the papers that claim a key, whatever its case."""
    return [each.id for each in find_rivals(store, {key.lower()}) if key.lower() in map(str.lower, list_keys(each))]
