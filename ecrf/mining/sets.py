"""Many sets of keys, held in flat arrays so that many pairs of them can be compared at once."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ecrf.mining.candidates.cues import Floats, Ints

_BATCH = 1 << 15  # keys that are looked up at once, which bounds the memory


class Sets:
    """Numbered sets of numbered keys. If `weighted`, a key counts less the more sets have it."""

    def __init__(self, count: int, owners: ArrayLike, keys: ArrayLike, *, weighted: bool = False) -> None:
        """Make `count` sets, where set `owners[i]` has `keys[i]`. Keys lie from 0 to 2**32."""
        self._entries = np.unique(np.asarray(owners, np.int64) << 32 | np.asarray(keys, np.int64))
        self._owners, self._keys = self._entries >> 32, self._entries & 0xFFFFFFFF
        self._lengths = np.bincount(self._owners, minlength=count)
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._weights = np.ones(len(self._keys))
        if weighted:
            _, indices, counts = np.unique(self._keys, return_inverse=True, return_counts=True)
            self._weights = 1 / np.log2(1 + np.maximum(counts[indices], 2))
        self.sizes = np.bincount(self._owners, self._weights, count)  # [sets] the weight of all its keys

    @classmethod
    def of(cls, sets: Sequence[Sequence[Hashable]], *, weighted: bool = False) -> "Sets":
        """Make sets of any keys. Sequences are asked for, since the order of a Python set depends on hashing."""
        numbers: dict[Hashable, int] = {}
        keys = [numbers.setdefault(key, len(numbers)) for keys in sets for key in keys]
        return cls(len(sets), np.repeat(np.arange(len(sets)), list(map(len, sets)) or 0), keys, weighted=weighted)

    def overlap(self, a: Ints, b: Ints) -> Floats:
        """Return the weight of the keys that each set `a[i]` shares with `b[i]`, in the time that the smaller needs."""
        is_smaller = self._lengths[a] <= self._lengths[b]
        small, large = np.where(is_smaller, a, b), np.where(is_smaller, b, a)
        shared = np.zeros(len(a))
        for pairs, entries in _expand(self._starts[small], self._lengths[small]):
            wanted = large[pairs] << 32 | self._keys[entries]
            found = self._entries[np.searchsorted(self._entries, wanted) % len(self._entries)] == wanted
            shared[pairs[0] : pairs[-1] + 1] = np.bincount(pairs - pairs[0], self._weights[entries] * found)
        return shared

    def dice(self, a: Ints, b: Ints) -> Floats:
        """Return Dice's coefficient of each set `a[i]` and `b[i]`."""
        return np.asarray(2 * self.overlap(a, b) / (self.sizes[a] + self.sizes[b] + 1e-9))

    def propose(self, ranks: ArrayLike, limit: int) -> Ints:
        """Pair each set with those that share a key with it, but for each key with only the `limit` that rank first."""
        order = np.lexsort((self._owners, np.asarray(ranks)[self._owners], self._keys))
        keys, owners = self._keys[order], self._owners[order]
        starts = np.searchsorted(keys, keys)
        found = [np.empty(0, np.int64)]
        for later, earlier in _expand(starts, np.minimum(np.arange(len(keys)) - starts, limit)):
            x, y = owners[earlier], owners[later]
            found.append(np.unique(np.minimum(x, y) << 32 | np.maximum(x, y)))
        return np.concatenate(found)


def join_proposals(proposals: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Return the lower and the higher set of each pair that one of these results of `Sets.propose` has."""
    pairs = np.unique(np.concatenate(list(proposals)))
    return pairs >> 32, pairs & 0xFFFFFFFF


def _expand(starts: Ints, lengths: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield in batches, for every position in each of some ranges, the range's number and the position."""
    ends = np.cumsum(lengths)
    shifts = starts - ends + lengths
    cuts = np.flatnonzero(np.diff(ends // _BATCH)) + 1 if len(ends) and ends[-1] > _BATCH else ()
    for first, last in pairwise([0, *cuts, len(ends)]):
        if len(ranges := np.repeat(np.arange(first, last), lengths[first:last])):
            yield ranges, np.arange(len(ranges)) + (ends[first] - lengths[first]) + shifts[ranges]
