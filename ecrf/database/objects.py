"""The rows of objects and their mentions. Every function works inside the caller's transaction."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ecrf.database.matching.base import plain_texts
from ecrf.database.matching.decision import MOST_COMPARED
from ecrf.database.matching.schema import CONTEXT, Profile, Schema
from ecrf.database.mentions import Mention, canonical_json, from_json, to_json
from ecrf.database.voting import vote
from ecrf.datatypes import Record

MOST_SAMPLES = 16
# A larger object is voted on again only once it has grown by an eighth, so that a mention costs constant time.
_ALWAYS_VOTED = 16
_MOST_CONTEXT = 300  # the latest values under each key

Sample = tuple[Record, bool]  # a mention's record, and whether it was parsed


@dataclass(slots=True)
class Cluster:
    """What matching needs of a live object."""

    size: int
    voted: int
    samples: list[Sample]
    _profiles: list[Profile] = field(default_factory=list)

    def profiles(self, schema: Schema) -> list[Profile]:
        for record, parsed in self.samples[len(self._profiles) :]:
            self._profiles.append(schema.profile(record, parsed=parsed))
        return self._profiles

    def admit(self, sample: Sample) -> bool:
        """Whether it became a sample. There is always room for a first import."""
        room = len(self.samples) < MOST_SAMPLES or (not sample[1] and all(parsed for _, parsed in self.samples))
        if room and sample not in self.samples:
            self.samples.append(sample)
            return True
        return False

    def needs_vote(self) -> bool:
        return self.size <= _ALWAYS_VOTED or 8 * self.size >= 9 * self.voted


def among(connection: sqlite3.Connection, query: str, ids: Iterable[int]) -> sqlite3.Cursor:
    """Run a query in which `{}` stands for the list of ids."""
    return connection.execute(query.format("(SELECT value FROM json_each(?))"), (to_json(list(ids)),))


def resolve(connection: sqlite3.Connection, ids: Iterable[int]) -> dict[int, int]:
    """The live object of each id that was ever given out."""
    query = """SELECT id, CASE size WHEN 0 THEN (SELECT object FROM mentions WHERE id = founder) ELSE id END
        FROM objects WHERE id IN {}"""
    return dict(among(connection, query, ids))


def records(connection: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Record]:
    query = """SELECT asked.id, coalesce(live.record, mentions.record) FROM objects AS asked
        JOIN mentions ON mentions.id = asked.founder JOIN objects AS live ON live.id = mentions.object
        WHERE asked.id IN {}"""
    return {id_: own_record(record) for id_, record in among(connection, query, ids)}


def own_record(stored: str) -> Record:
    """An object of one mention has that mention's record, less its context."""
    record: Record = from_json(stored)
    record.pop(CONTEXT, None)
    return record


def clusters(connection: sqlite3.Connection, live_ids: Iterable[int]) -> dict[int, Cluster]:
    query = """SELECT objects.id, size, voted, samples, mentions.record, parsed
        FROM objects JOIN mentions ON mentions.id = founder WHERE objects.id IN {}"""
    return {
        id_: Cluster(
            size, voted, list(map(tuple, from_json(samples))) if samples else [(from_json(record), parsed > 0)]
        )
        for id_, size, voted, samples, record, parsed in among(connection, query, live_ids)
    }


def mentions_of(connection: sqlite3.Connection, live_ids: Iterable[int]) -> Iterator[tuple[int, Mention]]:
    """(object, mention), by object and then in order of arrival."""
    query = "SELECT object, parsed, source, origin, record FROM mentions WHERE object IN {} ORDER BY object, id"
    for object_id, parsed, source, origin, record in among(connection, query, live_ids):
        own_id, text, confidence = from_json(origin)
        yield object_id, Mention(from_json(record), from_json(source), own_id, bool(parsed), text, confidence)


def mention_row(number: int, object_id: int, mention: Mention) -> tuple[int, int, bool, str, str, str]:
    origin = [mention.id, mention.text, mention.confidence]
    return number, object_id, mention.parsed, to_json(mention.source), to_json(origin), to_json(mention.record)


def next_id(connection: sqlite3.Connection, table: str) -> int:
    """Rows are never deleted, so no id is given out twice."""
    return int(connection.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])


def kept_apart(connection: sqlite3.Connection, live_id: int) -> set[int]:
    return {other for (other,) in connection.execute("SELECT other FROM apart WHERE object = ?", (live_id,))}


def keep_apart(connection: sqlite3.Connection, live_id: int, others: Iterable[int]) -> None:
    pairs = [pair for other in others for pair in ((live_id, other), (other, live_id))]
    connection.executemany("INSERT OR IGNORE INTO apart VALUES (?, ?)", pairs)


def absorb(connection: sqlite3.Connection, survivor: int, absorbed: int) -> None:
    """Hand over the mentions, and the bars on joining others. The survivor's own row is left to the caller."""
    connection.execute("UPDATE mentions SET object = ? WHERE object = ?", (survivor, absorbed))
    connection.execute("UPDATE objects SET size = 0, record = NULL, samples = NULL WHERE id = ?", (absorbed,))
    others = kept_apart(connection, absorbed)
    pairs = [pair for other in others for pair in ((absorbed, other), (other, absorbed))]
    connection.executemany("DELETE FROM apart WHERE object = ? AND other = ?", pairs)
    keep_apart(connection, survivor, others - {survivor})


def recount(connection: sqlite3.Connection, schema: Schema, live_id: int) -> list[Sample]:
    """Write an object's row afresh from all of its mentions, and return its samples."""
    mentions = [mention for _, mention in mentions_of(connection, [live_id])]
    samples = _choose_samples(mentions)
    stored: tuple[str | None, str | None] = None, None
    if mentions[1:]:
        record = vote(schema, mentions)[0]
        if schema.columns and len(samples) > MOST_COMPARED:
            # Not every sample is compared, but the first always is, and a value of any mention may be the evidence.
            samples.insert(0, (record | {CONTEXT: _whole_context(mentions)}, samples[0][1]))
        stored = to_json(record), to_json(samples)
    update = "UPDATE objects SET size = ?, voted = ?, record = ?, samples = ? WHERE id = ?"
    connection.execute(update, (len(mentions), len(mentions), *stored, live_id))
    return samples


def _whole_context(mentions: Sequence[Mention]) -> Record:
    gathered: dict[str, dict[str, None]] = {}
    for mention in reversed(mentions):
        for key, value in mention.record.get(CONTEXT, {}).items():
            gathered.setdefault(key, {}).update(dict.fromkeys(plain_texts(value)))
    return {key: list(texts)[:_MOST_CONTEXT] for key, texts in gathered.items()}


def _choose_samples(mentions: Sequence[Mention]) -> list[Sample]:
    """Distinct records: imports first, then the commonest and surest."""
    alike: dict[tuple[str, bool], list[Mention]] = {}
    for mention in mentions:
        alike.setdefault((canonical_json(mention.record), mention.parsed), []).append(mention)
    groups = sorted(alike.values(), key=lambda group: (group[0].parsed, -sum(each.confidence for each in group)))
    return [(group[0].record, group[0].parsed) for group in groups[:MOST_SAMPLES]]
