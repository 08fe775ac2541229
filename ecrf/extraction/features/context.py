"""Array helpers for context functions: phrases, and counts and distances within a block.

They work on all N elements of a batch at once. `flags` is always an array [N] that marks some of the elements.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.extraction._partition import Partition
from ecrf.extraction._partition import has_any as has_any
from ecrf.extraction.elements import Elements
from ecrf.extraction.features._tables import take_clipped

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]
    Flags = NDArray[np.bool_]


@dataclass(slots=True)
class Phrases:
    """A partition of a batch's elements into P groups of consecutive elements, none of which crosses a block's end.

    The groups may be phrases, or any other unit such as sentences or lines. `values[phrases.ids]` gives each element
    the value of its group.
    """

    ids: Ints  # [N]: the index of each element's group
    first: Ints  # [P]: the index of each group's first element
    last: Ints  # [P]: and of its last
    length: Ints  # [P], in elements
    by_group: Partition  # of the elements
    by_block: Partition  # of the groups

    @property
    def opens_block(self) -> Flags:
        """[P]: whether each group is the first of its block."""
        opens: Flags = self.previous(self.length) < 0
        return opens

    def total(self, values: NDArray[Any]) -> Ints:
        """[..., N] -> [..., P]: the sum of the values in each group."""
        totals: Ints = np.add.reduceat(values, self.first, axis=-1, dtype=np.int64)
        return totals

    def union(self, bits: Ints) -> Ints:
        """[N] -> [P]: the bitwise OR of the values in each group."""
        return np.bitwise_or.reduceat(bits, self.first)

    def hashes(self, words: Ints) -> Ints:
        """[N] -> [P]: a hash of each group's word hashes, which depends on their order."""
        return self.by_group.hashes(words)

    def previous(self, values: NDArray[Any]) -> Ints:
        """[P] -> [P]: the value of the previous group, or -1 at a block's start."""
        return self.by_block.shift(values, -1)

    def next(self, values: NDArray[Any]) -> Ints:
        """[P] -> [P]: the value of the next group, or -1 at a block's end."""
        return self.by_block.shift(values, 1)

    def edge_codes(self) -> NDArray[np.int8]:
        """[N]: 1 for an element inside its group, 2 for the first, 3 for the last, and 4 for the only one."""
        return self.by_group.edge_codes()

    def to_columns(self, prefix: str, values: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Turn named arrays [P] into columns [N] called PREFIX_NAME, and add the edge codes as PREFIX_edge."""
        columns = {f"{prefix}_{name}": take_clipped(array, self.ids) for name, array in values.items()}
        return columns | {f"{prefix}_edge": self.edge_codes()}


def find_phrases(elements: Elements, opens: Flags) -> Phrases:
    """Group the elements, starting a group at each one that `opens` flags and at the start of each block."""
    starts, block_starts = elements.by_block.divide(opens)
    by_group, first, end = Partition(starts), starts[:-1], starts[1:]
    return Phrases(by_group.ids(), first, end - 1, end - first, by_group, Partition(block_starts))


def roll(values: NDArray[Any], shift: int) -> NDArray[Any]:
    """Do what `np.roll` does, with much less overhead, for a 1-D array and a shift no greater than its length."""
    return np.concatenate((values[-shift:], values[:-shift]))


def count_around(elements: Elements, flags: NDArray[Any]) -> tuple[Ints, Ints]:
    """Count the flagged elements before each element in its block, and those after it."""
    return elements.by_block.count_around(flags)


def distance_back(elements: Elements, flags: Flags) -> Ints:
    """Return 1 + the distance to the nearest flagged element at or before each one in its block, or 0 for none."""
    return elements.by_block.distances(flags, ahead=False)


def distance_ahead(elements: Elements, flags: Flags) -> Ints:
    """Return 1 + the distance to the nearest flagged element at or after each one in its block, or 0 for none."""
    return elements.by_block.distances(flags, ahead=True)


def index_back(elements: Elements, distances: Ints) -> Ints:
    """Return the index of the element that `distance_back` found for each one, or its own index if there was none."""
    return elements.index - np.maximum(distances, 1) + 1


def index_ahead(elements: Elements, distances: Ints) -> Ints:
    """Return the index of the element that `distance_ahead` found for each one, or its own index if there was none."""
    return elements.index + np.maximum(distances, 1) - 1


def is_enclosed(elements: Elements, opened_before: Flags, closed_after: Flags) -> Flags:
    """Whether each element lies between an opening mark and the closing mark that follows it."""
    return elements.by_block.enclosed(opened_before, closed_after)


def make_buckets(*edges: int) -> Ints:
    """Build a table for `bucket`, which maps a count to the number of these edges that are at or below it."""
    return np.searchsorted(edges, np.arange(edges[-1] + 1), side="right")


def bucket(table: Ints, counts: NDArray[Any]) -> Ints:
    """Return the bucket of each count, by a table from `make_buckets`."""
    return take_clipped(table, counts)


def round_to_thirds(parts: Ints, wholes: Ints) -> Ints:
    """Return each share part / whole as the nearest number of thirds, from 0 to 3."""
    return (3 * parts + wholes // 2) // wholes
