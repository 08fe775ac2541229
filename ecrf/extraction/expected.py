"""Constraints on how many fields of a label a block has, which a chain's neighbouring states cannot express."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.kind import Kind

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BIAS = 30.0
_LEAST_PROBABILITY = 0.02  # below it, the block has no such field after all


def expected_path(
    kind: Kind, chain: Chain, scores: NDArray[np.float32], starts: NDArray[np.int64]
) -> NDArray[np.int32]:
    """The best path on which each of the kind's `single` labels opens once at most, and each `required` one does open.

    Where the best of all paths breaks a rule, the field is opened at its most probable start.
    """
    path = chain.viterbi(scores, starts)
    for label in dict.fromkeys(kind.single + kind.required):
        opens = np.isin(chain.labels, (f"B-{label}", f"S-{label}"))
        for first, end in pairwise(starts.tolist()):
            count = opens[path[first:end]].sum()
            if first == end or label not in (kind.required if count == 0 else kind.single if count > 1 else ()):
                continue
            bounds = np.array([0, end - first])
            probability = chain.marginals(scores[first:end], bounds)[:, opens].sum(axis=1)
            if count or probability.max() >= _LEAST_PROBABILITY:
                biased = scores[first:end].copy()
                biased[:, opens] -= _BIAS * (count > 1)
                biased[probability.argmax(), opens] += _BIAS * (1 + (count > 1))
                path[first:end] = chain.viterbi(biased, bounds)
    return path


def stretch_probabilities(
    factors: NDArray[np.float64], first: NDArray[np.int64], end: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Of the path's labels on stretches first:end that do not overlap, from the factors of `Chain.weighed_paths`."""
    opening, step, closing = factors
    terms = np.append(step, 1)
    terms[first] = opening[first]
    products = np.multiply.reduceat(terms, np.stack((first, end), axis=1).ravel())[::2]
    probabilities: NDArray[np.float64] = products * closing[end - 1]
    return probabilities
