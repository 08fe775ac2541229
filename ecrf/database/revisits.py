"""Stores pages that may be read again, such as a shop's, so that a later reading replaces the earlier one.

A source's name may be used again for another page, as crawlers do that number their files. So one source can have
several mentions, and the storage rule says which of them, if any, a new reading replaces. Nothing here removes an entry
from the index, which would take time in proportion to the database.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ecrf.database import objects, regrouping
from ecrf.database.adding import add_batch
from ecrf.database.counting import make_mention_terms
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import digest_mention, find_mention_ids, to_json
from ecrf.database.objects import StoredMention
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.keys import make_search_keys
from ecrf.datatypes import Record
from ecrf.object_types import Mention

# (an earlier mention, a new one from its source) -> the record that replaces the former, or None for another page
Revise = Callable[[Mention, Mention], Record | None]

_MAX_EARLIER = 64  # the latest mentions of a source that a new reading is compared with
_NAMELESS = (None, "-")  # a text, and standard input


def add_pages(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, revise: Revise, pages: Sequence[Mention]
) -> list[int]:
    """Store each page as a new mention or in place of its earlier self, and return the ids of the mentions."""
    ids = [0] * len(pages)
    for positions in _deal_by_source(pages):
        stored = _add_distinct(connection, schema, index, revise, [pages[at] for at in positions])
        for at, id_ in zip(positions, stored, strict=True):
            ids[at] = id_
    return ids


def _deal_by_source(pages: Sequence[Mention]) -> Iterator[list[int]]:
    """Yield the positions of each source's first page, then those of the second pages, and so on."""
    rounds: dict[int, list[int]] = {}
    seen: dict[str | None, int] = {}
    for at, page in enumerate(pages):
        seen[page.source] = 0 if page.source in _NAMELESS else seen.get(page.source, -1) + 1
        rounds.setdefault(seen[page.source], []).append(at)
    return iter(rounds.values())


def _add_distinct(
    connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, revise: Revise, pages: Sequence[Mention]
) -> list[int]:
    """Store pages of which none can replace another."""
    digests = [digest_mention(schema.name, page) for page in pages]
    revisions: list[tuple[StoredMention, Mention]] = []
    for at, known in enumerate(find_mention_ids(connection, digests)):
        for earlier in () if known else _read_earlier(connection, schema, pages[at].source):
            if (record := revise(earlier.mention, pages[at])) is not None:
                revised = replace(pages[at], record=record)
                digests[at] = digest_mention(schema.name, revised)
                if not any(find_mention_ids(connection, [digests[at]])):
                    revisions.append((earlier, revised))
                break
    _replace(connection, schema, index, revisions)
    add_batch(connection, schema, index, pages, digests)
    return find_mention_ids(connection, digests)


def _read_earlier(connection: sqlite3.Connection, schema: Schema, source: str | None) -> list[StoredMention]:
    """Return the schema's latest mentions from a source, the latest first."""
    query = """SELECT mentions.id FROM mentions CROSS JOIN objects ON objects.id = object
        WHERE source = ? AND schema = ? ORDER BY mentions.id DESC LIMIT ?"""
    rows = () if source in _NAMELESS else connection.execute(query, (to_json(source), schema.name, _MAX_EARLIER))
    return objects.read_mentions_by_id(connection, [id_ for (id_,) in rows])[::-1]


def _replace(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    revisions: Sequence[tuple[StoredMention, Mention]],
) -> None:
    """Write new mentions over the old. Only one that has changed in more than its context is matched again."""
    if not revisions:
        return
    index.counts.subtract(make_mention_terms(schema, [old.mention for old, _ in revisions]))
    index.counts.add(make_mention_terms(schema, [new for _, new in revisions]))
    objects.write_mentions(connection, [old._replace(mention=new) for old, new in revisions])
    stale = [(digest_mention(schema.name, old.mention),) for old, _ in revisions]
    connection.executemany("DELETE FROM digests WHERE digest = ?", stale)
    rows = [(digest_mention(schema.name, new), old.id) for old, new in revisions]
    connection.executemany("INSERT INTO digests VALUES (?, ?)", rows)
    for id_ in sorted({old.object for old, _ in revisions}):
        objects.rebuild(connection, schema, id_)
    index.add(
        (old.object, keys)
        for old, new in revisions
        if (keys := make_search_keys(schema, new.record, new.parsed))
        != make_search_keys(schema, old.mention.record, new.parsed)
    )
    changed = {
        old.object
        for old, new in revisions
        if any(old.mention.record.get(key) != new.record.get(key) for key in schema.columns)
    }
    regrouping.match_again(connection, schema, index, changed, cleans_index=False)
