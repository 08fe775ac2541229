"""L-BFGS, and for an L1 penalty its orthant-wise form OWL-QN, on float32 vectors.

This module runs the iteration and the line search. The passes over the long vectors are in `_kernels/descent.h`, whose
letters are used here: pg is the pseudo-gradient (the gradient, without an L1 penalty), and z is pg * units.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ecrf.crf import _learning
from ecrf.crf.sequences import Floats
from ecrf.crf.threads import ThreadTeam

_SUFFICIENT_DECREASE = 1e-4  # Armijo's constant
_NEGLIGIBLE_GRADIENT = 1e-5


class _History:
    """The latest steps s and gradient changes y, from which the two-loop recursion gives a search direction.

    The recursion runs on their dot products, not on the vectors. An iteration therefore reads the history only twice:
    to take the dot products, and to sum the direction.
    """

    def __init__(self, search: _learning.LbfgsState, team: ThreadTeam) -> None:
        self._search, self._team = search, team  # s and y of slot i are rows 2i and 2i + 1 of search.history
        self._size = len(search.history) // 2
        self._dots_y = np.zeros((2 * self._size, self._size))  # [row, slot]: that row . the slot's y
        self._dots_z = np.zeros(2 * self._size)  # [row]: that row . z
        self._z_length = 0.0  # |z|
        self._rows_used = 0
        self.slots: list[int] = []  # oldest first

    def record_step(self) -> float:
        """Add the step just accepted, dropping the oldest if the history is full. Return pg . pg at the new point."""
        slot = self.slots.pop(0) if len(self.slots) == self._size else min(set(range(self._size)) - set(self.slots))
        used = self._rows_used = max(self._rows_used, 2 * slot + 2)
        dots = np.sum(self._team.map_ranges(partial(self._search.record_step, slot, used), len(self._search.x)), axis=0)
        self._dots_y[:used, slot], self._dots_z[:used] = dots[:used].T
        self._dots_y[2 * slot + 1] = self._dots_y[1::2, slot]
        self._z_length = math.sqrt(dots[used, 1])
        # Rounding can hide the curvature of a tiny step, and such a pair would turn the direction uphill.
        if self._dots_y[2 * slot, slot] > 0 and self._dots_y[2 * slot + 1, slot] > 0:
            self.slots.append(slot)
        return float(dots[used, 0])

    def set_direction(self) -> float:
        """Set the search direction to -(estimated inverse Hessian) @ pg, and return direction . pg."""
        coefficients = np.array(self._run_two_loop(), np.float32)
        return sum(self._team.map_ranges(partial(self._search.set_direction, coefficients), len(self._search.x)))

    def _run_two_loop(self) -> list[float]:
        """Return the direction's coefficients: one for each history row in use, and a last one for z.

        The two-loop recursion is:

            q = z
            newest to oldest:  alpha[i] = s[i] . q / s[i] . y[i];  q -= alpha[i] * y[i]
            r = gamma * q, where gamma = s . y / y . y of the newest pair
            oldest to newest:  beta[i] = y[i] . r / s[i] . y[i];  r += (alpha[i] - beta[i]) * s[i]
            direction = -r

        q and r are combinations of z and the rows, so each dot product expands into stored ones, and

            direction = -sum_i (alpha[i] - beta[i]) * s[i] + gamma * sum_i alpha[i] * y[i] - gamma * z

        s_y[i, j] is up to date only where pair i is no newer than pair j; the other entries are multiplied by 0. With
        no history, the direction is -z scaled to length 1.
        """
        if not self.slots:
            return [-1 / (self._z_length or 1)]
        s_y, y_y = self._dots_y[::2], self._dots_y[1::2]
        s_z, y_z = self._dots_z[::2], self._dots_z[1::2]
        alpha, s_coefficients = np.zeros(self._size), np.zeros(self._size)
        for i in reversed(self.slots):
            alpha[i] = (s_z[i] - s_y[i] @ alpha) / s_y[i, i]
        newest = self.slots[-1]
        gamma = s_y[newest, newest] / y_y[newest, newest]
        for i in self.slots:
            s_coefficients[i] = alpha[i] - (gamma * (y_z[i] - y_y[i] @ alpha) + s_coefficients @ s_y[:, i]) / s_y[i, i]
        return [*np.column_stack([-s_coefficients, gamma * alpha]).ravel()[: self._rows_used], -gamma]


def minimise(
    loss: Callable[[Floats, Floats], float],
    start: Floats,
    *,
    c1: float,
    c2: float,
    units: Floats | None = None,
    team: ThreadTeam | None = None,
    num_memories: int = 6,
    max_linesearch: int = 30,
    period: int = 10,
    delta: float = 1e-5,
    epsilon: float = 0.0,
) -> Iterator[tuple[Floats, float]]:
    """Minimise loss(x) + c1 * sum(|x|) + c2 * sum(x ** 2), where loss(x, gradient) also fills in its gradient.

    Yields the point and its objective, first at the start and then after each iteration, until convergence. A point is
    valid only until the next is requested. Raises OverflowError if the objective or gradient at the start is not
    finite.

    `units` gives the likely size of each entry of x. The search then works on x / units, which preconditions it and
    leaves the minimum where it is.

    The other options are CRFsuite's. The history holds `num_memories` steps, and a line search tries `max_linesearch`
    lengths. The search has converged when `period` iterations (unless that is 0) together gain less than `delta` of
    the objective, or when |pg| <= epsilon * max(1, |x|).
    """
    threads = team or ThreadTeam()
    search = _learning.LbfgsState(start, c1, c2, units, 2 * num_memories)

    def try_step(length: float) -> tuple[float, float]:
        """Return the objective at this step length, and for OWL-QN the predicted change (trial - x) . pg."""
        parts = threads.map_ranges(partial(search.set_trial, length), len(start))
        square, magnitude, predicted = np.sum(parts, axis=0).tolist()
        return loss(search.trial, search.trial_gradient) + c2 * square + c1 * magnitude, predicted

    def backtrack(derivative: float) -> float | None:
        """Shorten the step until Armijo's condition holds, and return the objective there, or None if it never does.

        `derivative` is direction . pg. The accepted point is left in search.trial.
        """
        length = 1.0
        for _ in range(max_linesearch if derivative < 0 else 0):
            value, predicted = try_step(length)
            if value < objective + _SUFFICIENT_DECREASE * min(predicted if c1 else length * derivative, 0):
                return value
            if -length * derivative < 1e-9 * objective:
                break  # What is left to gain is below the noise of float32.
            # Fit a parabola to the two values and the derivative. Go to its minimum, within 0.1 to 0.5 of the length.
            shrink = -length * derivative / (2 * (value - objective - length * derivative) or 1)
            length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        return None

    # The start is reached by a step of length 0, which has no curvature and so leaves the history empty.
    objective, _ = try_step(0)
    search.accept()
    history = _History(search, threads)
    gradient_square = history.record_step()
    if not (math.isfinite(objective) and np.isfinite(search.pseudo_gradient).all()):
        raise OverflowError
    yield search.x, objective

    recent = deque([objective], period + 1)
    while gradient_square > _NEGLIGIBLE_GRADIENT**2:
        if epsilon and math.sqrt(gradient_square) <= epsilon * max(1, float(np.linalg.norm(search.x))):
            return
        if (accepted := backtrack(history.set_direction())) is None:
            if not history.slots:
                return
            history.slots.clear()  # Try once more, by steepest descent.
            continue
        objective = accepted
        search.accept()
        yield search.x, objective
        recent.append(objective)
        if 0 < period < len(recent) and recent[0] - objective < delta * objective:
            return
        gradient_square = history.record_step()
