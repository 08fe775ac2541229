"""How often words and phrases occur in each class of text: names, titles, places and so on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.errors import EcrfError
from ecrf.extraction._elements import SortedKeys
from ecrf.forks import cached_property

if TYPE_CHECKING:
    from numpy.typing import NDArray

_KEY_MASK = (1 << 32) - 1  # among 200,000 entries, an absent word is mistaken for one of them once in 20,000


@dataclass(frozen=True)
class Lexicon:
    """Counts on a log scale, by hash. A level is 0 for "never", else 1 + floor(log2(count))."""

    classes: tuple[str, ...]
    keys: NDArray[np.uint32]  # [V], rising
    levels: NDArray[np.uint8]  # [classes, V]

    def look_up(self, hashes: NDArray[np.int64], classes: tuple[str, ...]) -> NDArray[np.uint8]:
        """[classes, hashes]. The classes follow each other in the lexicon; if it lacks them, all levels are 0."""
        first = self.classes.index(classes[0]) if classes[0] in self.classes else 0
        rows = slice(first, first + len(classes))
        if self.classes[rows] != classes:
            return np.zeros((len(classes), len(hashes)), np.uint8)
        keys, levels = self._index
        return levels[rows].take(keys.find(hashes.astype(np.uint32)), axis=1)

    def only(self, classes: tuple[str, ...]) -> Lexicon:
        levels = self.levels[list(map(self.classes.index, classes))]
        kept = levels.any(axis=0)
        return Lexicon(classes, self.keys[kept], np.ascontiguousarray(levels[:, kept]))

    @cached_property
    def _index(self) -> tuple[SortedKeys, NDArray[np.uint8]]:
        """The levels gain a last column, for an absent key."""
        return SortedKeys(self.keys), np.hstack((self.levels, np.zeros((len(self.classes), 1), np.uint8)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.classes, self.keys, self.levels)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"steps": np.diff(self.keys, prepend=np.uint32(0)), "levels": self.levels}  # steps compress well


def make_lexicon(counts: Mapping[str, Counter[int]]) -> Lexicon:
    """From each class's counts of hashes."""
    keys = np.array(sorted({key & _KEY_MASK for counter in counts.values() for key in counter}), np.uint32)
    levels = np.zeros((len(counts), len(keys)), np.uint8)
    for row, counter in zip(levels, counts.values(), strict=True):
        at = np.searchsorted(keys, np.array([key & _KEY_MASK for key in counter], np.uint32))
        np.maximum.at(row, at, np.array([count.bit_length() for count in counter.values()], np.uint8))
    return Lexicon(tuple(counts), keys, levels)


def lexicon_from_arrays(classes: tuple[str, ...], arrays: Mapping[str, NDArray[Any]]) -> Lexicon:
    steps, levels = arrays.get("steps", np.empty(0)), arrays.get("levels", np.empty(0))
    typed = steps.dtype == np.uint32 and levels.dtype == np.uint8
    if not typed or steps.ndim != 1 or levels.shape != (len(classes), len(steps)):
        raise EcrfError("its lexicon is damaged: restore the file, or train again")
    return Lexicon(classes, np.cumsum(steps, dtype=np.uint32), levels)
