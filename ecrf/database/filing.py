"""The way from a kind of block to objects: its own, those that it names, and the links between them."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ecrf.database import links, objects
from ecrf.database.catalogue import Catalogue
from ecrf.database.links import Relation
from ecrf.database.mentions import Mention, digest, part_digest
from ecrf.database.schema import Schema
from ecrf.results import Record


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Other objects that a block describes along with its own. Those of one block are never one object."""

    relation: Relation  # from the block's own object to each
    schema: Schema
    records: Callable[[Record, int], Iterable[Record]]  # in order, given the block's record and its object's id


@dataclass(frozen=True, kw_only=True)
class Filing:
    """How the blocks of one kind are kept."""

    schema: Schema
    kept: Callable[[Record], Record] = dict  # what a block's record says of its own object
    parts: tuple[Parts, ...] = ()
    # For blocks that a document lists: the kind of block that describes the document, and its relation to each.
    document_kind: str | None = None
    listing: Relation | None = None

    def digest(self, block: Mention) -> bytes:
        """A text that was kept as another kind of block has yet to yield these parts, so it is another mention."""
        return digest(" ".join([self.schema.name, *(parts.relation.name for parts in self.parts)]), block)


def file_blocks(
    connection: sqlite3.Connection,
    catalogue_of: Callable[[Schema], Catalogue],
    filing: Filing,
    blocks: Sequence[Mention],
    document: tuple[Filing, Mention] | None = None,
) -> list[int]:
    """Add blocks, with their parts and links, inside the caller's transaction, and return their objects."""
    from ecrf.database.adding import Addition

    if document:
        file_blocks(connection, catalogue_of, document[0], [document[1]])
    mentions = [replace(block, record=filing.kept(block.record)) for block in blocks]
    digests = list(map(filing.digest, blocks))
    first_new = objects.next_id(connection, "mentions")
    ids, _, _ = Addition(connection, filing.schema, catalogue_of(filing.schema)).run(mentions, digests)
    if not (filing.parts or document):
        return ids
    rows = _rows(connection, digests)
    if document and filing.listing:
        [row] = _rows(connection, [document[0].digest(document[1])])
        places = [block.id if isinstance(block.id, int) else None for block in blocks]
        links.add(connection, filing.listing, [(row, *pair) for pair in zip(rows, places, strict=True)])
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
        links.add(connection, parts.relation, [(row, other, place) for (row, place, _), other in ends])
    live = objects.resolve(connection, ids)
    return [live[id_] for id_ in ids]


def _rows(connection: sqlite3.Connection, digests: Iterable[bytes]) -> list[int]:
    query = "SELECT mention FROM digests WHERE digest = ?"
    return [connection.execute(query, (each,)).fetchone()[0] for each in digests]
