"""Decides stored objects again, and stores the outcome: which object holds each mention, and all that follows.

An id stays with its founder. A group with the founders of several live objects takes the oldest id. One with none takes
back that of an object which was merged away, or else gets a new one.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count

from ecrf.database import near_pairs, objects
from ecrf.database.citing import has_citation, list_citing_pairs
from ecrf.database.counting import make_mention_terms
from ecrf.database.inserting import insert_rows
from ecrf.database.matching.groups import Entry, Group
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import to_json
from ecrf.database.near_pairs import NearPair
from ecrf.database.regions import NEW, Region
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.search.keys import SearchKeys, make_search_keys
from ecrf.errors import EcrfError, StoreError
from ecrf.object_types import Rematched

_MAX_ROUNDS = 5  # of deciding a whole database; it seldom takes more than one


def match_again(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    live_ids: Collection[int],
    *,
    cleans_index: bool = True,
) -> None:
    """Decide again on the mentions of objects in which a record has changed. `store_region` explains `cleans_index`."""
    if live_ids:
        region = Region(connection, schema, index)
        region.open(live_ids)
        region.search()
        region.decide()
        store_region(region, cleans_index=cleans_index)


def part_from_cited(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, paper: int) -> None:
    """Decide again on the object of a paper's mention, if that holds or nearly matches one of its references.

    A reference is matched before it is linked to its paper, so it may have joined that, or been held back by it.
    """
    live_id = objects.find_object(connection, paper)
    close = {live_id}.union(*(pair[:2] for pair in near_pairs.read_pairs(connection, [live_id])))
    if cited := {pair.reference_object for pair in list_citing_pairs(connection, close) if pair.paper == paper}:
        region = Region(connection, schema, index)
        region.open({live_id, *cited})
        region.search()
        region.decide()
        store_region(region)


def update_pairs(
    connection: sqlite3.Connection,
    schema: Schema,
    index: CandidateIndex,
    *,
    active: Iterable[int] = (),
    frozen: Iterable[int] = (),
) -> None:
    """Bring the doubts and versions of changed objects up to date. `active` ones join if nothing holds them back."""
    region = Region(connection, schema, index)
    region.activate(active)
    region.freeze(frozen)
    try:
        region.decide()
    except StoreError:
        raise
    except EcrfError:
        return  # A user's kind may compare by a function that is not at hand, which must not prevent a correction.
    store_region(region)


def rematch(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex) -> Rematched:
    """Decide all of a schema's mentions afresh, and rebuild their doubts, versions and entries in the index."""
    before = _read_holders(connection, schema)
    after = before
    for _ in range(_MAX_ROUNDS):
        live_ids = set(after.values())
        near_pairs.delete_pairs(connection, near_pairs.read_pairs(connection, live_ids))
        index.remove(objects.read_founders(connection, live_ids))
        region = Region(connection, schema, index)
        region.open(live_ids)
        region.decide()
        _Writer(region, unindexed=live_ids).write()
        earlier, after = after, _read_holders(connection, schema)
        # A mention that joins an object is from then on kept apart from the same others, which can change the outcome.
        if not objects.map_kept_apart(connection, {id_ for key, id_ in after.items() if id_ != earlier[key]}):
            break
    disputed = {
        after[region.mentions[first].id]
        for first, *others in region.inferred_merges
        if any(region.grouping.differ(first, other) for other in others)
        or has_citation(connection, {region.mentions[entry].id for entry in (first, *others)})
    }
    successors = Counter(old for old, _ in {(id_, after[key]) for key, id_ in before.items()})
    merged = len(successors.keys() - after.values())
    return Rematched(merged, sum(number > 1 for number in successors.values()), tuple(sorted(disputed)))


def _read_holders(connection: sqlite3.Connection, schema: Schema) -> dict[int, int]:
    """Map each of the schema's mentions to its object."""
    query = "SELECT mentions.id, object FROM mentions CROSS JOIN objects ON objects.id = object WHERE schema = ?"
    return dict(connection.execute(query, (schema.name,)))


def store_region(region: Region, *, cleans_index: bool = False) -> int:
    """Store a region that has been decided, and return the number of objects that its new mentions have founded.

    Removing entries from the index takes time in proportion to the index. So an object that loses mentions keeps their
    entries, which are much like its own, unless it holds a user's merge or edit, or `cleans_index` is set.
    """
    groups = {id_: {region.grouping.group_of[entry] for entry in entries} for id_, entries in region.opened.items()}
    split = {id_ for id_, parts in groups.items() if len(parts) > 1}
    if cleaned := [id_ for id_ in split if cleans_index or any(part.is_tied for part in groups[id_])]:
        region.index.remove(objects.read_founders(region.connection, cleaned))
    return _Writer(region, unindexed=split).write()


@dataclass(slots=True)
class _Outcome:
    """What one group is made of."""

    mentions: list[Entry]  # new, or from opened objects
    live_ids: list[int]  # of the whole objects in it, and the opened ones it has founders of
    id: int = 0


class _Writer:
    """Stores one region. `unindexed` names the opened objects whose mentions cannot rely on entries in the index."""

    def __init__(self, region: Region, unindexed: set[int]) -> None:
        self._region, self._unindexed = region, unindexed
        self._connection, self._schema = region.connection, region.schema
        self._outcomes = {group: _Outcome([], []) for group in region.grouping.list_groups()}

    def write(self) -> int:
        """Store the region, and return the number of objects that its new mentions have founded."""
        region, connection = self._region, self._connection
        near_pairs.delete_pairs(connection, region.former_pairs)
        founders = self._assign_ids()
        successors = {id_: {self._get_id(entry) for entry in entries} for id_, entries in region.opened.items()}
        successors |= {id_: {self._get_id(samples[0])} for id_, samples in region.whole.items()}
        survivors = {id_: each.id for each in self._outcomes.values() for id_ in each.live_ids if id_ != each.id}
        self._write_mentions(founders)
        near_pairs.move_pairs(connection, survivors)
        objects.absorb(connection, survivors)
        objects.pass_on_apart(connection, {id_: new for id_, new in successors.items() if new != {id_}})
        objects.keep_pairs_apart(
            connection, [(self._outcomes[a].id, self._outcomes[b].id) for a, b in region.list_siblings()]
        )
        region.index.add(
            [(each.id, keys) for group, each in self._outcomes.items() for keys in self._update(group, each)]
        )
        pairs = [*region.grouping.list_doubts(), *((a, b, None) for a, b in region.grouping.list_versions())]
        near_pairs.write_pairs(connection, [NearPair(self._get_id(a), self._get_id(b), p) for a, b, p in pairs])
        return sum(region.mentions[entry].object == NEW for entry in founders.values())

    def _get_id(self, entry: Entry) -> int:
        return self._outcomes[self._region.grouping.group_of[entry]].id

    def _assign_ids(self) -> dict[int, Entry]:
        """Fill in the outcomes, and return the founder of each new object."""
        region, outcomes, group_of = self._region, self._outcomes, self._region.grouping.group_of
        for entry in region.mentions:
            outcomes[group_of[entry]].mentions.append(entry)
        for id_, samples in region.whole.items():
            outcomes[group_of[samples[0]]].live_ids.append(id_)
        opened = {stored.id: entry for entry, stored in region.mentions.items() if stored.object != NEW}
        revivable: dict[Group, int] = {}
        for id_, founder in sorted(objects.read_founders(self._connection, region.opened).items()):
            if id_ in region.opened:
                outcomes[group_of[opened[founder]]].live_ids.append(id_)
            else:
                revivable.setdefault(group_of[opened[founder]], id_)
        new_ids, founders = count(objects.next_id(self._connection, "objects")), {}
        for group, outcome in outcomes.items():
            if outcome.live_ids:
                outcome.id = min(outcome.live_ids)
            elif group in revivable:
                outcome.id = revivable[group]
            else:
                outcome.id, own = next(new_ids), outcome.mentions
                founders[outcome.id] = min(own, key=lambda each: region.mentions[each].id) if len(own) > 1 else own[0]
        return founders

    def _write_mentions(self, founders: dict[int, Entry]) -> None:
        """Store the new mentions and objects with their term counts, and move the mentions of opened objects."""
        connection, mentions = self._connection, self._region.mentions
        outcomes, group_of, lookahead = self._outcomes, self._region.grouping.group_of, self._region.lookahead
        new, moves = [], []
        for entry, (id_, former, mention) in mentions.items():
            live_id = outcomes[group_of[entry]].id
            if former == NEW:
                new.append((id_, live_id, mention))
            elif former != live_id:
                moves.append((live_id, id_))
        objects.write_mentions(connection, new, lookahead.rows)
        connection.executemany("UPDATE mentions SET object = ? WHERE id = ?", moves)
        rows = [(id_, self._schema.name, mentions[entry].id, 1, 1) for id_, entry in founders.items()]
        insert_rows(connection, "INSERT INTO objects (id, schema, founder, size, voted) VALUES {}", rows)
        self._region.index.counts.add(make_mention_terms(self._schema, [each for _, _, each in new], lookahead))

    def _update(self, group: Group, outcome: _Outcome) -> list[SearchKeys]:
        """Write the row of a group's object, and return the keys of those of its samples that the index lacks."""
        region = self._region
        if not outcome.mentions and len(outcome.live_ids) == 1:
            return []
        if len(group.entries) == 1:  # a lone mention without edits
            [entry] = group.entries
            former = region.mentions[entry].object
            if former == NEW or len(region.opened[former]) == 1:
                return [region.keys[entry]] if former == NEW or former in self._unindexed else []
        kept = [id_ for id_ in outcome.live_ids if id_ in region.clusters and id_ not in self._unindexed]
        indexed = [sample for id_ in kept for sample in region.clusters[id_].samples]
        is_only_grown = len(outcome.live_ids) == 1 and outcome.id in region.whole
        if is_only_grown and not (cluster := region.clusters[outcome.id]).needs_vote(len(outcome.mentions)):
            added = [entry for entry in outcome.mentions if cluster.add_sample((entry.record, entry.parsed))]
            row = cluster.size + len(outcome.mentions), to_json(cluster.samples), outcome.id
            self._connection.execute("UPDATE objects SET size = ?, samples = ? WHERE id = ?", row)
            return [region.keys[entry] for entry in added]
        samples = objects.rebuild(self._connection, self._schema, outcome.id)
        return [make_search_keys(self._schema, *sample) for sample in samples if sample not in indexed]
