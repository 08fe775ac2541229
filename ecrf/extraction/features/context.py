"""Array helpers for context functions: phrases, and counts and distances within a block.

They work on all N elements of a batch at once. `flags` is always an array [N] that marks some of the elements.
"""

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

_HASH_MULTIPLIER = -0x61C8864680B583EB  # odd, so that multiplying by it loses no bits


@dataclass(frozen=True)
class Phrases:
    """A partition of a batch's elements into P groups of consecutive elements, none of which crosses a block's end.

    The groups may be phrases, or any other unit such as sentences or lines. `values[phrases.ids]` gives each element
    the value of its group.
    """

    ids: Ints  # [N]: the index of each element's group
    first: Ints  # [P]: the index of each group's first element
    last: Ints  # [P]: and of its last
    length: Ints  # [P], in elements
    opens_block: Flags  # [P]: whether it is the first group of its block
    closes_block: Flags  # [P]: or the last

    def total(self, values: NDArray[Any]) -> Ints:
        """[..., N] -> [..., P]: the sum of the values in each group."""
        totals: Ints = np.add.reduceat(values, self.first, axis=-1, dtype=np.int64)
        return totals

    def union(self, bits: Ints) -> Ints:
        """[N] -> [P]: the bitwise OR of the values in each group."""
        return np.bitwise_or.reduceat(bits, self.first)

    def hashes(self, words: Ints) -> Ints:
        """[N] -> [P]: a hash of each group's word hashes, which depends on their order."""
        position = np.arange(len(words)) - self.first[self.ids]
        return self.total(words * ((2 * position + 1) * _HASH_MULTIPLIER))

    def previous(self, values: NDArray[Any]) -> Ints:
        """[P] -> [P]: the value of the previous group, or -1 at a block's start."""
        return np.where(self.opens_block, -1, np.concatenate((values[-1:], values[:-1])))

    def next(self, values: NDArray[Any]) -> Ints:
        """[P] -> [P]: the value of the next group, or -1 at a block's end."""
        return np.where(self.closes_block, -1, np.concatenate((values[1:], values[:1])))

    def edge_codes(self) -> NDArray[np.int8]:
        """[N]: 1 for an element inside its group, 2 for the first, 3 for the last, and 4 for the only one."""
        codes = np.ones(len(self.ids), np.int8)
        codes[self.first] = 2
        codes[self.last] += 2
        return codes

    def to_columns(self, prefix: str, values: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Turn named arrays [P] into columns [N] called PREFIX_NAME, and add the edge codes as PREFIX_edge."""
        columns = {f"{prefix}_{name}": array.take(self.ids) for name, array in values.items()}
        return columns | {f"{prefix}_edge": self.edge_codes()}


def find_phrases(elements: Elements, opens: Flags) -> Phrases:
    """Group the elements, starting a group at each one that `opens` flags and at the start of each block."""
    opens = opens | (elements.index == elements.first)
    first = np.flatnonzero(opens)
    last = np.append(first[1:], len(opens)) - 1
    edges = first == elements.first[first], last == elements.last[last]
    return Phrases(np.cumsum(opens) - 1, first, last, last - first + 1, *edges)


def roll(values: NDArray[Any], shift: int) -> NDArray[Any]:
    """Do what `np.roll` does, with much less overhead, for a 1-D array and a shift no greater than its length."""
    return np.concatenate((values[-shift:], values[:-shift]))


def running_totals(flags: Flags) -> NDArray[np.int32]:
    """[K, N] -> [K, N + 1]: for each row of flags, how many of the batch's elements before each index it marks."""
    totals = np.zeros((len(flags), flags.shape[1] + 1), np.int32)
    np.cumsum(flags, axis=1, dtype=np.int32, out=totals[:, 1:])
    return totals


def count_around(elements: Elements, flags: NDArray[Any]) -> tuple[Ints, Ints]:
    """Count the flagged elements before each element in its block, and those after it."""
    before, after = count_flags(np.ascontiguousarray(flags, np.int64), elements.starts)
    return before, after


def distance_back(elements: Elements, flags: Flags) -> Ints:
    """Return 1 + the distance to the nearest flagged element at or before each one in its block, or 0 for none."""
    return flag_distances(np.ascontiguousarray(flags, bool).view(np.uint8), elements.starts, ahead=False)


def distance_ahead(elements: Elements, flags: Flags) -> Ints:
    """Return 1 + the distance to the nearest flagged element at or after each one in its block, or 0 for none."""
    return flag_distances(np.ascontiguousarray(flags, bool).view(np.uint8), elements.starts, ahead=True)


def index_back(elements: Elements, distances: Ints) -> Ints:
    """Return the index of the element that `distance_back` found for each one, or its own index if there was none."""
    return elements.index - np.maximum(distances, 1) + 1


def index_ahead(elements: Elements, distances: Ints) -> Ints:
    """Return the index of the element that `distance_ahead` found for each one, or its own index if there was none."""
    return elements.index + np.maximum(distances, 1) - 1


def is_enclosed(elements: Elements, opened_before: Flags, closed_after: Flags) -> Flags:
    """Whether each element lies between an opening mark and the closing mark that follows it."""
    if not opened_before.any():  # usual for a lone block, whose time goes on the overhead of array calls
        return np.zeros(len(opened_before), bool)
    opened, closed = distance_back(elements, opened_before), distance_back(elements, closed_after)
    closed_earlier = np.where(elements.index == elements.first, 0, roll(closed, 1))
    still_open = (opened > 0) & ((closed_earlier == 0) | (opened <= closed_earlier))
    inside: Flags = still_open & (distance_ahead(elements, closed_after) > 0)
    return inside


def make_buckets(*edges: int) -> Ints:
    """Build a table for `bucket`, which maps a count to the number of these edges that are at or below it."""
    return np.searchsorted(edges, np.arange(edges[-1] + 1), side="right")


def bucket(table: Ints, counts: NDArray[Any]) -> Ints:
    """Return the bucket of each count, by a table from `make_buckets`."""
    return table.take(counts, mode="clip")


def round_to_thirds(parts: Ints, wholes: Ints) -> Ints:
    """Return each share part / whole as the nearest number of thirds, from 0 to 3."""
    return (3 * parts + wholes // 2) // wholes
