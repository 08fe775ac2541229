"""The three counts from which precision, recall and F1 follow."""

from typing import NamedTuple


class Counts(NamedTuple):
    """How many items were predicted correctly, predicted at all, and in the gold data."""

    right: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.wanted)
