"""Adding a batch of mentions: each joins the objects that it describes, or founds a new one."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing

from ecrf.database import objects
from ecrf.database.matching.decision import Decision, identify
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import Mention, digest, to_json
from ecrf.database.objects import Cluster, Sample
from ecrf.database.search import segments, terms
from ecrf.database.search.candidates import CANDIDATES, Catalogue, Handles, handles
from ecrf.database.search.index import TextIndex
from ecrf.text.folding import fold

_Marked = tuple[str, int]  # a text, and its record's marks


class Addition:
    """One batch, inside the caller's transaction. Objects are changed in memory, and written at the end."""

    def __init__(self, connection: sqlite3.Connection, schema: Schema, catalogue: Catalogue) -> None:
        self._connection, self._schema, self._catalogue = connection, schema, catalogue
        self._clusters: dict[int, Cluster] = {}
        self._first_object = objects.next_id(connection, "objects")
        self._first_mention = objects.next_id(connection, "mentions")
        self._placed: list[int] = []  # the object of each new mention, which may since have been absorbed
        self._founders: list[int] = []  # the position in `_placed` of each new object's first mention
        self._successors: dict[int, int] = {}
        self._grown: set[int] = set()
        self._wholes: dict[int, set[int]] = {}  # the batch's blocks of which each object has a part
        self._entries: list[tuple[int, Handles]] = []
        self._doubts: list[tuple[int, int, float]] = []

    def run(
        self, mentions: Sequence[Mention], digests: Sequence[bytes] = (), *, wholes: Sequence[int] = ()
    ) -> tuple[list[int], int, int]:
        """Each mention's object, the number of new mentions, and the number of those that founded an object.

        `wholes` names the block that each mention is a part of. Parts of one block never join each other.
        """
        digests = digests or [digest(self._schema.name, mention) for mention in mentions]
        query = "SELECT object FROM digests JOIN mentions ON id = mention WHERE digest = ?"
        known = {each: row[0] for each in digests if (row := self._connection.execute(query, (each,)).fetchone())}
        new = {each: mention for each, mention in zip(digests, mentions, strict=True) if each not in known}
        if new:
            whole_of = dict(zip(digests, wholes, strict=False))
            self._place_all(list(new.values()), list(map(whole_of.get, new)))
            self._write(new)
        known.update(zip(new, self._placed, strict=True))
        return [self._live(known[each]) for each in digests], len(new), len(self._founders)

    def _place_all(self, mentions: list[Mention], wholes: list[int | None]) -> None:
        wanted = [handles(self._schema, mention.record, mention.parsed) for mention in mentions]
        stored = self._catalogue.candidates(wanted)
        # A title that was cut in the wrong place still lies within its block.
        blocks = {
            at: Handles(fold(each.text), (), wanted[at].marks, False) for at, each in enumerate(mentions) if each.text
        }
        for position, ids in zip(blocks, self._catalogue.candidates(list(blocks.values())), strict=True):
            stored[position] |= ids
        self._clusters = objects.clusters(self._connection, set().union(*stored))
        similar = _similar_texts(wanted)
        recent: dict[_Marked | int, list[int]] = {}  # the batch's latest objects under each text and key
        for mention, own, ids, whole in zip(mentions, wanted, stored, wholes, strict=True):
            for near in (*similar.get((own.text, own.marks), ()), *own.keys):
                ids.update(recent.get(near, ()))
            placed = self._place(mention, own, set(map(self._live, ids)), whole)
            own_handles: list[_Marked | int] = [(own.text, own.marks), *own.keys]
            for handle in own_handles:
                if placed not in (latest := recent.setdefault(handle, [])):
                    latest.append(placed)
                    del latest[:-CANDIDATES]

    def _place(self, mention: Mention, own: Handles, candidates: set[int], whole: int | None) -> int:
        schema, sample = self._schema, (mention.record, mention.parsed)
        joined: list[int] = []
        doubtful: Sequence[tuple[int, float]] = ()
        siblings: set[int] = set()  # the objects of the block's other parts that this one resembles
        if candidates:
            profiles = {id_: self._clusters[id_].profiles(schema) for id_ in sorted(candidates)}
            profile = schema.profile(mention.record, parsed=mention.parsed)
            decision = identify(schema, profile, profiles)
            if whole is not None:
                taken = {id_ for id_ in candidates if whole in self._wholes.get(id_, ())}
                if siblings := taken.intersection(decision.join):
                    decision = identify(schema, profile, {id_: profiles[id_] for id_ in profiles if id_ not in taken})
                decision = Decision(decision.join, tuple(pair for pair in decision.doubtful if pair[0] not in taken))
            joined, doubtful = list(self._not_split(decision.join)), decision.doubtful
        if joined:
            placed = self._join(joined)
            self._clusters[placed].size += 1
            if self._clusters[placed].admit(sample):
                self._entries.append((placed, own))
        else:
            placed = self._first_object + len(self._founders)
            self._founders.append(len(self._placed))
            self._clusters[placed] = Cluster(1, 1, [sample])
            self._entries.append((placed, own))
        if whole is not None:
            self._wholes.setdefault(placed, set()).add(whole)
            objects.keep_apart(self._connection, placed, siblings)
        self._doubts += [(placed, other, probability) for other, probability in doubtful]
        self._placed.append(placed)
        return placed

    def _not_split(self, ids: Sequence[int]) -> Iterator[int]:
        """The objects, best first, less any that a user has parted from a better one."""
        barred: set[int] = set()
        for id_ in ids:
            if id_ not in barred:
                yield id_
                if ids[1:]:
                    barred |= objects.kept_apart(self._connection, id_)

    def _join(self, ids: list[int]) -> int:
        survivor, *others = sorted(ids)
        cluster = self._clusters[survivor]
        for other in others:
            objects.absorb(self._connection, survivor, other)
            self._successors[other] = survivor
            absorbed = self._clusters.pop(other)
            cluster.size += absorbed.size
            if other in self._wholes:
                self._wholes.setdefault(survivor, set()).update(self._wholes.pop(other))
            for sample in absorbed.samples:
                cluster.admit(sample)
        self._grown.add(survivor)
        return survivor

    def _live(self, id_: int) -> int:
        while id_ in self._successors:
            id_ = self._successors[id_]
        return id_

    def _write(self, new: dict[bytes, Mention]) -> None:
        connection, schema, mentions = self._connection, self._schema, list(new.values())
        numbers = range(self._first_mention, self._first_mention + len(new))
        rows = map(objects.mention_row, numbers, map(self._live, self._placed), mentions)
        connection.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?)", rows)
        connection.executemany("INSERT INTO digests VALUES (?, ?)", sorted(zip(new, numbers, strict=True)))
        founded = list(enumerate(self._founders, self._first_object))
        connection.executemany(
            "INSERT INTO objects VALUES (?, ?, ?, ?, 1, NULL, NULL)",
            [(id_, schema.name, numbers[at], int(id_ not in self._successors)) for id_, at in founded],
        )
        for id_ in sorted(self._grown - self._successors.keys()):
            self._entries += [(id_, handles(schema, *sample)) for sample in self._update(id_)]
        self._catalogue.enter((self._live(id_), each) for id_, each in self._entries)
        self._catalogue.counts.add(terms.term_keys(schema, [mentions[at].record for at in self._founders]))
        upsert = """INSERT INTO doubts VALUES (?, ?, ?)
            ON CONFLICT (object, other) DO UPDATE SET probability = max(probability, excluded.probability)"""
        connection.executemany(upsert, self._doubts)

    def _update(self, id_: int) -> list[Sample]:
        """Write the row of an object that has grown, and return the samples that it has gained by a vote."""
        cluster = self._clusters[id_]
        if cluster.needs_vote():
            samples = objects.recount(self._connection, self._schema, id_)
            return [sample for sample in samples if sample not in cluster.samples]
        update = "UPDATE objects SET size = ?, samples = ? WHERE id = ?"
        self._connection.execute(update, (cluster.size, to_json(cluster.samples), id_))
        return []


def _similar_texts(batch: Sequence[Handles]) -> dict[_Marked, set[_Marked]]:
    """For each text, itself and the others like it. The relation is made mutual, so either may come first."""
    distinct = {(each.text, each.marks): each for each in batch if each.text}
    similar = {marked: {marked} for marked in distinct}
    if len(listed := list(distinct)) > 1:
        texts = [text for text, _ in listed]
        with closing(sqlite3.connect(":memory:")) as scratch:
            segments.create_tables(scratch)
            index = TextIndex(scratch, "batch")
            index.add(range(len(texts)), texts)
            found = index.search(texts, CANDIDATES)
        for (marked, each), hits in zip(distinct.items(), found, strict=True):
            for position, score in hits:
                if (other := listed[position]) is not marked and each.admits(other[1], score):
                    similar[marked].add(other)
                    similar[other].add(marked)
    return similar
