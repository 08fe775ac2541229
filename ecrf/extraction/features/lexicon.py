"""A model's lexicon: how often each word or phrase occurs in each class of text, such as names, titles or places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.errors import InputError
from ecrf.extraction.features._tables import SortedKeys
from ecrf.forks import cached_property

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A key is the low 32 bits of a hash. With 200,000 entries, one absent word in 20,000 collides with one of them.
_KEY_MASK = (1 << 32) - 1


@dataclass(frozen=True)
class Lexicon:
    """The counts of V words or phrases in each class, as levels: 0 for never seen, else 1 + floor(log2(count))."""

    classes: tuple[str, ...]
    keys: NDArray[np.uint32]  # [V], sorted
    levels: NDArray[np.uint8]  # [classes, V]

    def look_up(self, hashes: NDArray[np.int64], classes: tuple[str, ...]) -> NDArray[np.uint8]:
        """Return the levels [classes, hashes]. They are all 0 unless the lexicon has these classes, consecutively."""
        return self.levels_at(self.find(hashes), classes)

    def find(self, hashes: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the number of each hash's entry, or V if it has none."""
        return self._index[0].find(hashes)

    def levels_at(self, entries: NDArray[np.int64], classes: tuple[str, ...]) -> NDArray[np.uint8]:
        """Do as `look_up`, with the entries that `find` gave."""
        first = self.classes.index(classes[0]) if classes[0] in self.classes else 0
        rows = slice(first, first + len(classes))
        if self.classes[rows] != classes:
            return np.zeros((len(classes), len(entries)), np.uint8)
        return np.ascontiguousarray(self._index[1].take(entries, axis=0)[:, rows].T)

    def select_classes(self, classes: tuple[str, ...]) -> Lexicon:
        """Return a lexicon with only these classes, and only the entries that occur in them."""
        levels = self.levels[list(map(self.classes.index, classes))]
        is_used = levels.any(axis=0)
        return Lexicon(classes, self.keys[is_used], np.ascontiguousarray(levels[:, is_used]))

    @cached_property
    def _index(self) -> tuple[SortedKeys, NDArray[np.uint8]]:
        """The searchable keys, and the levels [V + 1, classes], so that an entry's are adjacent. The last are 0."""
        levels = np.zeros((len(self.keys) + 1, len(self.classes)), np.uint8)
        levels[:-1] = self.levels.T
        return SortedKeys(self.keys), levels

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.classes, self.keys, self.levels)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays for a model file. The keys are stored as differences, which compress well."""
        return {"steps": np.diff(self.keys, prepend=np.uint32(0)), "levels": self.levels}


def make_lexicon(counts: Mapping[str, Counter[int]]) -> Lexicon:
    """Build a lexicon from each class's counts of hashes."""
    keys = np.array(sorted({key & _KEY_MASK for counter in counts.values() for key in counter}), np.uint32)
    levels = np.zeros((len(counts), len(keys)), np.uint8)
    for row, counter in zip(levels, counts.values(), strict=True):
        positions = np.searchsorted(keys, np.array([key & _KEY_MASK for key in counter], np.uint32))
        np.maximum.at(row, positions, np.array([count.bit_length() for count in counter.values()], np.uint8))
    return Lexicon(tuple(counts), keys, levels)


def lexicon_from_arrays(classes: tuple[str, ...], arrays: Mapping[str, NDArray[Any]]) -> Lexicon:
    """Rebuild a lexicon from the arrays of `Lexicon.to_arrays`."""
    steps, levels = arrays.get("steps", np.empty(0)), arrays.get("levels", np.empty(0))
    has_right_types = steps.dtype == np.uint32 and levels.dtype == np.uint8
    if not has_right_types or steps.ndim != 1 or levels.shape != (len(classes), len(steps)):
        raise InputError("its lexicon is damaged: restore the file, or train again")
    return Lexicon(classes, np.cumsum(steps, dtype=np.uint32), levels)


def log_odds_code(levels: NDArray[Any], rival_levels: NDArray[Any], *, step: int, low: int, high: int) -> NDArray[Any]:
    """Return a code for how much more often each word occurs in one class than in a rival class.

    Levels are logarithms, so their difference is a log-odds. It is divided by `step`, clipped to the range from `low`
    to `high`, and numbered from 2. The code is 1 for a word that neither class has.
    """
    odds = np.minimum(np.maximum((levels - rival_levels) // step, low), high)  # `np.clip` is slow to call
    return np.where(levels + rival_levels, odds + (2 - low), 1)
