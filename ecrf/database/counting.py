"""Says which stored values have their terms counted as evidence, and mends the counts of format 1.

A count cannot tell which text it came from. So a parsed block is not counted until a user corrects it, or else it would
vouch for its own copy, and a mistake would spread. Imported entries and the values that users set are counted. So are
parts, such as a paper's authors, since they only ever guide the parser of another kind of block.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

import numpy as np

from ecrf.database import objects
from ecrf.database.lookahead import Lookahead
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import from_json, select_by_ids
from ecrf.database.search import terms
from ecrf.database.search.counts import Counts
from ecrf.database.tables import read_version
from ecrf.object_types import Mention


def make_mention_terms(schema: Schema, mentions: Iterable[Mention], lookahead: Lookahead | None = None) -> terms.Keys:
    """Return the terms that are counted for these mentions."""
    prepared, others = (lookahead or Lookahead()).split_terms([each.record for each in mentions if _is_counted(each)])
    return np.concatenate([*prepared, terms.make_term_keys(schema, others)])


def make_edit_terms(connection: sqlite3.Connection, schema: Schema, mention_ids: Iterable[int]) -> terms.Keys:
    """Return the terms that are counted for the edits which are stored with these mentions."""
    rows = select_by_ids(
        connection, "SELECT key, value FROM edits WHERE mention IN {} AND value != 'null'", mention_ids
    )
    return terms.make_term_keys(schema, [{from_json(key): from_json(value)} for key, value in rows])


def has_old_counts(connection: sqlite3.Connection, schema: Schema) -> bool:
    """Return whether a schema's terms are still counted as in format 1: from each founder, even a parsed one."""
    query = "SELECT 1 FROM old_counts WHERE schema = ?"
    return read_version(connection) == 1 or connection.execute(query, (schema.name,)).fetchone() is not None


def make_excess_terms(connection: sqlite3.Connection, schema: Schema) -> terms.Keys:
    """Return the terms that format 1 has counted, and that should not be."""
    query = """SELECT mentions.id FROM mentions CROSS JOIN objects AS live ON live.id = object
        WHERE parsed AND schema = :name
        AND (founder = mentions.id OR EXISTS (SELECT 1 FROM objects WHERE size = 0 AND founder = mentions.id))"""
    founders = _read_mentions(connection, query, schema)
    return terms.make_term_keys(schema, [each.record for each in founders if not _is_counted(each)])


def mend_old_counts(connection: sqlite3.Connection, schema: Schema, counts: Counts) -> None:
    """Bring format 1's counts up to date, inside the caller's write transaction."""
    query = """SELECT mentions.id FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE schema = :name AND mentions.id NOT IN (SELECT founder FROM objects)"""
    counts.subtract(make_excess_terms(connection, schema))
    counts.add(make_mention_terms(schema, _read_mentions(connection, query, schema)))
    connection.execute("DELETE FROM old_counts WHERE schema = ?", (schema.name,))


def _is_counted(mention: Mention) -> bool:
    return not mention.parsed or mention.corrected or not mention.text


def _read_mentions(connection: sqlite3.Connection, query: str, schema: Schema) -> list[Mention]:
    ids = [id_ for (id_,) in connection.execute(query, {"name": schema.name})]
    return [stored.mention for stored in objects.select_mentions(connection, "id IN {}", ids, with_originals=False)]
