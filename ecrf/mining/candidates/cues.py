"""Cues, which are the observed features of variables, and their prior weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Weights = Mapping[str, float]

FITTED = Path(__file__).parent / "weights.txt"


@dataclass(frozen=True)
class Cues:
    """A row for each variable and a column for each cue. A cue's weight has the same name: "part.cue"."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, part: str, count: int, **columns: ArrayLike) -> "Cues":
        values = np.empty((count, len(columns)))
        for at, column in enumerate(columns.values()):
            values[:, at] = column
        return cls(tuple(f"{part}.{name}" for name in columns), values)

    @classmethod
    def stacked(cls, tables: Sequence["Cues"]) -> "Cues":
        return cls(tables[0].names, np.vstack([table.values for table in tables]))

    def __or__(self, other: "Cues") -> "Cues":
        return Cues(self.names + other.names, np.hstack([self.values, other.values]))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def scores(self, weights: Weights) -> Floats:
        return np.asarray(self.values @ np.array([weights[name] for name in self.names]))


def read_weights(path: Path) -> dict[str, float]:
    """Lines of a name and a number. # starts a comment."""
    rows = (line.partition("#")[0].split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: float(row[1]) for row in rows if row}


@cache
def prior_weights() -> Weights:
    return read_weights(FITTED)


def logistic(scores: ArrayLike) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(scores, 2)))


def group_means(groups: Ints, values: ArrayLike) -> Floats:
    """For each member, the mean over its group."""
    return np.asarray(np.bincount(groups, np.asarray(values, float))[groups] / np.bincount(groups)[groups])


def numbered(keys: Sequence[object]) -> Ints:
    """Equal keys get equal numbers, from 0 in order of appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
