"""What was found, against what was wanted."""

from typing import NamedTuple


class Counts(NamedTuple):
    right: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.wanted)
