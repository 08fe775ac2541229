"""Adds a batch of mentions. Each joins the object that it matches, or founds a new one."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from ecrf.database import objects
from ecrf.database.matching.decision import identify
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import digest_mention, to_json
from ecrf.database.objects import Cluster, Sample, StoredMention
from ecrf.database.search import segments, terms
from ecrf.database.search.candidates import MAX_CANDIDATES, CandidateIndex, SearchKeys, make_search_keys
from ecrf.database.search.index import TextIndex
from ecrf.datatypes import Mention
from ecrf.text.folding import fold

_SignedText = tuple[str, int]  # the `text` and `signature` of a record's search keys


class Added(NamedTuple):
    """The outcome of adding one batch."""

    objects: list[int]  # the live object of each mention
    new_mentions: int
    new_objects: int


def add_batch(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    mentions: Sequence[Mention],
    digests: Sequence[bytes] = (),
    *,
    parents: Sequence[int] = (),
) -> Added:
    """Link the mentions into objects and store them, skipping any whose digest is already stored.

    `digests` replaces the mentions' default digests. If the mentions are parts of blocks, `parents` identifies each
    one's block. Parts of one block, such as the authors of one paper, never join each other.
    """
    digests = digests or [digest_mention(schema.name, mention) for mention in mentions]
    return _Batch(connection, schema, index).add(mentions, digests, parents)


class _Batch:
    """The working state of one batch. Objects are changed in memory as mentions are placed, and written at the end."""

    def __init__(self, connection: sqlite3.Connection, schema: Schema, index: CandidateIndex) -> None:
        self._connection, self._schema, self._index = connection, schema, index
        self._clusters: dict[int, Cluster] = {}  # the candidates and the new objects
        self._first_object = objects.next_id(connection, "objects")
        self._first_mention = objects.next_id(connection, "mentions")
        self._assignments: list[int] = []  # the object of each new mention, which may since have been merged away
        self._founders: list[int] = []  # the position in `_assignments` of each new object's first mention
        self._merged_into: dict[int, int] = {}
        self._grown: set[int] = set()  # objects that a mention has joined
        self._parents: dict[int, set[int]] = {}  # for each object, the batch's blocks of which it holds a part
        self._index_entries: list[tuple[int, SearchKeys]] = []
        self._near_misses: list[tuple[int, int, float]] = []

    def add(self, mentions: Sequence[Mention], digests: Sequence[bytes], parents: Sequence[int]) -> Added:
        query = "SELECT object FROM digests JOIN mentions ON id = mention WHERE digest = ?"
        object_of = {
            digest: row[0] for digest in digests if (row := self._connection.execute(query, (digest,)).fetchone())
        }
        new = {digest: mention for digest, mention in zip(digests, mentions, strict=True) if digest not in object_of}
        if new:
            parent_of = dict(zip(digests, parents, strict=False))
            self._place_all(list(new.values()), list(map(parent_of.get, new)))
            self._write(new)
        object_of.update(zip(new, self._assignments, strict=True))
        return Added([self._follow_merges(object_of[digest]) for digest in digests], len(new), len(self._founders))

    def _place_all(self, mentions: list[Mention], parents: list[int | None]) -> None:
        """Find each mention's candidates, in the database and earlier in the batch, and place the mentions in order."""
        all_keys = [make_search_keys(self._schema, mention.record, mention.parsed) for mention in mentions]
        all_candidates = self._find_stored_candidates(mentions, all_keys)
        self._clusters = objects.read_clusters(self._connection, set().union(*all_candidates))
        # The index does not hold this batch yet, so `recent` lists its latest objects under each text and exact key.
        recent: dict[_SignedText | int, list[int]] = {}
        similar = _find_similar_texts(all_keys)
        for mention, keys, candidates, parent in zip(mentions, all_keys, all_candidates, parents, strict=True):
            for key in (*similar.get((keys.text, keys.signature), ()), *keys.exact):
                candidates.update(recent.get(key, ()))
            object_id = self._place(mention, keys, set(map(self._follow_merges, candidates)), parent)
            mention_keys: list[_SignedText | int] = [(keys.text, keys.signature), *keys.exact]
            for key in mention_keys:
                if object_id not in (latest := recent.setdefault(key, [])):
                    latest.append(object_id)
                    del latest[:-MAX_CANDIDATES]

    def _find_stored_candidates(self, mentions: list[Mention], all_keys: list[SearchKeys]) -> list[set[int]]:
        """Search by each record's keys, and also by its block's whole text, in case the title was wrongly extracted."""
        candidates = self._index.find_candidates(all_keys)
        block_keys = {
            position: SearchKeys(fold(mention.text), (), all_keys[position].signature, parsed=False)
            for position, mention in enumerate(mentions)
            if mention.text
        }
        for position, ids in zip(block_keys, self._index.find_candidates(list(block_keys.values())), strict=True):
            candidates[position] |= ids
        return candidates

    def _place(self, mention: Mention, keys: SearchKeys, candidates: set[int], parent: int | None) -> int:
        """Add the mention to the candidates that it matches, or to a new object, and return the object's id."""
        schema, sample = self._schema, (mention.record, mention.parsed)
        matches: list[int] = []
        near_misses: list[tuple[int, float]] = []
        matching_siblings: set[int] = set()
        if candidates:
            profiles = {id_: self._clusters[id_].profiles(schema) for id_ in sorted(candidates)}
            profile = schema.profile(mention.record, parsed=mention.parsed)
            decision = identify(schema, profile, profiles)
            # A sibling holds another part of the same block. If one matches, decide again without the siblings.
            siblings = {id_ for id_ in candidates if parent in self._parents.get(id_, ())}
            if matching_siblings := siblings.intersection(decision.matches):
                decision = identify(schema, profile, {id_: profiles[id_] for id_ in profiles if id_ not in siblings})
            matches = list(objects.drop_kept_apart(self._connection, decision.matches))
            near_misses = [(id_, probability) for id_, probability in decision.near_misses if id_ not in siblings]
        if matches:
            object_id = self._merge(matches)
            self._clusters[object_id].size += 1
            if self._clusters[object_id].add_sample(sample):
                self._index_entries.append((object_id, keys))
        else:
            object_id = self._first_object + len(self._founders)
            self._founders.append(len(self._assignments))
            self._clusters[object_id] = Cluster(1, 1, [sample])
            self._index_entries.append((object_id, keys))
        if parent is not None:
            self._parents.setdefault(object_id, set()).add(parent)
            objects.keep_apart(self._connection, object_id, matching_siblings)
        self._near_misses += [(object_id, other, probability) for other, probability in near_misses]
        self._assignments.append(object_id)
        return object_id

    def _merge(self, ids: list[int]) -> int:
        """Merge one or more objects into the oldest, and return its id."""
        survivor, *others = sorted(ids)
        cluster = self._clusters[survivor]
        for other in others:
            objects.absorb(self._connection, survivor, other)
            self._merged_into[other] = survivor
            absorbed = self._clusters.pop(other)
            cluster.size += absorbed.size
            if other in self._parents:
                self._parents.setdefault(survivor, set()).update(self._parents.pop(other))
            for sample in absorbed.samples:
                cluster.add_sample(sample)
        self._grown.add(survivor)
        return survivor

    def _follow_merges(self, id_: int) -> int:
        while id_ in self._merged_into:
            id_ = self._merged_into[id_]
        return id_

    def _write(self, new: dict[bytes, Mention]) -> None:
        """Store the new mentions, given by digest, with their objects, index entries, term counts and near misses."""
        connection, schema, mentions = self._connection, self._schema, list(new.values())
        mention_ids = range(self._first_mention, self._first_mention + len(new))
        live_ids = map(self._follow_merges, self._assignments)
        objects.write_mentions(connection, list(map(StoredMention, mention_ids, live_ids, mentions)))
        connection.executemany("INSERT INTO digests VALUES (?, ?)", sorted(zip(new, mention_ids, strict=True)))
        connection.executemany(
            "INSERT INTO objects VALUES (?, ?, ?, ?, 1, NULL, NULL)",
            [
                (id_, schema.name, mention_ids[founder], int(id_ not in self._merged_into))
                for id_, founder in enumerate(self._founders, self._first_object)
            ],
        )
        for id_ in sorted(self._grown - self._merged_into.keys()):
            self._index_entries += [(id_, make_search_keys(schema, *sample)) for sample in self._update_object(id_)]
        self._index.add((self._follow_merges(id_), keys) for id_, keys in self._index_entries)
        self._index.counts.add(terms.make_term_keys(schema, [mentions[founder].record for founder in self._founders]))
        upsert = """INSERT INTO doubts VALUES (?, ?, ?)
            ON CONFLICT (object, other) DO UPDATE SET probability = max(probability, excluded.probability)"""
        connection.executemany(upsert, self._near_misses)

    def _update_object(self, id_: int) -> list[Sample]:
        """Write the row of an object that has grown, and return any samples of it that are not yet indexed."""
        cluster = self._clusters[id_]
        if cluster.needs_vote():
            samples = objects.rebuild(self._connection, self._schema, id_)
            return [sample for sample in samples if sample not in cluster.samples]
        update = "UPDATE objects SET size = ?, samples = ? WHERE id = ?"
        self._connection.execute(update, (cluster.size, to_json(cluster.samples), id_))
        return []


def _find_similar_texts(batch: Sequence[SearchKeys]) -> dict[_SignedText, set[_SignedText]]:
    """Map each text of a batch to itself and to the batch's similar texts, by way of a temporary index.

    The relation is made symmetric, so that it does not matter which of two mentions comes first.
    """
    keys_of = {(keys.text, keys.signature): keys for keys in batch if keys.text}
    similar = {signed: {signed} for signed in keys_of}
    if len(signed_texts := list(keys_of)) > 1:
        texts = [text for text, _ in signed_texts]
        with closing(sqlite3.connect(":memory:")) as scratch:
            segments.create_tables(scratch)
            index = TextIndex(scratch, "batch")
            index.add(range(len(texts)), texts)
            all_hits = index.search(texts, MAX_CANDIDATES)
        for (signed, keys), hits in zip(keys_of.items(), all_hits, strict=True):
            for position, score in hits:
                if (other := signed_texts[position]) is not signed and keys.is_candidate(other[1], score):
                    similar[signed].add(other)
                    similar[other].add(signed)
    return similar
