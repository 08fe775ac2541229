"""Constrained decoding, and the probabilities of the fields on the decoded path.

There are two sources of constraints here: the spans that a caller gives with a block, and a kind's rules on how many
fields of a label a block has. Both work by biasing the scores of states before plain Viterbi. The constraints that come
from a database are in `evidence/gathering.py`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import Chain
from ecrf.datatypes import Span
from ecrf.errors import InputError
from ecrf.extraction.elements import Elements
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import OUTSIDE, Field, fields_to_states

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FORCING_BIAS = 30.0  # large enough to decide the path, but finite, so that some path always remains
_MIN_REQUIRED_PROBABILITY = 0.02  # a required field that is less probable than this is taken to be absent
# In favour of a field's ending where a `WithinField` of several words does. People mark whole fields, or one word.
_EDGE_BIAS = 6.0


class WithinField(Span):
    """A constraint that its words lie in one field of its label. The field may reach further, if the text says so."""

    __slots__ = ()


def apply_constraints(scores: NDArray[np.float32], elements: Elements, states: Sequence[str]) -> NDArray[np.float32]:
    """Return the scores [N, states] biased by each block's constraints. The scores passed in are not changed.

    A confidence c adds log(c / (1 - c)), as in equation 5 of the extraction paper; 1 forces and 0 forbids. Above 0.5 it
    favours exactly that field, and its elements share the bias. Below 0.5 it counts in full against the label at each
    element of the span. The empty label stands for text outside any field.
    """
    if not any(block.constraints for block in elements.blocks):
        return scores
    scores = scores.copy()
    state_names, state_labels = np.array(states), np.array([state[2:] for state in states])
    for block, low, high in zip(elements.blocks, elements.starts, elements.starts[1:], strict=False):
        for constraint in block.constraints:
            label, start, end, confidence = constraint
            if label not in state_labels:
                known = ", ".join(sorted(set(state_labels.tolist()) - {""}))
                raise InputError(f"a constraint has the label {label!r}, which the model lacks: use one of {known}")
            rows = scores[slice(*low + np.searchsorted(elements.middle[low:high], (start, end)))]
            if not len(rows):
                raise InputError(f"the constraint at {start}-{end} covers no word: give offsets into the text")
            field_states = fields_to_states([Field(label, 0, len(rows))], len(rows)) if label else [OUTSIDE] * len(rows)
            is_exact = state_names == np.array(field_states)[:, None]  # [rows, states]
            # A model that never saw a field of this length lacks some of its states; any other of the label serves.
            use_exact = is_exact.any(axis=1, keepdims=True) & (confidence > 0.5)
            is_target = np.where(use_exact, is_exact, state_labels == label)
            if isinstance(constraint, WithinField) and label:
                is_target = _allow_longer_field(rows, is_target, state_names, label)
            if confidence in (0, 1):
                rows[is_target != bool(confidence)] = -math.inf
            else:
                rows[is_target] += math.log(confidence / (1 - confidence)) / (len(rows) if confidence > 0.5 else 1)
            if np.isneginf(rows).all(axis=1).any():
                raise InputError(f"the constraint at {start}-{end} contradicts another: drop or soften one of them")
    return scores


def _allow_longer_field(
    rows: NDArray[np.float32], is_exact: NDArray[np.bool_], states: NDArray[np.str_], label: str
) -> NDArray[np.bool_]:
    """Return the states [rows, states] of a field that covers the rows and perhaps more, and favour the exact field."""
    if len(rows) == 1:
        return np.isin(states, [f"{tag}-{label}" for tag in "BIES"])[None]
    allowed = is_exact.copy()
    for row, tag in ((0, "B"), (-1, "E")):
        rows[row, states == f"{tag}-{label}"] += _EDGE_BIAS
        allowed[row] |= states == f"I-{label}"
    return allowed


def decode_with_field_counts(
    kind: KindSpec, chain: Chain, scores: NDArray[np.float32], starts: NDArray[np.int64]
) -> NDArray[np.int32]:
    """Return the best path [N] with at most one field of each unique label, and a field of each required label.

    A block whose Viterbi path breaks a rule is decoded again, with the field made to open at its most probable start.
    """
    path = chain.viterbi(scores, starts)
    for label in dict.fromkeys(kind.unique_labels + kind.required_labels):
        opens_field = np.isin(chain.labels, (f"B-{label}", f"S-{label}"))  # [states]
        for first, end in pairwise(starts.tolist()):
            count = opens_field[path[first:end]].sum()
            is_missing, is_repeated = (
                count == 0 and label in kind.required_labels,
                count > 1 and label in kind.unique_labels,
            )
            if first == end or not (is_missing or is_repeated):
                continue
            bounds = np.array([0, end - first])
            start_probability = chain.marginals(scores[first:end], bounds)[:, opens_field].sum(axis=1)
            if is_repeated or start_probability.max() >= _MIN_REQUIRED_PROBABILITY:
                biased = scores[first:end].copy()
                biased[:, opens_field] -= _FORCING_BIAS * is_repeated
                biased[start_probability.argmax(), opens_field] += _FORCING_BIAS * (1 + is_repeated)
                path[first:end] = chain.viterbi(biased, bounds)
    return path


def field_probabilities(
    factors: NDArray[np.float64], first: NDArray[np.int64], end: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return, for each of the disjoint ranges first:end, the probability that it has the states of the best path.

    With the factors [3, N] of `Chain.viterbi_with_factors`, that is opening[first] * step[first + 1:end].prod() *
    closing[end - 1].
    """
    opening, step, closing = factors
    terms = np.append(step, 1)  # one longer, since `reduceat` takes every `end` as an index
    terms[first] = opening[first]
    # Every second product is that of the elements between two ranges.
    products = np.multiply.reduceat(terms, np.stack((first, end), axis=1).ravel())[::2]
    probabilities: NDArray[np.float64] = products * closing[end - 1]
    return probabilities
