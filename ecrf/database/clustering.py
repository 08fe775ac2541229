"""Clusters records in memory: finds the pairs that are worth comparing, and leaves the decision to matching/."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ecrf.database.lookahead import Lookahead, SignedText
from ecrf.database.matching.decision import MATCH_ODDS, Grouping
from ecrf.database.matching.groups import Entry, Group
from ecrf.database.matching.schema import UNRELATED, Profile, Schema
from ecrf.database.search.keys import MAX_CANDIDATES, SearchKeys
from ecrf.datatypes import Record

_MAX_MISSES = 2  # A record's similar texts are tried from the closest, until this many have failed to match.


class Clusters(NamedTuple):
    """The outcome of clustering. Records are named by their positions."""

    groups: list[list[int]]  # each in order, and ordered by their first records
    doubts: list[tuple[int, int, float]]  # a record of each of two groups, and their probability; likeliest first
    versions: list[tuple[int, int]]  # a record of each of two groups that are versions of one work


def cluster_records(
    schema: Schema,
    samples: Sequence[tuple[Record, bool]],
    *,
    together: Iterable[tuple[int, int]] = (),
    apart: Iterable[tuple[int, int]] = (),
    lookahead: Lookahead | None = None,
) -> Clusters:
    """Group the records that describe one object. The outcome does not depend on their order.

    Each sample is a record and whether it was parsed. `together` and `apart` are a user's decisions on pairs of
    positions. Where they contradict each other, `apart` prevails.
    """
    grouping, lookahead = Grouping(schema), lookahead or Lookahead()
    entries = [Entry(*sample) for sample in samples]
    keys_of = lookahead.make_keys(schema, entries)
    for entry, keys in keys_of.items():
        entry.profile = Profile(entry.record, entry.parsed, keys.text)
        if digest := lookahead.ranks.get(id(entry.record)):
            entry.note_digest(digest)
    bans: dict[int, set[int]] = {}
    for first, second in apart:
        bans.setdefault(first, set()).add(second)
        bans.setdefault(second, set()).add(first)
    for at, entry in enumerate(entries):
        grouping.add(Group([entry], 1, frozenset([at]), frozenset(bans[at])) if at in bans else Group([entry]))
    for first, second in sorted(together, key=lambda pair: sorted(entries[at].rank for at in pair)):
        grouping.tie(entries[first], entries[second])
    connect_similar(grouping, keys_of, lookahead=lookahead)
    grouping.agglomerate()
    position = {entry: at for at, entry in enumerate(entries)}
    return Clusters(
        [sorted(position[entry] for entry in group.entries) for group in grouping.list_groups()],
        [(position[a], position[b], probability) for a, b, probability in grouping.list_doubts()],
        [(position[a], position[b]) for a, b in grouping.list_versions()],
    )


def connect_similar(
    grouping: Grouping,
    keys_of: dict[Entry, SearchKeys],
    block_keys: Iterable[tuple[Entry, SearchKeys]] = (),
    *,
    lookahead: Lookahead | None = None,
) -> None:
    """Join equal records, and connect each record to a bounded number that share a key or have a similar text.

    `block_keys` are further keys to search by, for records whose titles may have been wrongly extracted.
    """
    lookahead = lookahead or Lookahead()
    by_text: dict[SignedText, list[Entry]] = {}
    by_key: dict[int, list[Entry]] = {}
    for entry, keys in keys_of.items():
        if keys.text:
            by_text.setdefault((keys.text, keys.signature), []).append(entry)
        for key in keys.exact:
            by_key.setdefault(key, []).append(entry)
    shared = [bucket for buckets in (by_text, by_key) for bucket in buckets.values() if len(bucket) > 1]
    sharing = {entry for bucket in shared for entry in bucket}
    repeats = _join_repeats(grouping, [entry for entry in keys_of if entry in sharing])
    for bucket in shared:
        bucket[:] = sorted((entry for entry in bucket if entry not in repeats), key=lambda entry: entry.rank)
    searches = [*(search for search in keys_of.items() if search[0] not in repeats), *block_keys]
    similar = list(_find_similar_texts(lookahead, sorted(by_text), searches))

    def list_holders(signed: SignedText, entry: Entry, count: int) -> list[Entry]:
        """List the others that have one of the `count` texts which an entry has found."""
        return [other for other in by_text[signed][: MAX_CANDIDATES // count + 1] if other is not entry]

    found = ((entry, signed, len(texts)) for entry, texts in similar for signed in texts)
    likely = ((entry, other) for entry, signed, count in found for other in list_holders(signed, entry, count))
    lookahead.score_ahead(grouping, chain(_pair_neighbours(shared), likely))
    for pair in dict.fromkeys(_pair_neighbours(shared)):  # Copies share several keys.
        grouping.connect(*pair)
    for entry, texts in similar:
        misses: set[str] = set()
        for signed in texts:
            if len(misses) == _MAX_MISSES and signed[0] not in misses:
                break
            others = list_holders(signed, entry, len(texts))
            if others and UNRELATED < max(grouping.connect(entry, other) for other in others) < MATCH_ODDS:
                misses |= {signed[0]} - {keys_of[entry].text}


def _pair_neighbours(buckets: Iterable[list[Entry]]) -> Iterator[tuple[Entry, Entry]]:
    """Pair each entry with the few that come before it in its bucket."""
    for bucket in buckets:
        for at, entry in enumerate(bucket):
            for other in bucket[max(0, at - MAX_CANDIDATES) : at]:
                yield entry, other


def join_equal(grouping: Grouping, entry: Entry, others: Iterable[Entry]) -> Entry | None:
    """Join a record to the first of the others that is equal to it and not kept apart from it, and return that one.

    Joining equal records loses no value. But a parse may be a scrap of its block, so two parses need even odds.
    """
    equal = (other for other in others if are_equal(entry, other))
    telling = (other for other in equal if not (entry.parsed and other.parsed) or grouping.score(other, other) >= 0)
    return next((other for other in telling if grouping.join(entry, other)), None)


def are_equal(a: Entry, b: Entry) -> bool:
    """Return whether two records say the same of their work."""
    return _strip(a.record) == _strip(b.record)


def _strip(record: Record) -> Record:
    """Leave out what an export adds or moves: the type that stands for none, and the citation keys."""
    custom = record.get("custom")
    has_more_keys = isinstance(custom, dict) and "ids" in custom
    if not (has_more_keys or "citation-key" in record or record.get("type") == "document"):
        return record
    stripped = {key: value for key, value in record.items() if key != "citation-key"}
    if stripped.get("type") == "document":
        del stripped["type"]
    if has_more_keys and (rest := {key: value for key, value in stripped.pop("custom").items() if key != "ids"}):
        stripped["custom"] = rest
    return stripped


def _join_repeats(grouping: Grouping, entries: Iterable[Entry]) -> set[Entry]:
    """Join equal records, and return those that need no comparing because another stands for them."""
    originals: dict[Hashable, list[Entry]] = {}
    repeats = set()
    for entry in sorted(entries, key=lambda entry: entry.parsed):
        stripped = entry if (record := _strip(entry.record)) is entry.record else Entry(record, entry.parsed)
        if not (earlier := originals.setdefault(stripped.rank[1], [])):
            earlier.append(entry)
            continue
        join_equal(grouping, entry, earlier[:MAX_CANDIDATES])
        group = grouping.group_of[entry]
        if any(each.rank == entry.rank and grouping.group_of[each] is group for each in earlier[:MAX_CANDIDATES]):
            repeats.add(entry)
        else:
            earlier.append(entry)
    return repeats


def _find_similar_texts(
    lookahead: Lookahead, indexed: Sequence[SignedText], searches: Sequence[tuple[Entry, SearchKeys]]
) -> Iterator[tuple[Entry, list[SignedText]]]:
    """Yield each entry whose keys find other texts, with those texts, the closest first."""
    if len(indexed) + len(searches) <= 2:
        return
    hits = lookahead.search_texts(indexed, {keys for _, keys in searches})
    for entry, keys in searches:
        own = keys.text, keys.signature
        if similar := [other for at in hits[keys] if (other := indexed[at]) != own]:
            yield entry, similar
