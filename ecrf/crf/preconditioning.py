"""L-BFGS in two stages, of which the second searches in variables that are fitted to the objective's curvature.

The search is slow because a few weights, those of common attributes and of transitions, are thousands of times as stiff
as the rest. Scaling them one by one gains little, because they are correlated: raising the weight of "tag:noun" and
lowering those of all the tag pairs that contain it changes no score. So they are decorrelated as one block.

The first stage scales each weight by its support, and brings the model near enough to the minimum for its curvature to
be of use. That is estimated as the Fisher information, the sum of g g' over the gradients g of parts of the data.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf.crf._cholesky import Cholesky
from ecrf.crf.lbfgs import minimise
from ecrf.crf.likelihood import Likelihood
from ecrf.crf.problem import Problem
from ecrf.crf.sequences import Floats

_FIRST_STAGE = 20  # iterations
# A weight by itself has the unit (1 + amount / _SCALE) ** -power, where the amount is its support or its curvature.
# Uncorrelated weights would call for a power of 1/2.
_SCALE, _SUPPORT_POWER, _CURVATURE_POWER = 5, 0.17, 0.25
_MIN_BLOCK, _MAX_BLOCK = 32, 800  # weights
_DIAGONAL_SAMPLES = 24  # gradients that estimate the curvature of every weight
_SAMPLES_PER_WEIGHT = 2  # gradients that estimate the block's, for each of its weights


def minimise_in_stages(
    problem: Problem, likelihood: Likelihood, start: Floats, **options: Any
) -> Iterator[tuple[Floats, float]]:
    """Yield the iterates of a preconditioned search. It has the options of `minimise`, but c1 must be 0."""
    first_stage = minimise(likelihood, start, units=compute_support_units(problem, likelihood), **options)
    # A block of this size takes about as long to factorise as a few passes over the data.
    block_size = min(
        _MAX_BLOCK, problem.size, len(problem.sequence_weights) // _SAMPLES_PER_WEIGHT,
        3 * math.isqrt(len(problem.label_ids)),
    )  # fmt: skip
    if block_size < _MIN_BLOCK or options.get("epsilon"):  # That rule of convergence depends on the variables.
        yield from first_stage
        return
    for iteration, (weights, objective) in enumerate(first_stage):
        yield weights, objective
        if iteration == _FIRST_STAGE:
            break
    else:
        return
    del first_stage  # to free the history before the next is allocated
    variables = _FittedVariables(problem, likelihood, weights, block_size, options["c2"])
    second_stage = minimise(variables.compute_loss, variables.start, units=variables.units, **options)
    for point, objective in islice(second_stage, 1, None):
        yield variables.to_weights(point), objective


def compute_support_units(problem: Problem, likelihood: Likelihood) -> Floats:
    """Return the `units` of `minimise` that make it take shorter steps in the weights that are used most."""
    return _compute_units(likelihood.support(), _SUPPORT_POWER, problem.units())


def _compute_units(amounts: Floats, power: float, value_units: Floats | None) -> Floats:
    units: Floats = np.power(1 + amounts / _SCALE, -power, dtype=np.float32)
    return units if value_units is None else units * value_units


def _find_largest(values: Floats, count: int) -> NDArray[np.intp]:
    """Return the indices of the largest values, in ascending order. Ties are broken alike on every processor."""
    candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return np.sort(candidates[np.argsort(values[candidates], kind="stable")[-count:]])


class _FittedVariables:
    """The variables of the second stage. They are the weights, but for a block of the stiffest.

    Let H be the block's curvature in the units u of `Problem.units`, and r the curvature to which it is to be reduced.
    The block's variables z start from 0, and stand for the weights

        w = origin + u * inverse(R) z,    where R' R = I + H / r
    """

    def __init__(self, problem: Problem, likelihood: Likelihood, weights: Floats, size: int, c2: float) -> None:
        self._likelihood, self._c2, self._weights, value_units = likelihood, c2, weights, problem.units()
        # Curvature grows with the sequences' weights, but g g' with their squares.
        sequence_weights = problem.sequence_weights.astype(np.float64)
        scale = math.sqrt(sequence_weights.sum() / (np.square(sequence_weights).sum() or 1))
        scales = np.full(problem.size, scale, np.float32) if value_units is None else scale * value_units
        curvature = np.zeros_like(weights)
        for gradient in likelihood.split_gradient(weights, _DIAGONAL_SAMPLES):
            gradient *= scales
            curvature += np.square(gradient, out=gradient)
        block = self._block = _find_largest(curvature, size)

        samples = np.array(list(likelihood.split_gradient(weights, _SAMPLES_PER_WEIGHT * size, block)))
        reduced = 2 * float(curvature[block].min()) + 2 * c2
        self._factor = Cholesky(samples * (scales[block] / math.sqrt(reduced or 1)))
        self._block_units = 1 if value_units is None else value_units[block]
        self._origin, self.start = weights[block], weights.copy()
        self.units = _compute_units(curvature, _CURVATURE_POWER, value_units)
        self.start[block], self.units[block] = 0, 1

    def to_weights(self, point: Floats) -> Floats:
        """Return the weights that a point stands for. They are valid until the next call."""
        self._weights[:] = point
        self._weights[self._block] = self._convert_block(point[self._block])
        return self._weights

    def compute_loss(self, point: Floats, gradient: Floats) -> float:
        """Return the loss at a point, and fill in its gradient.

        `minimise` adds the L2 penalty of the point, so in the block that is exchanged here for the weights' penalty.
        """
        z = point[self._block]
        w = point[self._block] = self._convert_block(z)  # for this call only, which saves copying the point
        loss = self._likelihood(point, gradient)
        point[self._block] = z
        by_weight = gradient[self._block] + 2 * self._c2 * w
        gradient[self._block] = self._factor.solve_transposed(self._block_units * by_weight) - 2 * self._c2 * z
        return loss + self._c2 * float(np.sum(np.square(w, dtype=np.float64) - np.square(z, dtype=np.float64)))

    def _convert_block(self, z: Floats) -> Floats:
        return self._origin + self._block_units * self._factor.solve(z)
