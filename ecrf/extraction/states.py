"""The CRF's states, in the BIOES scheme, and the conversion between states and fields.

A field's elements are tagged Begin, Inside and End, or Single if there is only one. All others are Outside. A state is
named as "B-title" is, so `state[2:]` is its label. Marking both ends has three benefits: the punctuation after a field
counts as much as that before it, adjacent fields of one label stay apart, and the marginal of a field's states is the
probability of exactly that field.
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


def fields_to_states(fields: Sequence[Field], length: int) -> list[str]:
    """Return the state of each of a block's `length` elements, given its fields."""
    states = [OUTSIDE] * length
    for label, first, end in fields:
        if end - first == 1:
            states[first] = f"S-{label}"
        else:
            states[first:end] = [f"B-{label}", *[f"I-{label}"] * (end - first - 2), f"E-{label}"]
    return states


class StateTable:
    """The label of each of a model's states, and whether the state opens or closes a field."""

    def __init__(self, states: Sequence[str]) -> None:
        self.labels = sorted({sys.intern(state[2:]) for state in states if state != OUTSIDE})
        # [states]: an index into `labels`, or -1 for Outside
        self._label_ids = np.array([-1 if state == OUTSIDE else self.labels.index(state[2:]) for state in states])
        self._opens = np.array([state[0] in "BS" for state in states])
        self._closes = np.array([state[0] in "ES" for state in states])

    def find_fields(self, elements: Elements, path: NDArray[np.int32]) -> tuple[NDArray[np.int64], ...]:
        """Return three arrays over the fields on a path: the index in `labels`, the first element and the end.

        Elements are indexed across the batch. The path may be ill-formed: a change of label or block ends a field too.
        """
        label = self._label_ids[path]
        opens = self._opens[path]
        opens[1:] |= (label[1:] != label[:-1]) | self._closes[path[:-1]]
        starts, _ = elements.by_block.divide(opens)
        field_labels = label[starts[:-1]]
        is_field = field_labels >= 0
        return field_labels[is_field], starts[:-1][is_field], starts[1:][is_field]
