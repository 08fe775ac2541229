"""What is known about labels beforehand, as biases on their scores.

Confidence c in a label multiplies the paths through it by c and all others by 1 - c, which is the same as adding
log(c / (1 - c)) to that label's score. So 0 forbids the label, 0.5 says nothing, and 1 forbids every other.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real

import numpy as np

from ecrf.crf.chain import contradiction
from ecrf.crf.features import unknown_label
from ecrf.crf.sequences import Floats, Offsets
from ecrf.errors import EcrfError

# For one token: its label, the labels that it may have, or a confidence for each of some labels.
Constraint = str | Collection[str] | Mapping[str, float]
# For each sequence: None, or constraints by token position.
Constraints = Iterable[Mapping[int, Constraint] | None]


def apply_constraints(scores: Floats, starts: Offsets, labels: tuple[str, ...], constraints: Constraints) -> None:
    """Add the biases to scores[N, L] in place."""
    form = "give a list with None or a dict such as {position: label} for each sequence"
    if isinstance(constraints, Mapping | str) or not isinstance(constraints, Iterable):
        raise EcrfError(f"the constraints are of type {type(constraints).__name__}; {form}")
    constraints = list(constraints)
    if len(constraints) != len(starts) - 1:
        raise EcrfError(f"got constraints for {len(constraints)} sequences, and X has {len(starts) - 1}; {form}")
    numbers = {label: number for number, label in enumerate(labels)}
    for sequence, by_position in enumerate(constraints):
        if by_position is None:
            continue
        if not isinstance(by_position, Mapping):
            raise EcrfError(f"the constraints of sequence {sequence} are {by_position!r:.40}; {form}")
        rows = scores[starts[sequence] : starts[sequence + 1]]
        for position, constraint in by_position.items():
            if not isinstance(position, Integral) or not -len(rows) <= position < len(rows):
                raise EcrfError(
                    f"sequence {sequence} has {len(rows)} tokens and a constraint at {position!r}; "
                    "give a position inside it, counting from 0"
                )
            _apply(
                rows[int(position)], constraint, numbers, f"the constraint on token {position} of sequence {sequence}"
            )
        if by_position and (barred := (rows == -math.inf).all(axis=1)).any():
            raise contradiction(int(starts[sequence] + barred.argmax()), starts)


def _apply(row: Floats, constraint: Constraint, numbers: dict[str, int], place: str) -> None:
    if isinstance(constraint, str) or not isinstance(constraint, Collection):
        constraint = [constraint]
    for label in constraint:
        if not isinstance(label, str) or label not in numbers:
            raise unknown_label(label, tuple(numbers), place)
    if not isinstance(constraint, Mapping):
        _allow_only(row, [numbers[label] for label in constraint])
        return
    for label, given in constraint.items():
        if not isinstance(given, Real | np.bool_) or not 0 <= (confidence := float(given)) <= 1:
            raise EcrfError(f"{place} has the confidence {given!r:.40}; give a number from 0 to 1")
        if confidence == 1:
            _allow_only(row, [numbers[label]])
        else:
            row[numbers[label]] += math.log(confidence / (1 - confidence)) if confidence else -math.inf


def _allow_only(row: Floats, allowed: list[int]) -> None:
    kept = row[allowed]
    row.fill(-math.inf)
    row[allowed] = kept
