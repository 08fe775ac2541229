"""Tables of cues, which are the observed features of the graph's variables, and their prior weights.

The prior weights describe layout and text in general, and stay fixed while a product is mined. `training.mining` fits
them on labelled products.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Weights = Mapping[str, float]

WEIGHTS_FOLDER = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True)
class Cues:
    """A table with a row for each variable and a column for each cue. A cue and its weight are named "prefix.cue"."""

    names: tuple[str, ...]
    values: Floats  # [variables, cues]

    @classmethod
    def from_columns(cls, prefix: str, count: int, **columns: ArrayLike) -> "Cues":
        """Build a table of `count` rows. A scalar fills its whole column."""
        values = np.empty((count, len(columns)))
        for index, column in enumerate(columns.values()):
            values[:, index] = column
        return cls(tuple(f"{prefix}.{name}" for name in columns), values)

    @classmethod
    def stack(cls, tables: Sequence["Cues"]) -> "Cues":
        """Concatenate the rows of tables that have the same cues."""
        return cls(tables[0].names, np.vstack([table.values for table in tables]))

    def __or__(self, other: "Cues") -> "Cues":
        """Concatenate the columns of two tables that describe the same variables."""
        return Cues(self.names + other.names, np.hstack([self.values, other.values]))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def score(self, weights: Weights) -> Floats:
        """Return the weighted sum of each row."""
        return np.asarray(self.values @ np.array([weights[name] for name in self.names]))


def read_weights(path: Path) -> dict[str, float]:
    """Read a file with a name and a number on each line. A # starts a comment."""
    rows = (line.partition("#")[0].split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: float(row[1]) for row in rows if row}


@cache
def prior_weights() -> Weights:
    """Return the shipped weights: those that find tuples, align them, and judge their importance."""
    files = (WEIGHTS_FOLDER / f"{name}.txt" for name in ("tuples", "alignment", "importance"))
    return {name: weight for file in files for name, weight in read_weights(file).items()}


def logistic(scores: ArrayLike) -> Floats:
    """Turn log odds into probabilities. The form with tanh cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(scores, 2)))


def group_means(groups: Ints, values: ArrayLike) -> Floats:
    """Return, for each item, the mean of `values` over the items with the same group number."""
    return np.asarray(np.bincount(groups, np.asarray(values, float))[groups] / np.bincount(groups)[groups])


def number_keys(keys: Sequence[object]) -> Ints:
    """Give equal keys equal numbers, counting from 0 in order of first appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
