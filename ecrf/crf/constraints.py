"""Constraints on labels, applied as biases to their scores before decoding.

A confidence c in a label multiplies the paths through it by c and all others by 1 - c. That is the same as adding
log(c / (1 - c)) to the label's score. So 0 forbids the label, 0.5 has no effect, and 1 forbids every other label.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real

import numpy as np

from ecrf.crf.chain import contradiction_error
from ecrf.crf.features import unknown_label_error
from ecrf.crf.sequences import Floats, Offsets
from ecrf.errors import InputError

# For one token: its label, the labels that it may have, or a confidence for each of some labels.
Constraint = str | Collection[str] | Mapping[str, float]
# For each sequence: None, or constraints by token position.
Constraints = Iterable[Mapping[int, Constraint] | None]


def apply_constraints(scores: Floats, starts: Offsets, labels: tuple[str, ...], constraints: Constraints) -> None:
    """Check the constraints, and add their biases to scores[N, L] in place."""
    remedy = "give a list with None or a dict such as {position: label} for each sequence"
    if isinstance(constraints, Mapping | str) or not isinstance(constraints, Iterable):
        raise InputError(f"the constraints are of type {type(constraints).__name__}; {remedy}")
    constraints = list(constraints)
    if len(constraints) != len(starts) - 1:
        raise InputError(f"got constraints for {len(constraints)} sequences, and X has {len(starts) - 1}; {remedy}")
    label_ids = {label: number for number, label in enumerate(labels)}
    for sequence, by_position in enumerate(constraints):
        if by_position is None:
            continue
        if not isinstance(by_position, Mapping):
            raise InputError(f"the constraints of sequence {sequence} are {by_position!r:.40}; {remedy}")
        rows = scores[starts[sequence] : starts[sequence + 1]]
        for position, constraint in by_position.items():
            if not isinstance(position, Integral) or not -len(rows) <= position < len(rows):
                raise InputError(
                    f"sequence {sequence} has {len(rows)} tokens and a constraint at {position!r}; "
                    "give a position inside it, counting from 0"
                )
            _apply_constraint(
                rows[int(position)], constraint, label_ids, f"the constraint on token {position} of sequence {sequence}"
            )
        if by_position and (barred := (rows == -math.inf).all(axis=1)).any():
            raise contradiction_error(int(starts[sequence] + barred.argmax()), starts)


def _apply_constraint(row: Floats, constraint: Constraint, label_ids: dict[str, int], place: str) -> None:
    """Bias one token's scores. `place` names the token in errors."""
    if isinstance(constraint, str) or not isinstance(constraint, Collection):
        constraint = [constraint]
    for label in constraint:
        if not isinstance(label, str) or label not in label_ids:
            raise unknown_label_error(label, tuple(label_ids), place)
    if not isinstance(constraint, Mapping):
        _allow_only(row, [label_ids[label] for label in constraint])
        return
    for label, value in constraint.items():
        if not isinstance(value, Real | np.bool_) or not 0 <= (confidence := float(value)) <= 1:
            raise InputError(f"{place} has the confidence {value!r:.40}; give a number from 0 to 1")
        if confidence == 1:
            _allow_only(row, [label_ids[label]])
        else:
            row[label_ids[label]] += math.log(confidence / (1 - confidence)) if confidence else -math.inf


def _allow_only(row: Floats, allowed: list[int]) -> None:
    kept = row[allowed]
    row.fill(-math.inf)
    row[allowed] = kept
