"""The way from a kind of block to objects: its own, those that it names, and the links between them."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ecrf.database import objects, relations
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import Mention, digest, part_digest
from ecrf.database.relations import Relation
from ecrf.database.search.candidates import Catalogue
from ecrf.datatypes import Record


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Other objects that a block describes along with its own. Those of one block are never one object."""

    relation: Relation  # from the block's own object to each
    schema: Schema
    records: Callable[[Record, int], Iterable[Record]]  # in order, given the block's record and its object's id


@dataclass(frozen=True, kw_only=True)
class ListedParts:
    """Parts that a block has by being listed in a document. One of them may be the document's own object."""

    relation: Relation  # from the block's own object to each
    schema: Schema
    # Given the record and the id of the block and then of the document: each part, and whether it is the document's.
    records: Callable[[Record, int, Record, int | None], Iterable[tuple[Record, bool]]]


@dataclass(frozen=True, kw_only=True)
class Listing:
    """How blocks are tied to the document that lists them."""

    sort: str  # of document, such as "pdf"
    relation: Relation  # from the document's object to each block's, unless it is one of that block's parts
    parts: ListedParts | None = None


@dataclass(frozen=True, kw_only=True)
class StorageRule:
    """How the blocks of one kind are kept."""

    schema: Schema
    kept: Callable[[Record], Record] = dict  # what a block's record says of its own object
    parts: tuple[Parts, ...] = ()
    listings: Mapping[str, Listing] = field(default_factory=dict)  # by the kind of block that describes the document

    def digest(self, block: Mention) -> bytes:
        """A text that was kept as another kind of block has yet to yield these parts, so it is another mention."""
        return digest(" ".join([self.schema.name, *(parts.relation.name for parts in self.parts)]), block)


Lister = tuple[Listing, StorageRule, Mention]  # a document's own block, and how it is kept


def file_blocks(
    connection: sqlite3.Connection,
    catalogue_of: Callable[[Schema], Catalogue],
    filing: StorageRule,
    blocks: Sequence[Mention],
    document: Lister | None = None,
) -> list[int]:
    """Add blocks, with their parts and links, inside the caller's transaction, and return their objects."""
    from ecrf.database.adding import Addition

    if document and document[2].record:
        file_blocks(connection, catalogue_of, document[1], [document[2]])
    mentions = [replace(block, record=filing.kept(block.record)) for block in blocks]
    digests = list(map(filing.digest, blocks))
    first_new = objects.next_id(connection, "mentions")
    ids, _, _ = Addition(connection, filing.schema, catalogue_of(filing.schema)).run(mentions, digests)
    if not (filing.parts or document):
        return ids
    rows = _rows(connection, digests)
    if document:
        _tie(connection, catalogue_of, document, dict(zip(rows, zip(blocks, digests, ids, strict=True), strict=True)))
    # A block that was there already keeps the parts of its first parse, as it keeps its record.
    new = {row: at for at, row in reversed(list(enumerate(rows))) if row >= first_new}
    for parts in filing.parts:
        found = [
            (row, place, replace(blocks[at], record=record, text=""))
            for row, at in sorted(new.items())
            for place, record in enumerate(parts.records(blocks[at].record, ids[at]), 1)
        ]
        own = [part_digest(digests[new[row]], parts.relation.name, place) for row, place, _ in found]
        addition = Addition(connection, parts.schema, catalogue_of(parts.schema))
        addition.run([mention for _, _, mention in found], own, wholes=[row for row, _, _ in found])
        ends = zip(found, _rows(connection, own), strict=True)
        relations.add(connection, parts.relation, [(row, other, place) for (row, place, _), other in ends])
    live = objects.resolve(connection, ids)
    return [live[id_] for id_ in ids]


def _tie(
    connection: sqlite3.Connection,
    catalogue_of: Callable[[Schema], Catalogue],
    document: Lister,
    blocks: Mapping[int, tuple[Mention, bytes, int]],
) -> None:
    """`blocks` has each one's mention, digest and object, by its row. One that was tied before keeps what it has."""
    from ecrf.database.adding import Addition
    from ecrf.database.corrections import merge

    listing, filing, own = document
    own_row = _rows(connection, [filing.digest(own)])[0] if own.record else None
    listed = dict(blocks)
    if parts := listing.parts:
        name, catalogue = parts.relation.name, catalogue_of(parts.schema)
        owner = None if own_row is None else _object(connection, own_row)
        query = "SELECT 1 FROM links WHERE mention = ? AND type = ?"
        listed = {row: block for row, block in blocks.items() if not connection.execute(query, (row, name)).fetchone()}
        mentions: list[Mention] = []
        digests, wholes, places, own_places = [], [], [], []
        for row, (block, whole, id_) in listed.items():
            for place, (record, is_own) in enumerate(parts.records(block.record, id_, own.record, owner), 1):
                own_places += [len(mentions)] if is_own else []
                mentions.append(replace(block, record=record, text=""))
                digests.append(part_digest(whole, name, place))
                wholes.append(row)
                places.append(place)
        Addition(connection, parts.schema, catalogue).run(mentions, digests, wholes=wholes)
        rows = _rows(connection, digests)
        relations.add(connection, parts.relation, zip(wholes, rows, places, strict=True))
        # The document shows these to be its object, whatever the matcher made of them. Only a split overrules that.
        for at in own_places if own_row is not None else ():
            owner, found = _object(connection, own_row), _object(connection, rows[at])
            if found != owner and found not in objects.kept_apart(connection, owner):
                merge(connection, parts.schema, catalogue, {owner, found})
            listed.pop(wholes[at], None)
    if own_row is not None:
        ends = [(own_row, row, block.id if isinstance(block.id, int) else None) for row, (block, *_) in listed.items()]
        relations.add(connection, listing.relation, ends)


def _object(connection: sqlite3.Connection, row: int | None) -> int:
    return int(connection.execute("SELECT object FROM mentions WHERE id = ?", (row,)).fetchone()[0])


def _rows(connection: sqlite3.Connection, digests: Iterable[bytes]) -> list[int]:
    query = "SELECT mention FROM digests WHERE digest = ?"
    return [connection.execute(query, (each,)).fetchone()[0] for each in digests]
