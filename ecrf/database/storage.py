"""Turns extracted blocks into stored objects and links, as a `StorageRule` prescribes.

A block always gives a mention of its own object. It may also name other objects, its parts, as a paper's first page
names the authors. And it may be listed in a document that is itself an object, as a paper lists its references.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ecrf.database import corrections, documents, objects, regrouping, relations, removal
from ecrf.database.adding import add_batch
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import digest_mention, digest_part, find_mention_ids, select_by_ids, to_json
from ecrf.database.objects import StoredMention
from ecrf.database.relations import CITES, Relation
from ecrf.database.revisits import Revise
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.tables import TEXT_START
from ecrf.datatypes import Record
from ecrf.object_types import Mention


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Other objects that a block describes along with its own. Two parts of one block are never the same object."""

    relation: Relation  # from the block's object to each part
    schema: Schema
    # (the block's record, its object's id) -> the parts' records, in order
    make_records: Callable[[Record, int], Iterable[Record]]


@dataclass(frozen=True, kw_only=True)
class ListedParts:
    """Parts that are stored only for a block that a document lists. One of them may be the document's own object.

    For example, a person's web page lists a paper, and that person is one of the paper's authors.
    """

    relation: Relation  # from the block's object to each part
    schema: Schema
    # (the block's record, its object's id, the document's record, its object's id or None)
    # -> each part's record, and whether it describes the document's object
    make_records: Callable[[Record, int, Record, int | None], Iterable[tuple[Record, bool]]]


@dataclass(frozen=True, kw_only=True)
class Listing:
    """How blocks are linked to the document that lists them."""

    document_types: tuple[str, ...]  # the keys of the types of document, such as "pdf"
    relation: Relation  # from the document's object to each block's; omitted if the former is one of the block's parts
    parts: ListedParts | None = None


@dataclass(frozen=True, kw_only=True)
class StorageRule:
    """How the blocks of one kind are stored."""

    schema: Schema
    make_record: Callable[[Record], Record] = dict  # the block's record -> the record that is stored for its own object
    parts: tuple[Parts, ...] = ()
    listings: Mapping[str, Listing] = field(default_factory=dict)  # by the kind of block that describes the document
    describes_file: bool = False  # whether the block's file is its object, as a PDF is the paper of its header
    revise: Revise | None = None  # set if each block is a page that replaces its earlier reading; see revisits.py

    def digest(self, block: Mention) -> bytes:
        """Return the digest that identifies a block stored by this rule.

        It covers the parts' relations, so that a text that was stored by a rule without them still yields its parts.
        """
        return digest_mention(" ".join([self.schema.name, *(parts.relation.name for parts in self.parts)]), block)

    def has_stored(self, connection: sqlite3.Connection, mention: Mention) -> bool:
        """Return whether a mention is a block that this rule stored, and not an import, a part or another rule's."""
        return mention.parsed and any(find_mention_ids(connection, [self.digest(mention)]))


# A document that lists blocks: how it lists them, and the rule and mention of the block that describes the document.
ListingDocument = tuple[Listing, StorageRule, Mention]


class _StoredBlock(NamedTuple):
    mention_id: int
    mention: Mention  # with the block's whole record
    digest: bytes
    object_id: int


def add_blocks(
    connection: sqlite3.Connection,
    get_index: Callable[[Schema], CandidateIndex],
    rule: StorageRule,
    blocks: Sequence[Mention],
    document: ListingDocument | None = None,
    *,
    replaces: bool = False,
) -> list[int]:
    """Store blocks with their parts and links, and return each block's object. `document` is stored first.

    With `replaces`, a block that was stored before takes its new record, and no other parse of its text changes.
    """
    if document:
        _, document_rule, document_block = document
        if document_block.record:
            add_blocks(connection, get_index, document_rule, [document_block])
    count = len(blocks)
    blocks, mended = _apply_corrections(connection, get_index, rule, blocks, replaces)
    digests = list(map(rule.digest, blocks))
    firsts = dict(zip(reversed(digests), reversed(blocks), strict=True))  # A block comes again for each of its repeats.
    mentions = [replace(block, record=rule.make_record(block.record)) for block in map(firsts.__getitem__, digests)]
    first_new_id = objects.next_id(connection, "mentions")
    ids = add_batch(connection, rule.schema, get_index(rule.schema), mentions, digests).objects
    sources = dict.fromkeys(block.source for block in blocks if not (document or block.corrected))
    may_be_cited = any(listing.relation == CITES for listing in rule.listings.values())
    papers = {name: id_ for name in sources if may_be_cited and (id_ := documents.find_document(connection, name))}
    if not (rule.parts or rule.describes_file or document or mended or papers):
        return ids[:count]
    mention_ids = find_mention_ids(connection, digests)
    stored = list(map(_StoredBlock, mention_ids, blocks, digests, ids))
    if document:
        _link_to_document(connection, get_index, document, {block.mention_id: block for block in stored})
    for block in stored if rule.describes_file else ():
        if not block.mention.corrected and documents.register_document(connection, block.mention.source, block.digest):
            papers[block.mention.source] = block.mention_id
    for source, paper in papers.items():
        _link_loose_references(connection, get_index(rule.schema), rule, source, paper)
    # Unless it is corrected, a block that was stored before keeps the parts of its first parse, as it keeps its record.
    new_blocks = {
        block.mention_id: block
        for block in reversed(stored)
        if block.mention_id >= first_new_id or block.mention_id in mended
    }
    for parts in rule.parts:
        part_records = [
            (block, place, record)
            for _, block in sorted(new_blocks.items())
            for place, record in enumerate(parts.make_records(block.mention.record, block.object_id), 1)
        ]
        _add_parts(connection, get_index(parts.schema), parts, part_records)
    for listed in filter(None, (listing.parts for listing in rule.listings.values())):
        for block in stored:
            if block.mention_id in mended and _has_link(connection, block.mention_id, listed.relation):
                _mend_listed_parts(connection, get_index(listed.schema), listed, block)
    return objects.find_objects(connection, mention_ids[:count])


def _apply_corrections(
    connection: sqlite3.Connection,
    get_index: Callable[[Schema], CandidateIndex],
    rule: StorageRule,
    blocks: Sequence[Mention],
    replaces: bool,
) -> tuple[list[Mention], set[int]]:
    """Write each corrected block over the stored parses of its text, whatever their sources, and remove their parts.

    Return the blocks, in which such a one has taken the source and id of the first parse, followed by a copy for each
    further parse. Also return the ids of the parses whose parts are to be made again.
    """
    renamed = list(blocks)
    replacements: dict[int, StoredMention] = {}
    for position, block in enumerate(blocks):
        if replaces:
            overwritten = _find_outdated(connection, rule, block)
        else:
            overwritten = _find_parses(connection, rule, block.text) if block.corrected else []
        for rank, earlier in enumerate(overwritten):
            mended = replace(block, source=earlier.mention.source, id=earlier.mention.id)
            if rank:
                renamed.append(mended)
            else:
                renamed[position] = mended
            replacements[earlier.id] = earlier._replace(mention=replace(mended, record=rule.make_record(block.record)))
    if replacements:
        for parts in rule.parts:
            query = "SELECT other, type FROM links WHERE mention IN {}"
            rows = select_by_ids(connection, query, replacements)
            if part_ids := [id_ for id_, relation in rows if relation == parts.relation.name]:
                removal.remove_mentions(connection, parts.schema, get_index(parts.schema), part_ids)
        index = get_index(rule.schema)
        changed = removal.replace_mentions(connection, rule.schema, index, list(replacements.values()))
        regrouping.match_again(connection, rule.schema, index, changed)
    return renamed, set(replacements)


def _find_outdated(connection: sqlite3.Connection, rule: StorageRule, block: Mention) -> list[StoredMention]:
    """Return the block's own stored mention, if it has one that says something else."""
    found = objects.read_mentions_by_id(connection, find_mention_ids(connection, [rule.digest(block)]))
    now = rule.make_record(block.record), block.corrected
    return [stored for stored in found if (stored.mention.record, stored.mention.corrected) != now]


def list_other_blocks(
    connection: sqlite3.Connection, rule: StorageRule, mention_ids: Iterable[int], blocks: Iterable[Mention]
) -> list[tuple[Schema, list[int]]]:
    """Return the ids of those mentions that the rule has stored and `blocks` lacks, after the ids of their parts."""
    kept = set(find_mention_ids(connection, map(rule.digest, blocks)))
    others = objects.read_mentions_by_id(connection, set(mention_ids) - kept)
    ids = [each.id for each in others if find_mention_ids(connection, [rule.digest(each.mention)]) == [each.id]]
    links = select_by_ids(connection, "SELECT other, type FROM links WHERE mention IN {}", ids).fetchall()
    all_parts: list[Parts | ListedParts] = [*rule.parts, *(each.parts for each in rule.listings.values() if each.parts)]
    part_ids = [(each.schema, [id_ for id_, name in links if name == each.relation.name]) for each in all_parts]
    return [(schema, found) for schema, found in [*part_ids, (rule.schema, ids)] if found]


def _find_parses(connection: sqlite3.Connection, rule: StorageRule, text: str) -> list[StoredMention]:
    """Return the mentions that this rule has stored for a text."""
    query = f"SELECT id FROM mentions WHERE parsed AND {TEXT_START.format('origin')} = {TEXT_START.format('?')}"
    ids = [id_ for (id_,) in connection.execute(query, (to_json([0, text]),))] if text else []
    return [
        stored
        for stored in objects.read_mentions_by_id(connection, ids)
        if stored.mention.text == text and rule.has_stored(connection, stored.mention)
    ]


def _mend_listed_parts(
    connection: sqlite3.Connection, index: CandidateIndex, parts: ListedParts, block: _StoredBlock
) -> None:
    """Remove the parts that a corrected block no longer names, and add those that it now does.

    The others stay, since they hold what only the listing document told, such as which author is a page's owner.
    """
    query = "SELECT other FROM links WHERE mention = ? AND type = ?"
    ids = [id_ for (id_,) in connection.execute(query, (block.mention_id, parts.relation.name))]
    name_of = parts.schema.search_text
    old = {id_: name_of(mention.record) for id_, _, mention in objects.read_mentions_by_id(connection, ids)}
    new = [record for record, _ in parts.make_records(block.mention.record, block.object_id, {}, None)]
    if stale := [id_ for id_, name in old.items() if name not in map(name_of, new)]:
        removal.remove_mentions(connection, parts.schema, index, stale)
    added = [
        (block._replace(digest=block.digest + to_json(name_of(record)).encode()), place, record)
        for place, record in enumerate(new, 1)
        if name_of(record) not in old.values()
    ]
    _add_parts(connection, index, parts, added)


def _add_parts(
    connection: sqlite3.Connection,
    index: CandidateIndex,
    parts: Parts | ListedParts,
    part_records: Sequence[tuple[_StoredBlock, int, Record]],
) -> list[int]:
    """Store each (block, place, record) as a mention that is linked to its block, and return the mentions' ids."""
    mentions = [replace(block.mention, record=record, text="") for block, _, record in part_records]
    digests = [digest_part(block.digest, parts.relation.name, place) for block, place, _ in part_records]
    parents = [block.mention_id for block, _, _ in part_records]
    places = [place for _, place, _ in part_records]
    add_batch(connection, parts.schema, index, mentions, digests, parents=parents)
    mention_ids = find_mention_ids(connection, digests)
    relations.add_links(connection, parts.relation, zip(parents, mention_ids, places, strict=True))
    return mention_ids


def _link_to_document(
    connection: sqlite3.Connection,
    get_index: Callable[[Schema], CandidateIndex],
    document: ListingDocument,
    blocks: Mapping[int, _StoredBlock],
) -> None:
    """Link blocks, given by mention id, to the document that lists them, and store their listed parts.

    A block that already has such parts is left as it is. A document with an empty record has no object to link.
    """
    listing, rule, document_block = document
    document_id = find_mention_ids(connection, [rule.digest(document_block)])[0] if document_block.record else None
    to_link = dict(blocks)
    if parts := listing.parts:
        to_link = {id_: block for id_, block in blocks.items() if not _has_link(connection, id_, parts.relation)}
        index = get_index(parts.schema)
        owner = None if document_id is None else objects.find_object(connection, document_id)
        part_records, owner_flags = [], []
        for block in to_link.values():
            listed_parts = parts.make_records(block.mention.record, block.object_id, document_block.record, owner)
            for place, (record, is_owner) in enumerate(listed_parts, 1):
                part_records.append((block, place, record))
                owner_flags.append(is_owner)
        part_ids = _add_parts(connection, index, parts, part_records)
        for (block, _, _), part_id, is_owner in zip(part_records, part_ids, owner_flags, strict=True):
            if is_owner and document_id is not None:
                # The part is the document's object, whatever matching decided. Only a split overrules that.
                owner, part = objects.find_object(connection, document_id), objects.find_object(connection, part_id)
                if part not in objects.read_kept_apart(connection, owner):
                    corrections.tie(connection, parts.schema, index, document_id, part_id)
                to_link.pop(block.mention_id, None)
    if document_id is not None:
        links = [
            (document_id, id_, block.mention.id if isinstance(block.mention.id, int) else None)
            for id_, block in to_link.items()
        ]
        relations.add_links(connection, listing.relation, links)
        if listing.relation == CITES:
            regrouping.part_from_cited(connection, rule.schema, get_index(rule.schema), document_id)


def _link_loose_references(
    connection: sqlite3.Connection, index: CandidateIndex, rule: StorageRule, source: str | None, paper: int
) -> None:
    """Link a paper to the references that were saved from its file without it, as those of a plain text are."""
    loose = objects.read_mentions_by_id(connection, relations.list_unlinked_from(connection, source))
    plain = StorageRule(schema=rule.schema)  # A reference has no parts, which tells its digest from a header's.
    links = [
        (paper, id_, mention.id if isinstance(mention.id, int) else None)
        for id_, _, mention in loose
        if id_ != paper and plain.has_stored(connection, mention)
    ]
    if links:
        relations.add_links(connection, CITES, links)
        regrouping.part_from_cited(connection, rule.schema, index, paper)


def _has_link(connection: sqlite3.Connection, mention_id: int, relation: Relation) -> bool:
    query = "SELECT 1 FROM links WHERE mention = ? AND type = ?"
    return connection.execute(query, (mention_id, relation.name)).fetchone() is not None
