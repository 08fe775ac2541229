"""Trains factor graphs that share one weight vector, by the averaged perceptron or by EM.

Each trainer starts from the first graph's weights, sets the averaged result on every graph, and returns it. Further
keyword options go to `sum_product` and `max_product`.
"""

from collections.abc import Callable, Sequence, Sized
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ecrf.crf.graph.model import FactorGraph, Solution, check_indices
from ecrf.crf.graph.solver import Floats
from ecrf.errors import InputError

_SOLVING_OPTIONS = ("evidence", "damping", "tolerance", "max_iterations")


def train_perceptron(
    graphs: Sequence[FactorGraph],
    labellings: Sequence[ArrayLike],
    *,
    epochs: int = 10,
    rate: float = 1.0,
    free: ArrayLike | None = None,
    **options: Any,
) -> Floats:
    """Learn from a labelling of each graph: weights += rate × (its counts - the counts of the best labelling).

    Only the weights whose indices are in `free` change, or all if it is None.

    It makes `epochs` passes, and sets and returns the averaged weights. Further options go to `max_product`.
    """
    _check_options(graphs, epochs, rate, options)
    if not isinstance(labellings, Sized):
        raise InputError("labellings must be a list, with one for each graph")
    if len(graphs) != len(labellings):
        raise InputError(f"there are {len(graphs)} graphs but {len(labellings)} labellings; give one for each")
    target = [graph.counts(states) for graph, states in zip(graphs, labellings, strict=True)]

    def compute_update(number: int, graph: FactorGraph) -> Floats:
        return rate * (target[number] - graph.counts(graph.max_product(**options).states))

    return _average_updates(graphs, compute_update, epochs, _mask_free_weights(graphs[0], free))


def train_em(
    graphs: Sequence[FactorGraph],
    *,
    free: ArrayLike | None = None,
    epochs: int = 5,
    rate: float = 1.0,
    steps: int = 5,
    as_printed: bool = False,
    **options: Any,
) -> Floats:
    """Learn, without labels, the weights whose indices are in `free`.

    The E-step takes the expected counts under all the weights. The M-step sets the frozen weights to 0, and moves the
    free ones `steps` times towards giving those counts on their own. `as_printed` uses the mining paper's rule instead:
    weights += rate × (expected counts - the counts of the best labelling).

    It makes `epochs` passes, and sets and returns the averaged weights. `rate` scales each step. Further options go to
    `sum_product`.
    """
    _check_options(graphs, epochs, rate, options)
    if not isinstance(steps, Integral) or steps < 1:
        raise InputError(f"steps must be a whole number from 1 up, not {steps!r}")
    mask = _mask_free_weights(graphs[0], free)
    if mask.all() and not as_printed:
        raise InputError("EM learns the free weights from the others, so list some, but not all, in `free`")
    latest: dict[tuple[int, str], Solution] = {}

    def compute_expected(number: int, graph: FactorGraph, role: str) -> Floats:
        latest[number, role] = graph.sum_product(start=latest.get((number, role)), **options)
        return graph.expected_counts(latest[number, role])

    def compute_update(number: int, graph: FactorGraph) -> Floats:
        target = compute_expected(number, graph, "full")
        if as_printed:
            return rate * (target - graph.counts(graph.max_product(**options).states))
        graph.weights = before = graph.weights * mask
        for _ in range(steps):
            current = compute_expected(number, graph, "free")
            # Relative to the counts, so that a step is below `rate` however common the feature is.
            graph.weights = graph.weights + mask * rate * (target - current) / (np.abs(target) + np.abs(current) + 1)
        return graph.weights - before

    return _average_updates(graphs, compute_update, epochs, mask)


def _check_options(graphs: Sequence[FactorGraph], epochs: int, rate: float, options: dict[str, Any]) -> None:
    for name in sorted(options.keys() - _SOLVING_OPTIONS):
        raise InputError(f"training has no option {name!r}; those for solving are {', '.join(_SOLVING_OPTIONS)}")
    if not isinstance(graphs, Sequence) or not graphs or not all(isinstance(graph, FactorGraph) for graph in graphs):
        raise InputError("graphs must be a list of one FactorGraph or more")
    if len({len(graph.weights) for graph in graphs}) > 1:
        raise InputError("graphs that are trained together must have the same number of weights")
    if not isinstance(epochs, Integral) or epochs < 1:
        raise InputError(f"epochs must be a whole number from 1 up, not {epochs!r}")
    if not isinstance(rate, Real) or not 0 < rate < np.inf:
        raise InputError(f"rate must be a number above 0, not {rate!r}")


def _mask_free_weights(graph: FactorGraph, free: ArrayLike | None) -> Floats:
    mask = np.zeros(len(graph.weights))
    mask[slice(None) if free is None else check_indices(free, "the indices in `free`", len(mask))] = 1
    return mask


def _average_updates(
    graphs: Sequence[FactorGraph], compute_update: Callable[[int, FactorGraph], Floats], epochs: int, mask: Floats
) -> Floats:
    """Apply each graph's update in turn for some epochs, and set every graph to the average of the weights."""
    originals = [graph.weights for graph in graphs]
    change, total = np.zeros(len(mask)), np.zeros(len(mask))
    try:
        for _ in range(epochs):
            for number, graph in enumerate(graphs):
                graph.weights = originals[0] + change
                change += mask * compute_update(number, graph)
                total += change
    finally:  # an error or Ctrl-C leaves the graphs as they were
        for graph, weights in zip(graphs, originals, strict=True):
            graph.weights = weights
    result = originals[0] + total / (epochs * len(graphs))
    for graph in graphs:
        graph.weights = result
    return result
