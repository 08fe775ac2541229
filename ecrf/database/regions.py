"""Loads the part of a database that a change bears on, and decides it again. regrouping.py stores the outcome.

A stored object takes part in one of three ways:

    opened    Its mentions are decided one by one, as new ones are, so that a wrong merge comes undone.
    active    It stays whole, is represented by its samples, and may be merged.
    frozen    It stays as it is, and is there only as a rival, or for its doubts and versions to be brought up to date.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from ecrf.database import near_pairs, objects, relations
from ecrf.database.citing import list_citing_pairs
from ecrf.database.clustering import are_equal, connect_similar, join_equal
from ecrf.database.lookahead import Lookahead
from ecrf.database.matching.decision import MATCH_ODDS, NEAR_MISS_ODDS, Grouping
from ecrf.database.matching.groups import CitationEnd, Entry, Group, pair_up
from ecrf.database.matching.schema import UNRELATED, Schema
from ecrf.database.mentions import select_by_ids
from ecrf.database.near_pairs import NearPair
from ecrf.database.objects import Cluster, StoredMention
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.keys import MAX_CANDIDATES, SearchKeys, make_search_keys
from ecrf.database.voting import vote
from ecrf.text.folding import fold

NEW = 0  # the object of a mention that is not stored yet


class Region:
    """Some mentions and objects of one schema. Name them with `add`, `open`, `activate` or `freeze`, then `decide`."""

    def __init__(
        self, connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, lookahead: Lookahead | None = None
    ) -> None:
        self.connection, self.schema, self.index = connection, schema, index
        self.grouping, self.lookahead = Grouping(schema), lookahead or Lookahead()
        self.mentions: dict[Entry, StoredMention] = {}  # the new ones, and those of the opened objects
        self.keys: dict[Entry, SearchKeys] = {}  # of those
        self.clusters: dict[int, Cluster] = {}  # the objects whose samples have been read
        self.opened: dict[int, list[Entry]] = {}
        self.whole: dict[int, list[Entry]] = {}  # the samples of the active and the frozen objects
        self.apart: dict[int, set[int]] = {}  # for those of the region's objects that are kept apart from others
        self.former_pairs: list[NearPair] = []  # the stored pairs that are decided again
        self.inferred_merges: list[list[Entry]] = []  # the mentions that a user may have merged in format 1
        # The keys of the parsed blocks' whole texts, which find a work if its title was wrongly extracted.
        self._block_keys: list[tuple[Entry, SearchKeys]] = []
        self._active: set[int] = set()
        self._frozen: set[int] = set()
        self._parents: dict[Entry, int] = {}
        self._ties: list[list[Entry]] = []
        self._candidates: dict[Entry, list[int]] = {}
        self._matches: dict[Entry, list[int]] = {}

    def add(self, mentions: Iterable[StoredMention], parents: Iterable[int] = ()) -> list[Entry]:
        """Take in mentions. If they are parts of blocks, `parents` identifies each one's block."""
        entries = {Entry(each.mention.record, each.mention.parsed): each for each in mentions}
        self.mentions |= entries
        self.keys |= self.lookahead.make_keys(self.schema, entries)
        self.lookahead.recall_scores(self.grouping, entries)
        self._block_keys += [
            (entry, SearchKeys(fold(stored.mention.text), (), self.keys[entry].signature, parsed=False))
            for entry, stored in entries.items()
            if stored.mention.text
        ]
        self._parents.update(zip(entries, parents, strict=False))
        return list(entries)

    def open(self, live_ids: Collection[int]) -> None:
        """Take in the mentions of objects, of which those that a user has merged stay together."""
        merges = objects.read_merges(self.connection, live_ids)
        edits = objects.read_edits(self.connection, live_ids)
        query = "SELECT DISTINCT mention FROM mentions CROSS JOIN edits ON mention = mentions.id WHERE object IN {}"
        edited = {id_ for (id_,) in select_by_ids(self.connection, query, edits)}
        parts: list[Entry] = []
        mentions = objects.read_mentions(self.connection, live_ids, with_originals=False)  # They take much memory.
        for id_, stored in groupby(mentions, attrgetter("object")):
            entries = self.opened[id_] = self.add(stored)
            parts += [entry for entry in entries if entry.parsed and not self.mentions[entry].mention.text]
            ties: dict[tuple[str, int], list[Entry]] = {}
            inferred: dict[int, list[Entry]] = {}
            for entry in entries:
                if merge := merges.get(mention_id := self.mentions[entry].id):
                    ties.setdefault(("merge", merge.label), []).append(entry)
                    if merge.made_by == "unknown":
                        inferred.setdefault(merge.label, []).append(entry)
                elif mention_id in edited:
                    ties["edit", mention_id] = [entry]
            self.inferred_merges += inferred.values()
            for tied in ties.values():
                is_edited = any(self.mentions[entry].id in edited for entry in tied)
                entries.insert(0, self._tie(tied, entries, edits[id_] if is_edited else None))
        self._read_parents(parts)

    def _read_parents(self, parts: Iterable[Entry]) -> None:
        """Note the blocks that stored parts came from."""
        by_id = {self.mentions[entry].id: entry for entry in parts}
        for id_, parent in relations.find_parents(self.connection, self.schema.name, by_id).items():
            self._parents[by_id[id_]] = parent

    def _tie(self, tied: list[Entry], others: list[Entry], edits: Mapping[str, Any] | None) -> Entry:
        """Keep mentions together with the record that the user made of them, which may come back in an export.

        Return that record's entry. Those of the object's other mentions that an edit overrules are kept with it too.
        """
        voters = objects.read_mentions_by_id(self.connection, [self.mentions[entry].id for entry in tied])
        record = vote(self.schema, [voter.mention for voter in voters], edits)[0]
        made = Entry(
            record, not edits and all(entry.parsed for entry in tied), is_voted=not edits, is_edited=bool(edits)
        )
        self.keys[made] = make_search_keys(self.schema, made.record, made.parsed)
        differ = self.grouping.differ
        overruled = [entry for entry in others if differ(made, entry) and not differ(tied[0], entry)] if edits else []
        self._ties.append([made, *tied, *overruled])
        return made

    def activate(self, live_ids: Iterable[int]) -> None:
        """Let objects join those that they are in doubt with, if nothing now stands in the way."""
        self._active.update(live_ids)

    def freeze(self, live_ids: Iterable[int]) -> None:
        """Have the doubts and versions of objects brought up to date."""
        self._frozen.update(live_ids)

    def search(self) -> None:
        """Find the stored objects that the mentions match or resemble, and open those that they cast doubt on."""
        searches = [*self.keys.items(), *self._block_keys]
        found: dict[Entry, set[int]] = {}
        for (entry, _), ids in zip(searches, self.index.find_candidates([keys for _, keys in searches]), strict=True):
            if ids and (ids := {id_ for id_ in ids if id_ not in self.opened}):
                found.setdefault(entry, set()).update(ids)
        self._read_clusters(set().union(*found.values()))
        samples_of = ((entry, self.clusters[id_].entries) for entry, ids in found.items() for id_ in ids)
        self.lookahead.score_ahead(self.grouping, ((entry, each) for entry, samples in samples_of for each in samples))
        arrivals: Counter[int] = Counter()
        contested = set()
        for entry, ids in found.items():
            for id_ in sorted(ids):
                samples = self.clusters[id_].entries
                if (best := max(self.grouping.screen(entry, sample) for sample in samples)) > UNRELATED:
                    self._candidates.setdefault(entry, []).append(id_)
                if best >= NEAR_MISS_ODDS and self.grouping.are_references([entry]):
                    self._active.add(id_)
                if best >= MATCH_ODDS or any(are_equal(sample, entry) for sample in samples):
                    self._matches.setdefault(entry, []).append(id_)
                    arrivals[id_] += 1
                    if len(samples) > 1 and any(self.grouping.differ(entry, sample) for sample in samples):
                        contested.add(id_)
        self._active.update(arrivals)
        # A large object is opened as seldom as it is voted on, so that a mention takes amortised constant time.
        if due := [id_ for id_ in contested if self.clusters[id_].needs_vote(arrivals[id_])]:
            self.open(due)

    def decide(self) -> None:
        """Group the region's entries."""
        grouping = self.grouping
        loaded = self._load_neighbours()
        self.apart = objects.map_kept_apart(self.connection, loaded)
        self.whole = {id_: self.clusters[id_].entries for id_ in sorted(loaded - self.opened.keys())}
        self._add_groups()
        self._ban_cited(loaded)
        for first, *others in self._ties:
            for other in others:
                grouping.tie(first, other)
        for entry, ids in self._matches.items():
            self._join_own_object(entry, ids)
        for entry, ids in self._candidates.items():
            for sample in (sample for id_ in ids for sample in self._get_samples(id_)):
                grouping.connect(entry, sample)
        for first_id, second_id, _ in self.former_pairs:
            for pair in pair_up(self._get_samples(first_id), self._get_samples(second_id)):
                grouping.connect(*pair)
        connect_similar(grouping, self.keys, self._block_keys, lookahead=self.lookahead)
        grouping.agglomerate()

    def list_siblings(self) -> list[tuple[Group, Group]]:
        """List the pairs of groups that are alike, but hold two parts of one block."""
        neighbours = self.grouping.iter_neighbours() if self._parents else ()
        return [(a, b) for a, b, _ in neighbours if any(isinstance(label, tuple) for label in a.labels & b.labels)]

    def _load_neighbours(self) -> set[int]:
        """Read the objects that the region's own are close to, and return the ids of all that take part."""
        self._active.update(self.opened)
        pairs = near_pairs.read_pairs(self.connection, self._active | self._frozen)
        held = [pair for pair in _choose_closest(pairs, self._active) if pair.is_held]
        if waiting := {id_ for pair in held for id_ in pair[:2]} - self._active:
            self._active |= waiting
            pairs = list(dict.fromkeys(pairs + near_pairs.read_pairs(self.connection, waiting)))
        loaded = self._active.union(*self._candidates.values())
        loaded.update(id_ for pair in _choose_closest(pairs, self._active | self._frozen) for id_ in pair[:2])
        self.former_pairs = [pair for pair in pairs if loaded.issuperset(pair[:2])]
        self._read_clusters(loaded - self.opened.keys())
        return loaded

    def _add_groups(self) -> None:
        """Give each mention and each whole object a group, with labels for what it must not join."""
        bans = {id_: (frozenset([id_]), frozenset(others)) for id_, others in self.apart.items()}
        for entry, stored in self.mentions.items():
            if stored.object == NEW:
                self._add_lone_group(entry)
        for id_, entries in self.opened.items():
            for entry in entries:
                self._add_lone_group(entry, *bans.get(id_, ()))
        for id_, samples in self.whole.items():
            group = Group(list(samples), self.clusters[id_].size, *bans.get(id_, ()))
            group.is_tied, group.is_frozen = self.clusters[id_].is_tied, id_ not in self._active
            self.grouping.add(group)

    def _add_lone_group(
        self, entry: Entry, labels: frozenset[Hashable] = frozenset(), bans: frozenset[Hashable] = frozenset()
    ) -> None:
        if entry in self._parents:
            block = {("block", self._parents[entry])}
            labels, bans = labels | block, bans | block
        self.grouping.add(Group([entry], 1, labels, bans))

    def _ban_cited(self, live_ids: set[int]) -> None:
        """Keep the group of each paper from those of its references."""
        if not (pairs := list_citing_pairs(self.connection, live_ids)):
            return
        entry_of = {stored.id: entry for entry, stored in self.mentions.items()}
        ends: dict[Group, set[CitationEnd]] = {}
        for paper, paper_object, reference, reference_object in pairs:
            for id_, live_id in ((paper, paper_object), (reference, reference_object)):
                group = self.grouping.group_of[entry_of.get(id_) or self.whole[live_id][0]]
                ends.setdefault(group, set()).add(CitationEnd(paper, id_ == reference))
        for group, labels in ends.items():
            group.labels |= labels
            group.bans |= {CitationEnd(label.paper, not label.is_reference) for label in labels}

    def _join_own_object(self, entry: Entry, ids: list[int]) -> None:
        """Join a mention to a match that has an equal record or, among some that a user parted, its citation key."""
        keyed: list[int] = []
        numbered: list[int] = []
        parted = [id_ for id_ in ids if not self.apart.get(id_, set()).isdisjoint(ids)]
        if parted and not entry.parsed and entry in self.mentions:
            if (key := str(self.mentions[entry].mention.id)).isdecimal():
                numbered = [id_ for id_ in parted if str(id_) == key]  # An export may name an object by its id.
            else:
                keyed = self._find_key(key, parted)
        samples = (sample for id_ in (*keyed, *numbered, *ids) for sample in self._get_samples(id_))
        if not join_equal(self.grouping, entry, samples) and len(keyed) == 1:
            self.grouping.join(entry, max(self._get_samples(*keyed), key=lambda each: self.grouping.score(entry, each)))

    def _find_key(self, key: str, live_ids: Collection[int]) -> list[int]:
        """List the objects for which a user has set a citation key, or else those that were imported with it."""
        edits = objects.read_edits(self.connection, live_ids)
        chosen = {id_ for id_, values in edits.items() if values.get("citation-key") == key}
        query = "SELECT object, json_extract(origin, '$[0]') FROM mentions WHERE object IN {} AND NOT parsed"
        return sorted(chosen or {id_ for id_, other in select_by_ids(self.connection, query, live_ids) if other == key})

    def _get_samples(self, id_: int) -> Sequence[Entry]:
        return self.whole.get(id_) or self.opened[id_][: 2 * objects.MAX_SAMPLES]

    def _read_clusters(self, live_ids: set[int]) -> None:
        self.clusters |= objects.read_clusters(self.connection, live_ids - self.clusters.keys())


def _choose_closest(pairs: Iterable[NearPair], live_ids: Collection[int]) -> list[NearPair]:
    """Choose the objects' versions, and the few likeliest doubts of each."""
    counts: Counter[int] = Counter()
    chosen = []
    for pair in sorted(pairs, key=lambda pair: -(pair.probability or 1)):
        ends = [id_ for id_ in pair[:2] if id_ in live_ids]
        if any(counts[id_] < MAX_CANDIDATES for id_ in ends):
            chosen.append(pair)
        counts.update(ends if pair.probability else ())
    return chosen
