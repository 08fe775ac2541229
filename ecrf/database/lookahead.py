"""What workers work out ahead of the one writer: records' keys, their similar texts, and the scores of pairs.

Each is a pure function of some records. The writer looks it up here, and works out for itself whatever is missing, so
workers change the time and never the outcome. A serial import has an empty `Lookahead`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ecrf.database.matching.decision import Grouping
from ecrf.database.matching.groups import Entry
from ecrf.database.matching.schema import Schema
from ecrf.database.search.keys import SearchKeys, make_search_keys, search_signed_texts
from ecrf.datatypes import Record

if TYPE_CHECKING:
    from ecrf.database.objects import EncodedMention
    from ecrf.database.search.terms import Keys

SignedText = tuple[str, int]  # the `text` and `signature` of a record's search keys
SamplePair = tuple[tuple[Record, bool], tuple[Record, bool]]  # each record, and whether it was parsed


class Comparer(Protocol):
    """Does at once, on several cores, much work that the writer has come upon."""

    def score(self, pairs: Sequence[SamplePair]) -> Iterable[float]:
        """Return what `Grouping.screen` gives for each pair, in order. It may stop early."""

    def count_threads(self, queries: int) -> int:
        """Return how many threads may search for so many texts. That needs no GIL, and so no other process."""


class TextSearch(NamedTuple):
    """A search among some texts, and the positions of the hits of each query."""

    indexed: Sequence[SignedText]
    hits: dict[SearchKeys, list[int]]


class Prepared(NamedTuple):
    """What a worker has made of some imported records, which are known by their identity and not by their value."""

    records: Sequence[Record]
    keys: Sequence[SearchKeys]
    digests: Sequence[bytes] = ()  # of their mentions
    rows: Sequence[EncodedMention] = ()  # of their mentions
    terms: Keys | None = None  # of them all
    search: TextSearch | None = None  # among them all
    scores: Sequence[tuple[int, int, float]] = ()  # the log-odds of some pairs of positions
    names: Sequence[str] = ()  # in a table of pairs
    ranks: Sequence[bytes] = ()  # the digests in their `Entry.rank`


class Lookahead:
    """Looks up what has been prepared. A `comparer` takes on what could not be foreseen."""

    def __init__(self, pieces: Iterable[Prepared] = (), comparer: Comparer | None = None) -> None:
        self.pieces, self._comparer = list(pieces), comparer
        self.search = next((piece.search for piece in reversed(self.pieces) if piece.search), None)  # the latest
        self._keys: dict[int, SearchKeys] = {}
        # These go by the `id` of a mention's record.
        self.digests: dict[int, bytes] = {}
        self.names: dict[int, str] = {}
        self.ranks: dict[int, bytes] = {}
        self.rows: dict[int, EncodedMention] = {}
        for piece in self.pieces:
            ids = list(map(id, piece.records))
            self._keys.update(zip(ids, piece.keys, strict=True))
            self.digests.update(zip(ids, piece.digests, strict=False))
            self.names.update(zip(ids, piece.names, strict=False))
            self.ranks.update(zip(ids, piece.ranks, strict=False))
            self.rows.update(zip(ids, piece.rows, strict=False))

    def make_keys(self, schema: Schema, entries: Iterable[Entry]) -> dict[Entry, SearchKeys]:
        """Map each entry to its search keys."""
        get = self._keys.get
        return {each: get(id(each.record)) or make_search_keys(schema, each.record, each.parsed) for each in entries}

    def search_texts(self, indexed: Sequence[SignedText], queries: set[SearchKeys]) -> dict[SearchKeys, list[int]]:
        """Map each query to the positions of the texts that it finds, the closest first."""
        if not (self.search and self.search.indexed == indexed and queries <= self.search.hits.keys()):
            listed, threads = list(queries), self._comparer.count_threads(len(queries)) if self._comparer else 1
            hits = search_signed_texts(indexed, listed, threads)
            self.search = TextSearch(indexed, dict(zip(listed, hits, strict=True)))
        return self.search.hits

    def recall_scores(self, grouping: Grouping, entries: Collection[Entry]) -> None:
        """Tell a grouping the scores that were prepared for pairs of these entries."""
        entry_of = {id(entry.record): entry for entry in entries} if self.pieces else {}
        for piece in self.pieces:
            for first, second, odds in piece.scores:
                if (a := entry_of.get(id(piece.records[first]))) and (b := entry_of.get(id(piece.records[second]))):
                    grouping.note_score(a, b, odds)

    def score_ahead(self, grouping: Grouping, pairs: Iterable[tuple[Entry, Entry]]) -> None:
        """Have the comparer, if there is one, score pairs that a grouping is about to ask for."""
        if self._comparer:
            wanted = grouping.list_unscored(pairs)
            samples = [((a.record, a.parsed), (b.record, b.parsed)) for a, b in wanted]
            for (a, b), odds in zip(wanted, self._comparer.score(samples), strict=False):
                grouping.note_score(a, b, odds)

    def split_terms(self, records: Sequence[Record]) -> tuple[list[Keys], list[Record]]:
        """Return the terms that are prepared for some of the records, and the other records."""
        others, terms = {id(record): record for record in records} if self.pieces else {}, []
        for piece in self.pieces:
            if piece.terms is not None and others.keys() >= (own := set(map(id, piece.records))):
                terms.append(piece.terms)
                others = {key: others[key] for key in others.keys() - own}
        return terms, list(others.values() if self.pieces else records)
