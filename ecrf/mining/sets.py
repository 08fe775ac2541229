"""Many sets of keys, held in flat arrays so that many pairs of them can be compared at once."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ecrf.mining.candidates.cues import Floats, Ints

_BATCH = 1 << 17  # keys that are looked up at once, which bounds the memory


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
        shared, ends = np.zeros(len(a)), np.cumsum(self._lengths[small])
        cuts = [0, *(np.flatnonzero(np.diff(ends // _BATCH)) + 1).tolist(), len(a)]
        for start, end in pairwise(cuts):
            pairs, entries = _expand(self._starts[small[start:end]], self._lengths[small[start:end]])
            wanted = large[start:end][pairs] << 32 | self._keys[entries]
            found = self._entries[np.searchsorted(self._entries, wanted) % max(len(self._entries), 1)] == wanted
            shared[start:end] = np.bincount(pairs, self._weights[entries] * found, end - start)
        return shared

    def dice(self, a: Ints, b: Ints) -> Floats:
        """Return Dice's coefficient of each set `a[i]` and `b[i]`."""
        return np.asarray(2 * self.overlap(a, b) / (self.sizes[a] + self.sizes[b] + 1e-9))

    def propose(self, ranks: ArrayLike, limit: int) -> Ints:
        """Pair each set with those that share a key with it, but for each key with only the `limit` that rank first."""
        order = np.lexsort((self._owners, np.asarray(ranks)[self._owners], self._keys))
        keys, owners = self._keys[order], self._owners[order]
        starts = np.searchsorted(keys, keys)
        later, earlier = _expand(starts, np.minimum(np.arange(len(keys)) - starts, limit))
        x, y = owners[earlier], owners[later]
        return np.unique(np.minimum(x, y) << 32 | np.maximum(x, y))


def join_proposals(proposals: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Return the lower and the higher set of each pair that one of these results of `Sets.propose` has."""
    pairs = np.unique(np.concatenate(list(proposals)))
    return pairs >> 32, pairs & 0xFFFFFFFF


def _expand(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return, for every position in each of some ranges, the range's number and the position."""
    ranges = np.repeat(np.arange(len(starts)), lengths)
    return ranges, np.arange(len(ranges)) + (starts - np.cumsum(lengths) + lengths)[ranges]
