"""Array helpers for context features: phrases, and what lies before or after an element in its block."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.extraction._elements import count_flags, flag_distances
from ecrf.extraction.elements import Elements

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]
    Flags = NDArray[np.bool_]

_ODD = -0x61C8864680B583EB  # multiplier of the phrase hash


@dataclass(frozen=True)
class Phrases:
    """P runs of neighbouring elements, none crossing a block's end."""

    of: Ints  # [N]: each element's phrase
    first: Ints  # [P]: elements
    last: Ints  # [P]
    length: Ints  # [P]
    opens_block: Flags  # [P]
    closes_block: Flags  # [P]

    def total(self, values: NDArray[Any]) -> Ints:
        """[..., N] -> [..., P]"""
        totals: Ints = np.add.reduceat(values, self.first, axis=-1, dtype=np.int64)
        return totals

    def union(self, bits: Ints) -> Ints:
        return np.bitwise_or.reduceat(bits, self.first)

    def hashes(self, words: Ints) -> Ints:
        """[P]: one hash of each phrase's words, in their order."""
        place = np.arange(len(words)) - self.first[self.of]
        return self.total(words * ((2 * place + 1) * _ODD))

    def previous(self, values: NDArray[Any]) -> Ints:
        """[P] -> [P]: the value of the phrase before, or -1 at a block's start."""
        return np.where(self.opens_block, -1, np.concatenate((values[-1:], values[:-1])))

    def next(self, values: NDArray[Any]) -> Ints:
        return np.where(self.closes_block, -1, np.concatenate((values[1:], values[:1])))


def find_phrases(elements: Elements, opens: Flags) -> Phrases:
    """Start a phrase at each element that is flagged or first in its block."""
    opens = opens | (elements.index == elements.first)
    first = np.flatnonzero(opens)
    last = np.append(first[1:], len(opens)) - 1
    edges = first == elements.first[first], last == elements.last[last]
    return Phrases(np.cumsum(opens) - 1, first, last, last - first + 1, *edges)


def rolled(values: NDArray[Any], by: int) -> NDArray[Any]:
    """`np.roll` of one axis, by fewer places than it has, at a fraction of the cost a call."""
    return np.concatenate((values[-by:], values[:-by]))


def running_totals(flags: Flags) -> NDArray[np.int32]:
    """[K, N] -> [K, N + 1]: how many flagged elements of the batch stand before each place."""
    totals = np.zeros((len(flags), flags.shape[1] + 1), np.int32)
    np.cumsum(flags, axis=1, dtype=np.int32, out=totals[:, 1:])
    return totals


def count_around(elements: Elements, flags: NDArray[Any]) -> tuple[Ints, Ints]:
    """How many flagged elements stand before each element in its block, and how many after."""
    before, after = count_flags(np.ascontiguousarray(flags, np.int64), elements.starts)
    return before, after


def distance_back(elements: Elements, flags: Flags) -> Ints:
    """1 + the distance to the nearest flagged element at or before each one in its block; 0 if there is none."""
    return flag_distances(np.ascontiguousarray(flags, bool).view(np.uint8), elements.starts, ahead=False)


def distance_ahead(elements: Elements, flags: Flags) -> Ints:
    return flag_distances(np.ascontiguousarray(flags, bool).view(np.uint8), elements.starts, ahead=True)


def enclosed(elements: Elements, opened_before: Flags, closed_after: Flags) -> Flags:
    """Whether each element lies between an opening mark and the closing mark that follows it."""
    if not opened_before.any():
        return np.zeros(len(opened_before), bool)
    opened, closed = distance_back(elements, opened_before), distance_back(elements, closed_after)
    closed_earlier = np.where(elements.index == elements.first, 0, rolled(closed, 1))
    still_open = (opened > 0) & ((closed_earlier == 0) | (opened <= closed_earlier))
    inside: Flags = still_open & (distance_ahead(elements, closed_after) > 0)
    return inside


def buckets(*edges: int) -> Ints:
    """A table for `bucket`: a count maps to the number of edges at or below it."""
    return np.searchsorted(edges, np.arange(edges[-1] + 1), side="right")


def bucket(table: Ints, counts: NDArray[Any]) -> Ints:
    return table.take(counts, mode="clip")
