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

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / self.wanted
