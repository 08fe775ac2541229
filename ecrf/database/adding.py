"""Adds a batch of mentions. They are decided together with the stored objects that they resemble."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ecrf.database import objects
from ecrf.database.clustering import connect_similar
from ecrf.database.counting import make_mention_terms
from ecrf.database.inserting import insert_hashed
from ecrf.database.lookahead import Lookahead, Prepared
from ecrf.database.matching.decision import Grouping
from ecrf.database.matching.groups import Entry, Group
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import digest_mention, find_mention_ids
from ecrf.database.objects import StoredMention
from ecrf.database.regions import NEW, Region
from ecrf.database.regrouping import store_region
from ecrf.database.search.candidates import CandidateIndex
from ecrf.object_types import Mention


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
    lookahead: Lookahead | None = None,
) -> Added:
    """Link the mentions into objects and store them, skipping any whose digest is already stored.

    `digests` replaces the mentions' default digests. If the mentions are parts of blocks, `parents` identifies each
    one's block. Parts of one block, such as the authors of one paper, never join each other.
    """
    prepared = lookahead.digests if lookahead else {}
    digests = digests or [prepared.get(id(each.record)) or digest_mention(schema.name, each) for each in mentions]
    ids = {digest: id_ for digest, id_ in zip(digests, find_mention_ids(connection, digests), strict=True) if id_}
    new = {digest: mention for digest, mention in zip(digests, mentions, strict=True) if digest not in ids}
    new_objects = 0
    if new:
        ids.update(zip(new, count(objects.next_id(connection, "mentions")), strict=False))
        parent_of = dict(zip(digests, parents, strict=False))
        region = Region(connection, schema, index, lookahead)
        stored = (StoredMention(ids[digest], NEW, mention) for digest, mention in new.items())
        region.add(stored, [parent_of[digest] for digest in new] if parents else ())
        region.search()
        region.decide()
        new_objects = store_region(region)
        rows = [(digest, ids[digest]) for digest in sorted(new)]
        # The digests of blocks are joined with other tables, so only those of imports may wait.
        insert_hashed(connection, "digests", rows, may_wait=not any(mention.parsed for mention in new.values()))
    return Added(objects.find_objects(connection, [ids[digest] for digest in digests]), len(new), new_objects)


def prepare_batch(schema: Schema, mentions: Sequence[Mention]) -> Prepared:
    """Do the part of adding imported mentions that needs no database, which includes comparing them with each other."""
    grouping, lookahead = Grouping(schema), Lookahead()
    position = {Entry(mention.record, mention.parsed): at for at, mention in enumerate(mentions)}
    for entry in position:
        grouping.add(Group([entry]))
    connect_similar(grouping, keys := lookahead.make_keys(schema, position), lookahead=lookahead)
    return Prepared(
        [mention.record for mention in mentions],
        list(keys.values()),
        [digest_mention(schema.name, mention) for mention in mentions],
        list(map(objects.encode_mention, mentions)),
        make_mention_terms(schema, mentions),
        lookahead.search,
        [(position[a], position[b], odds) for a, b, odds in grouping.list_scores()],
    )
