"""Reads and writes the rows of objects and their mentions."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

from ecrf.database.inserting import insert_rows
from ecrf.database.matching.base import plain_texts
from ecrf.database.matching.groups import MAX_COMPARED, Entry
from ecrf.database.matching.schema import CONTEXT, Schema
from ecrf.database.mentions import canonical_json, from_json, select_by_ids, to_json
from ecrf.database.originals import EncodedOriginal, encode_original, read_originals, write_originals
from ecrf.database.tables import read_version
from ecrf.database.uniting import is_united, unite
from ecrf.database.voting import vote
from ecrf.datatypes import Record
from ecrf.object_types import Mention

MAX_SAMPLES = 16  # distinct records that represent an object in matching
# An object with more mentions than this is voted on again only when it has grown by an eighth, so that adding a mention
# takes amortised constant time. The stored vote serves matching and searching; what users see is always voted afresh.
_MAX_ALWAYS_VOTED = 16
_MAX_CONTEXT_VALUES = 300  # under each key of a merged context; the latest are kept

_IS_TIED = """EXISTS (SELECT 1 FROM mentions AS own WHERE own.object = objects.id
    AND (own.id IN (SELECT mention FROM merges) OR own.id IN (SELECT mention FROM edits)))"""

Sample = tuple[Record, bool]  # a mention's record, and whether it was parsed
EncodedMention = tuple[str, str, EncodedOriginal | None]  # the columns `origin` and `record`, and the original


class StoredMention(NamedTuple):
    """A mention with its row's id and its live object."""

    id: int
    object: int
    mention: Mention


class Merge(NamedTuple):
    """What keeps a mention with the others of its object that have the same label."""

    label: int
    made_by: Literal["user", "document", "unknown"]


@dataclass(slots=True)
class Cluster:
    """A live object as matching sees it: a few sample records that stand for all of its mentions."""

    size: int  # the number of mentions
    voted: int  # the size at the last vote
    samples: list[Sample]
    is_tied: bool  # whether a user has merged or edited it, so that its samples may differ
    entries: list[Entry]  # the samples as they were read, and the voted record if it is tied

    def add_sample(self, sample: Sample) -> bool:
        """Add a sample if it is new and there is room, and return whether it was added.

        There is always room for an object's first imported record.
        """
        has_room = len(self.samples) < MAX_SAMPLES or (not sample[1] and all(parsed for _, parsed in self.samples))
        if has_room and sample not in self.samples:
            self.samples.append(sample)
            return True
        return False

    def needs_vote(self, growth: int = 0) -> bool:
        """Return whether the stored record and samples are due to be rebuilt, once it has `growth` more mentions."""
        return self.size + growth <= _MAX_ALWAYS_VOTED or 8 * (self.size + growth) >= 9 * self.voted


def resolve(connection: sqlite3.Connection, ids: Iterable[int]) -> dict[int, int]:
    """Map each id to its live object. Ids that were never assigned, or were removed, are left out."""
    query = """SELECT id, CASE size WHEN 0 THEN (SELECT object FROM mentions WHERE id = founder) ELSE id END
        FROM objects WHERE id IN {} AND founder"""
    return dict(select_by_ids(connection, query, ids))


def find_object(connection: sqlite3.Connection, mention_id: int) -> int:
    """Return the live object that holds a mention."""
    return int(connection.execute("SELECT object FROM mentions WHERE id = ?", (mention_id,)).fetchone()[0])


def find_objects(connection: sqlite3.Connection, mention_ids: Sequence[int]) -> list[int]:
    """Return the live object of each mention."""
    object_of = dict(select_by_ids(connection, "SELECT id, object FROM mentions WHERE id IN {}", mention_ids))
    return [object_of[id_] for id_ in mention_ids]


def read_founders(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, int]:
    """Map every id that resolves to one of the objects, their own included, to its founder."""
    live_ids = list(live_ids)
    merged_away = """SELECT objects.id, founder FROM mentions CROSS JOIN objects ON founder = mentions.id AND size = 0
        WHERE object IN {}"""
    own = "SELECT id, founder FROM objects WHERE id IN {}"
    return {id_: founder for query in (merged_away, own) for id_, founder in select_by_ids(connection, query, live_ids)}


def read_records(connection: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Record]:
    """Map each id to its live object's record, as it was last voted."""
    query = """SELECT asked.id, coalesce(live.record, mentions.record) FROM objects AS asked
        JOIN mentions ON mentions.id = asked.founder JOIN objects AS live ON live.id = mentions.object
        WHERE asked.id IN {}"""
    return {id_: decode_object_record(record) for id_, record in select_by_ids(connection, query, ids)}


def decode_object_record(stored: str) -> Record:
    """Decode a stored record and drop its context, which is there if the record is that of a lone mention."""
    record: Record = from_json(stored)
    record.pop(CONTEXT, None)
    return record


def read_clusters(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, Cluster]:
    """Load objects for matching. If an object stores no samples, its one mention is its sample."""
    is_tied = _IS_TIED if read_version(connection) > 1 else "1"  # Format 1 did not record a user's merges.
    query = f"""SELECT objects.id, size, voted, samples, mentions.record, parsed,
        CASE WHEN samples IS NOT NULL AND {is_tied} THEN objects.record END
        FROM objects JOIN mentions ON mentions.id = founder WHERE objects.id IN {{}}"""
    clusters = {}
    for id_, size, voted, stored, record, parsed, tied_record in select_by_ids(connection, query, live_ids):
        samples = list(map(tuple, from_json(stored))) if stored else [(from_json(record), parsed > 0)]
        entries = [Entry(*sample) for sample in samples]
        if tied_record:
            entries.append(Entry(from_json(tied_record), all(entry.parsed for entry in entries), is_voted=True))
        clusters[id_] = Cluster(size, voted, samples, bool(tied_record), entries)
    return clusters


def read_mentions(
    connection: sqlite3.Connection, live_ids: Iterable[int], *, with_originals: bool = True
) -> list[StoredMention]:
    """Return the objects' mentions, ordered by object and then by arrival."""
    return select_mentions(connection, "object IN {} ORDER BY object, id", live_ids, with_originals)


def read_mentions_by_id(connection: sqlite3.Connection, mention_ids: Iterable[int]) -> list[StoredMention]:
    """Return those of the mentions that exist, in order of arrival."""
    return select_mentions(connection, "id IN {} ORDER BY id", mention_ids)


def select_mentions(
    connection: sqlite3.Connection, condition: str, ids: Iterable[int], with_originals: bool = True
) -> list[StoredMention]:
    """Return the mentions that meet an SQL condition, in which `{}` stands for the ids."""
    rows = select_by_ids(connection, f"SELECT * FROM mentions WHERE {condition}", ids).fetchall()
    originals = read_originals(connection, [row[0] for row in rows if with_originals and not row[2]])
    mentions = []
    for id_, object_id, parsed, source, origin, record in rows:
        id_in_source, text, confidence, *corrected = from_json(origin)
        parts = from_json(record), from_json(source), id_in_source, bool(parsed), text, confidence
        mentions.append(StoredMention(id_, object_id, Mention(*parts, originals.get(id_), any(corrected))))
    return mentions


def encode_mention(mention: Mention) -> EncodedMention:
    """Return the texts in which a mention is stored."""
    origin = mention.id, mention.text, mention.confidence
    original = mention.original and encode_original(mention.original)
    return to_json((*origin, True) if mention.corrected else origin), to_json(mention.record), original


def write_mentions(
    connection: sqlite3.Connection,
    mentions: Iterable[tuple[int, int, Mention]],
    encoded: Mapping[int, EncodedMention] | None = None,
) -> None:
    """Store mentions, given as in `StoredMention`, with their originals, in place of any that have the same ids.

    Some may be `encoded` already, under the `id` of their records.
    """
    rows, originals, encode_source = [], [], cache(to_json)
    for id_, live_id, mention in mentions:
        origin, record, original = (encoded and encoded.get(id(mention.record))) or encode_mention(mention)
        rows.append((id_, live_id, 1 if mention.parsed else 0, encode_source(mention.source), origin, record))
        originals.append((id_, original))
    insert_rows(connection, "INSERT OR REPLACE INTO mentions VALUES {}", rows)
    write_originals(connection, originals)


def read_edits(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    """Return {object: {key: value}} for those of the objects that have edits.

    Merged objects may each have edited one key. Notes and the like are then united; otherwise the later counts.
    """
    edits: dict[int, dict[str, Any]] = {}
    if read_version(connection) > 1:
        query = """SELECT object, key, value FROM mentions CROSS JOIN edits ON mention = mentions.id
            WHERE object IN {} ORDER BY edits.id"""
        for id_, key, value in select_by_ids(connection, query, live_ids):
            key, value, own = from_json(key), from_json(value), edits.setdefault(id_, {})
            is_second = own.get(key) and is_united(key)
            own[key] = unite(key, list(filter(None, (own[key], value)))) if is_second else value
    return edits


def next_id(connection: sqlite3.Connection, table: str) -> int:
    """Return the id of the table's next row. No object's row is deleted, so no object's id is used twice."""
    return int(connection.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])


def read_merges(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, Merge]:
    """Map each of the objects' mentions that is merged for good to its merge."""
    query = "SELECT mention, label, made_by FROM mentions CROSS JOIN merges ON mention = id WHERE object IN {}"
    return {id_: Merge(label, made_by) for id_, label, made_by in select_by_ids(connection, query, live_ids)}


def read_kept_apart(connection: sqlite3.Connection, live_id: int) -> set[int]:
    """Return the objects that this one must never join."""
    return map_kept_apart(connection, [live_id]).get(live_id, set())


def map_kept_apart(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, set[int]]:
    """Map each of the objects that must never join some others to those."""
    apart: dict[int, set[int]] = {}
    for id_, other in select_by_ids(connection, "SELECT object, other FROM apart WHERE object IN {}", live_ids):
        apart.setdefault(id_, set()).add(other)
    return apart


def keep_apart(connection: sqlite3.Connection, live_id: int, others: Iterable[int]) -> None:
    """Record that an object must never join any of the others."""
    keep_pairs_apart(connection, product([live_id], others))


def keep_pairs_apart(connection: sqlite3.Connection, pairs: Iterable[tuple[int, int]]) -> None:
    """Record that the two live objects of each pair must never join."""
    rows = [row for first, second in pairs if first != second for row in ((first, second), (second, first))]
    connection.executemany("INSERT OR IGNORE INTO apart VALUES (?, ?)", rows)


def pass_on_apart(connection: sqlite3.Connection, successors: Mapping[int, Collection[int]]) -> None:
    """Hand each object's keep-apart pairs to its successors: the objects that now hold its mentions."""
    pairs = [(id_, other) for id_, others in map_kept_apart(connection, successors).items() for other in others]
    connection.executemany("DELETE FROM apart WHERE object = ? AND other = ?", pairs + [pair[::-1] for pair in pairs])
    keep_pairs_apart(connection, (new for a, b in pairs for new in product(successors[a], successors.get(b, [b]))))


def absorb(connection: sqlite3.Connection, survivors: Mapping[int, int]) -> None:
    """Merge objects away, each into its survivor. The caller updates the survivors' rows, and the objects' pairs."""
    moves = [(survivor, absorbed) for absorbed, survivor in survivors.items()]
    connection.executemany("UPDATE mentions SET object = ? WHERE object = ?", moves)
    select_by_ids(connection, "UPDATE objects SET size = 0, record = NULL, samples = NULL WHERE id IN {}", survivors)


def rebuild(connection: sqlite3.Connection, schema: Schema, live_id: int) -> list[Sample]:
    """Recompute an object's size, record and samples from its mentions and edits. Store them; return the samples."""
    mentions = [stored.mention for stored in read_mentions(connection, [live_id])]
    samples = choose_samples(mentions)
    stored: tuple[str | None, str | None] = None, None
    edits = read_edits(connection, [live_id]).get(live_id)
    if edits or len(mentions) > 1:
        record = vote(schema, mentions, edits)[0]
        if edits and (record, False) not in samples:  # New mentions may have the user's values, or the overruled ones.
            samples.insert(0, (record, False))
        if schema.columns and len(samples) > MAX_COMPARED:
            # Any mention's value, such as one co-author, may decide a match, yet only some samples are compared. The
            # first always is, so it gets the values of all the mentions.
            samples.insert(0, (record | {CONTEXT: _merge_contexts(schema, mentions)}, samples[0][1]))
        stored = to_json(record), to_json(samples)
    update = "UPDATE objects SET size = ?, voted = ?, record = ?, samples = ? WHERE id = ?"
    connection.execute(update, (len(mentions), len(mentions), *stored, live_id))
    return samples


def _merge_contexts(schema: Schema, mentions: Sequence[Mention]) -> Record:
    """Return the union of the attributes in the mentions' contexts, with the latest values first."""
    names = {attribute.name for attribute in schema.attributes}
    values: dict[str, dict[str, None]] = {}
    for mention in reversed(mentions):
        for key, value in mention.record.get(CONTEXT, {}).items():
            if f"{CONTEXT}.{key}" in names:
                values.setdefault(key, {}).update(dict.fromkeys(plain_texts(value)))
    return {key: list(texts)[:_MAX_CONTEXT_VALUES] for key, texts in values.items()}


def choose_samples(mentions: Sequence[Mention]) -> list[Sample]:
    """Choose distinct records: imported ones first, and then by the summed confidence of their mentions."""
    by_record: dict[tuple[str, bool], list[Mention]] = {}
    for mention in mentions:
        by_record.setdefault((canonical_json(mention.record), mention.parsed), []).append(mention)
    groups = sorted(
        by_record.values(), key=lambda group: (group[0].parsed, -sum(mention.confidence for mention in group))
    )
    return [(group[0].record, group[0].parsed) for group in groups[:MAX_SAMPLES]]
