"""The CRF's states. A field's elements are tagged Begin, Inside and End, or Single; the rest are Outside.

With both ends marked, the punctuation after a field counts as much as that before it, neighbouring fields of one label
stay apart, and the marginal of a field's states is the probability of exactly that field.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ecrf.extraction.elements import Elements

if TYPE_CHECKING:
    from numpy.typing import NDArray

OUTSIDE = "O"


class Field(NamedTuple):
    """The elements first:end of one block, with their label."""

    label: str
    first: int
    end: int


def states_of(fields: Sequence[Field], length: int) -> list[str]:
    states = [OUTSIDE] * length
    for label, first, end in fields:
        if end - first == 1:
            states[first] = f"S-{label}"
        else:
            states[first:end] = [f"B-{label}", *[f"I-{label}"] * (end - first - 2), f"E-{label}"]
    return states


class StateTable:
    """What each of a model's states stands for."""

    def __init__(self, states: Sequence[str]) -> None:
        self.labels = sorted({sys.intern(state[2:]) for state in states if state != OUTSIDE})
        self.label_of = np.array([-1 if state == OUTSIDE else self.labels.index(state[2:]) for state in states])
        self._opens = np.array([state[0] in "BS" for state in states])
        self._closes = np.array([state[0] in "ES" for state in states])

    def fields(self, elements: Elements, path: NDArray[np.int32]) -> tuple[NDArray[np.int64], ...]:
        """The fields on a path: each one's label index, first element and end, counted over the batch."""
        label = self.label_of[path]
        opens = self._opens[path] | (elements.index == elements.first)
        opens[1:] |= (label[1:] != label[:-1]) | self._closes[path[:-1]]
        first = np.flatnonzero(opens)
        end = np.append(first[1:], len(path))
        kept = label[first] >= 0
        return label[first][kept], first[kept], end[kept]
