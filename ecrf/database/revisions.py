"""Recognises the entries of a file that is imported again, so that one that was edited replaces its earlier self.

An earlier self is a mention of the same source that the file no longer holds as it was, and that describes the same
work. A wrong replacement would lose an entry, while a missed one only leaves a duplicate, so the test is strict.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import islice

from rapidfuzz import fuzz

from ecrf.database import objects
from ecrf.database.matching.decision import MATCH_PROBABILITY, NEAR_MISS_PROBABILITY
from ecrf.database.matching.schema import Schema
from ecrf.database.mentions import canonical_json
from ecrf.database.objects import StoredMention
from ecrf.datatypes import Record
from ecrf.object_types import Mention

# The probability that the unchanged attributes must give by themselves, where little else speaks for an edit. A title
# and its authors fall short of the first, as next year's report has them too. The second needs pages or an identifier.
_SURE, _VERY_SURE = 0.95, 0.995
_MIN_SHARED_TITLE = 90  # per cent, of a title that was reworded under the same citation key
_MAX_CANDIDATES = 16  # under one id, title or identifier
_PAGE_SIZE = 4000


def digest_record(record: Record) -> bytes:
    """Hash a record, to find an entry that has only moved or been given another key."""
    return blake2b(canonical_json(record).encode(), digest_size=16).digest()


class EarlierEntries:
    """The mentions of a source that its file no longer holds as they were. Each can be claimed by one new entry."""

    def __init__(
        self, connection: sqlite3.Connection, schema: Schema, mention_ids: Iterable[int], new_records: Collection[bytes]
    ) -> None:
        """`new_records` has the `digest_record` of every new entry, so that none takes another's unchanged record."""
        self._schema = schema
        self._by_record: dict[bytes, list[int]] = {}
        self._by_key: dict[tuple[str, str], list[int]] = {}
        self._claimed: set[int] = set()
        remaining = iter(sorted(mention_ids, reverse=True))
        while page := list(islice(remaining, _PAGE_SIZE)):
            for id_, _, mention in reversed(objects.read_mentions_by_id(connection, page)):
                if (digest := digest_record(mention.record)) in new_records:
                    self._by_record.setdefault(digest, []).append(id_)
                else:
                    for key in self._list_keys(mention):
                        self._by_key.setdefault(key, []).append(id_)

    def claim(self, connection: sqlite3.Connection, entry: Mention, sources: Collection[str]) -> list[StoredMention]:
        """Return the earlier selves of an entry, the latest first. There are several only if format 1 stored them."""
        unchanged = self._by_record.get(digest_record(entry.record))
        ids = [unchanged.pop()] if unchanged else list(dict.fromkeys(self._find_candidates(entry)))
        # Another process may have removed a mention since, and its id may have been used again.
        stored = {each.id: each for each in objects.read_mentions_by_id(connection, ids)} if ids else {}
        selves = [
            stored[id_]
            for id_ in ids
            if id_ in stored
            and stored[id_].mention.source in sources
            and is_revision(self._schema, stored[id_].mention, entry)
        ]
        selves[1:] = [each for each in selves[1:] if each.mention.id == entry.id and not each.mention.original]
        self._claimed.update(each.id for each in selves)
        return selves

    def _find_candidates(self, entry: Mention) -> Iterator[int]:
        for key in self._list_keys(entry):
            yield from (id_ for id_ in self._by_key.get(key, ())[:_MAX_CANDIDATES] if id_ not in self._claimed)

    def _list_keys(self, mention: Mention) -> list[tuple[str, str]]:
        exact = [("exact", key) for key in self._schema.exact_keys(mention.record)]
        return [("id", str(mention.id)), *exact, ("text", self._schema.search_text(mention.record))]


def is_revision(schema: Schema, old: Mention, new: Mention) -> bool:
    """Return whether an entry is an edited form of an earlier one from the same file, and not another work.

    An edit often makes two records disagree, as when a DOI is mended. So the matcher judges the attributes that still
    agree, and the more has changed, the surer it must be. A citation key is evidence; a place or number is not.
    """
    if old.record == new.record:
        return True
    has_same_key = old.id == new.id and not str(new.id).isdecimal()
    if not has_same_key and not _shares_most_fields(old, new):  # such as one work in the exports of two databases
        return False
    a, b = (schema.profile(mention.record, parsed=False) for mention in (old, new))
    if schema.probability(a, b) >= MATCH_PROBABILITY:
        return True
    changed = _list_disagreements(schema, old.record, new.record)
    kept = (old.record.keys() & new.record.keys()) - changed.keys()
    probability = schema.probability(
        *(schema.profile({key: mention.record[key] for key in kept}, parsed=False) for mention in (old, new))
    )
    changes = sum(changed.values())
    if a.text and b.text and not schema.search_text({key: new.record[key] for key in kept}):  # The title has changed.
        is_reworded = has_same_key and fuzz.token_set_ratio(a.text, b.text) >= _MIN_SHARED_TITLE
        return changes == 1 and (is_reworded or probability >= _SURE)
    if changes > 1 or not a.text or a.text != b.text:
        return probability >= (MATCH_PROBABILITY if has_same_key else _VERY_SURE)
    if not changes:
        return has_same_key or probability >= NEAR_MISS_PROBABILITY
    return probability >= (NEAR_MISS_PROBABILITY if has_same_key else _SURE)


def _list_disagreements(schema: Schema, old: Record, new: Record) -> dict[str, bool]:
    """Map each key whose two values count against a match to whether it is one that identifies a work."""
    return {
        key: attribute.role != "other"
        for attribute in schema.attributes
        if (key := attribute.name.partition(".")[0]) in old.keys() & new.keys()
        and attribute.value(old) != attribute.value(new)
        and schema.has_disagreement(*(schema.profile({key: record[key]}, parsed=False) for record in (old, new)))
    }


def _shares_most_fields(old: Mention, new: Mention) -> bool:
    """Return whether at least half of the smaller entry's fields are in the other, with the same name and value."""
    fields = (
        (old.original.fields, new.original.fields)
        if old.original and new.original
        else (tuple(old.record.items()), tuple(new.record.items()))
    )
    first, second = (set(map(canonical_json, each)) for each in fields)
    return 2 * len(first & second) >= min(len(first), len(second))
