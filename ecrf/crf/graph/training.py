"""Voted perceptrons for factor graphs that share one set of weights. The vote is the average of the weights.

Each starts from the first graph's weights, and returns the result after setting it on every graph. Further keyword
options go to `sum_product` and `max_product`.
"""

from collections.abc import Callable, Sequence, Sized
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ecrf.crf.graph.model import FactorGraph, Solution, indices
from ecrf.crf.graph.solver import Floats
from ecrf.errors import EcrfError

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
    """Learn from a labelling of each graph: weights += rate × (its counts - the counts of the best labelling)."""
    _check(graphs, epochs, rate, options)
    if not isinstance(labellings, Sized):
        raise EcrfError("labellings must be a list, with one for each graph")
    if len(graphs) != len(labellings):
        raise EcrfError(f"there are {len(graphs)} graphs but {len(labellings)} labellings; give one for each")
    wanted = [graph.counts(states) for graph, states in zip(graphs, labellings, strict=True)]

    def step(number: int, graph: FactorGraph) -> Floats:
        return rate * (wanted[number] - graph.counts(graph.max_product(**options).states))

    return _vote(graphs, step, epochs, _mask(graphs[0], free))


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
    """Learn the weights whose indices are in `free` with no labels.

    The E-step takes expected counts on the full graph. The M-step moves the free weights, `steps` times, so that they
    alone would give those counts: the frozen weights teach them. `as_printed` uses the paper's rule instead,
    weights += rate × (expected counts - the counts of the best labelling).
    """
    _check(graphs, epochs, rate, options)
    if not isinstance(steps, Integral) or steps < 1:
        raise EcrfError(f"steps must be a whole number from 1 up, not {steps!r}")
    mask = _mask(graphs[0], free)
    if mask.all() and not as_printed:
        raise EcrfError("EM learns the free weights from the others, so list some, but not all, in `free`")
    latest: dict[tuple[int, str], Solution] = {}

    def expect(number: int, graph: FactorGraph, role: str) -> Floats:
        latest[number, role] = graph.sum_product(start=latest.get((number, role)), **options)
        return graph.expected_counts(latest[number, role])

    def step(number: int, graph: FactorGraph) -> Floats:
        wanted = expect(number, graph, "full")
        if as_printed:
            return rate * (wanted - graph.counts(graph.max_product(**options).states))
        graph.weights = before = graph.weights * mask
        for _ in range(steps):
            found = expect(number, graph, "free")
            # Relative to the counts, so that a step is below `rate` however common the feature is.
            graph.weights = graph.weights + mask * rate * (wanted - found) / (np.abs(wanted) + np.abs(found) + 1)
        return graph.weights - before

    return _vote(graphs, step, epochs, mask)


def _check(graphs: Sequence[FactorGraph], epochs: int, rate: float, options: dict[str, Any]) -> None:
    for name in sorted(options.keys() - _SOLVING_OPTIONS):
        raise EcrfError(f"training has no option {name!r}; those for solving are {', '.join(_SOLVING_OPTIONS)}")
    if not isinstance(graphs, Sequence) or not graphs or not all(isinstance(graph, FactorGraph) for graph in graphs):
        raise EcrfError("graphs must be a list of one FactorGraph or more")
    if len({len(graph.weights) for graph in graphs}) > 1:
        raise EcrfError("graphs that are trained together must have the same number of weights")
    if not isinstance(epochs, Integral) or epochs < 1:
        raise EcrfError(f"epochs must be a whole number from 1 up, not {epochs!r}")
    if not isinstance(rate, Real) or not 0 < rate < np.inf:
        raise EcrfError(f"rate must be a number above 0, not {rate!r}")


def _mask(graph: FactorGraph, free: ArrayLike | None) -> Floats:
    mask = np.zeros(len(graph.weights))
    mask[slice(None) if free is None else indices(free, "the indices in `free`", len(mask))] = 1
    return mask


def _vote(
    graphs: Sequence[FactorGraph], step: Callable[[int, FactorGraph], Floats], epochs: int, mask: Floats
) -> Floats:
    originals = [graph.weights for graph in graphs]
    moved, total = np.zeros(len(mask)), np.zeros(len(mask))
    try:
        for _ in range(epochs):
            for number, graph in enumerate(graphs):
                graph.weights = originals[0] + moved
                moved += mask * step(number, graph)
                total += moved
    finally:  # an error or Ctrl-C leaves the graphs as they were
        for graph, weights in zip(graphs, originals, strict=True):
            graph.weights = weights
    result = originals[0] + total / (epochs * len(graphs))
    for graph in graphs:
        graph.weights = result
    return result
