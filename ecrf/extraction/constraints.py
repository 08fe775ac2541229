"""What a caller hands in with a text: runs, which are checked, and constraints, which bias the labels' scores."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.crf import Chain
from ecrf.datatypes import Block, Look, Run, Span
from ecrf.errors import EcrfError
from ecrf.extraction.elements import Elements
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import OUTSIDE, Field, states_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LARGEST = 1e9  # points


def checked_block(block: Block) -> Block:
    if block.page_size is not None and not (_are_points(block.page_size, 2) and min(block.page_size) > 0):
        raise EcrfError(f"the page size is {block.page_size!r:.40}: give a width and a height in points")
    runs, reached = _listed(block.runs, "runs"), 0
    for run in runs:
        if not _is_run(run):
            raise EcrfError(f"{run!r:.80} is no run: give an ecrf.Run with offsets, a Look and a box of four numbers")
        if not reached <= run.start <= run.end <= len(block.text):
            raise EcrfError(f"the run at {run.start}-{run.end} is out of order or outside the text: sort the runs")
        if run.box is not None and block.page_size is None:
            raise EcrfError("the runs have boxes but the page has no size: give page_size=(width, height)")
        reached = run.end
    constraints = tuple(_constraint(given, len(block.text)) for given in _listed(block.constraints, "constraints"))
    return replace(block, runs=runs, constraints=constraints)


def constrained(scores: NDArray[np.float32], elements: Elements, states: Sequence[str]) -> NDArray[np.float32]:
    """Equation 5. A confidence above a half is for exactly that field; one below, against the label all over it."""
    if not any(block.constraints for block in elements.blocks):
        return scores
    scores, middles = scores.copy(), (elements.begin + elements.end - 1) // 2
    names, labels = np.array(states), np.array([state[2:] for state in states])
    for block, low, high in zip(elements.blocks, elements.starts, elements.starts[1:], strict=False):
        for label, start, end, confidence in block.constraints:
            if label not in labels:
                known = ", ".join(sorted(set(labels.tolist()) - {""}))
                raise EcrfError(f"a constraint has the label {label!r}, which the model lacks: use one of {known}")
            rows = scores[slice(*low + np.searchsorted(middles[low:high], (start, end)))]
            if not len(rows):
                raise EcrfError(f"the constraint at {start}-{end} covers no word: give offsets into the text")
            wanted = states_of([Field(label, 0, len(rows))], len(rows)) if label else [OUTSIDE] * len(rows)
            exact = names == np.array(wanted)[:, None]
            # A model that never saw a field of this length lacks some of its states.
            chosen = np.where(exact.any(axis=1, keepdims=True) & (confidence > 0.5), exact, labels == label)
            if confidence in (0, 1):
                rows[chosen != bool(confidence)] = -math.inf
            else:
                rows[chosen] += math.log(confidence / (1 - confidence)) / (len(rows) if confidence > 0.5 else 1)
            if np.isneginf(rows).all(axis=1).any():
                raise EcrfError(f"the constraint at {start}-{end} contradicts another: drop or soften one of them")
    return scores


def _listed(items: object, name: str) -> tuple[Any, ...]:
    if isinstance(items, str | Run | Span) or not isinstance(items, Iterable):
        raise EcrfError(f"the {name} are a {type(items).__name__}: give a list")
    return tuple(items)


def _are_points(values: Any, count: int) -> bool:
    if not isinstance(values, Sequence) or len(values) != count:
        return False
    return all(isinstance(value, Real) and abs(float(value)) < _LARGEST for value in values)


def _is_run(run: object) -> bool:
    match run:
        case Run(Integral(), Integral(), Look(size, bold, italic, Integral(), Integral()), box, str(), _, str()):
            return _are_points([size], 1) and {bold, italic} <= {0, 1} and (box is None or _are_points(box, 4))
    return False


def _constraint(given: Any, length: int) -> Span:
    if isinstance(given, tuple | list) and len(given) in (3, 4):
        label, start, end, confidence = span = Span(*given)
        numbers = isinstance(start, Integral) and isinstance(end, Integral) and isinstance(confidence, Real)
        if isinstance(label, str) and numbers and 0 <= start < end <= length and 0 <= confidence <= 1:
            return span
    raise EcrfError(f"{given!r:.60} is no constraint: give a label, offsets into the text and a confidence from 0 to 1")


if TYPE_CHECKING:
    from numpy.typing import NDArray

_BIAS = 30.0
_LEAST_PROBABILITY = 0.02  # below it, the block has no such field after all


def expected_path(
    kind: KindSpec, chain: Chain, scores: NDArray[np.float32], starts: NDArray[np.int64]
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
