"""The records that are being decided on, and the groups that they form. decision.py joins the groups."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from ecrf.database.matching.schema import Profile
from ecrf.datatypes import Record
from ecrf.formats.writers._json import encode_canonical

MAX_COMPARED = 12  # samples of one group
_MAX_PAIRS = 36  # of samples, for two groups


def digest_record(encoded: bytes) -> bytes:
    """Hash a record's canonical JSON."""
    return blake2b(encoded, digest_size=16).digest()


@dataclass(slots=True, eq=False)
class Entry:
    """A record that is being decided on. Its profile and rank are made on first use."""

    record: Record
    parsed: bool
    profile: Profile | None = None
    is_voted: bool = False  # A record that was derived from mentions attracts its copies, but speaks against nothing.
    is_edited: bool = False  # whether it holds values that a user has set
    _rank: tuple[bool, bytes] | None = None

    def note_digest(self, digest: bytes) -> None:
        """Take the record's digest from elsewhere."""
        self._rank = self.parsed, digest

    @property
    def rank(self) -> tuple[bool, bytes]:
        """Its place in an order that depends on content alone, with imported records first."""
        if not self._rank:
            self._rank = self.parsed, digest_record(encode_canonical(self.record).encode())
        return self._rank


class Edge(NamedTuple):
    """The likeliest pair of records that has been compared between two groups. Likelier edges sort first."""

    cost: float  # the negated log-odds
    ranks: tuple[tuple[bool, bytes], ...]
    serial: int
    ends: tuple[Entry, Entry]


@dataclass(frozen=True, slots=True)
class CitationEnd:
    """The label of a group that holds a paper, or else one of its references. Each bans the other."""

    paper: int  # the id of the paper's mention
    is_reference: bool


@dataclass(slots=True, eq=False)
class Group:
    """Records that are taken to describe one object."""

    entries: list[Entry]
    size: int = 1  # the number of mentions, which is greater if the entries are only samples of a stored object
    # It never joins a group that has one of its bans as a label. Bans must be given to both sides.
    labels: frozenset[Hashable] = frozenset()
    bans: frozenset[Hashable] = frozenset()
    is_tied: bool = False  # whether a user has joined some of its records, which therefore need not match each other
    is_frozen: bool = False  # whether it joins nothing, and is there only as a rival or to be doubted
    edges: dict[Group, Edge] = field(default_factory=dict)  # to the groups that it matches or nearly matches
    _samples: list[Entry] | None = None

    @property
    def samples(self) -> list[Entry]:
        """A few distinct records that stand for the group."""
        if self._samples is None:
            self._samples = _choose_samples(self.entries)
        return self._samples

    def is_banned(self, other: Group) -> bool:
        """Return whether the two must be kept apart."""
        return not self.bans.isdisjoint(other.labels)

    def is_settled(self, other: Group) -> bool:
        """Return whether the two are kept apart beyond doubt. A citation may have been misread, and so leaves some."""
        return not all(isinstance(label, CitationEnd) for label in self.bans & other.labels)

    def may_join(self, other: Group) -> bool:
        return not (self.is_frozen or other.is_frozen or self.is_banned(other))

    def add_edge(self, other: Group, edge: Edge) -> None:
        """Make two groups neighbours, by this edge unless they have a likelier one."""
        if other is not self:
            self.edges[other] = other.edges[self] = min(edge, self.edges.get(other, edge))

    def absorb(self, other: Group) -> None:
        """Take over another group's records, constraints and neighbours."""
        self._samples = _choose_samples(self.samples + other.samples)
        self.entries += other.entries
        self.size += other.size
        self.is_tied |= other.is_tied
        if not (other.labels <= self.labels and other.bans <= self.bans):
            self.labels, self.bans = self.labels | other.labels, self.bans | other.bans
        for neighbour, edge in other.edges.items():
            del neighbour.edges[other]
            self.add_edge(neighbour, edge)


def pair_up(first: Sequence[Entry], second: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    """Pair the first few entries of one list with the first few of another, so that the pairs are bounded."""
    limit = max(math.isqrt(_MAX_PAIRS), _MAX_PAIRS // max(1, min(len(first), len(second))))
    return list(product(first[:limit], second[:limit]))


def _choose_samples(entries: Iterable[Entry]) -> list[Entry]:
    """Choose distinct records by their digests, which gives a fair sample that does not depend on order."""
    by_rank = {entry.rank: entry for entry in entries if not entry.is_voted}
    return [by_rank[rank] for rank in sorted(by_rank)[:MAX_COMPARED]]
