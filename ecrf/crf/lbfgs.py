"""L-BFGS, and for an L1 penalty its orthant-wise form OWL-QN, on float32 vectors."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ecrf.crf import _learning
from ecrf.crf.sequences import Floats
from ecrf.crf.threads import Team

_MEMORY = 6
_SUFFICIENT_DECREASE = 1e-4
_MAX_TRIALS = 30
# Stop when this many iterations have together gained less than the tolerance, relative to the objective.
_PERIOD = 10
_TOLERANCE = 1e-5


class _History:
    """The last steps s and gradient changes y, from which the two-loop recursion gives a search direction.

    The recursion runs on their dot products, not on the vectors, so an iteration reads the history only twice.
    """

    def __init__(self, search: _learning.Search, team: Team) -> None:
        self._search, self._team = search, team  # s and y of slot i are rows 2i and 2i + 1 of search.history
        self._with_y = np.zeros((2 * _MEMORY, _MEMORY))  # [row, slot]: that row . the slot's y
        self._with_slope = np.zeros(2 * _MEMORY)
        self._slope_length = 0.0  # in units
        self._used = 0  # rows
        self.slots: list[int] = []  # oldest first

    def add(self) -> float:
        """Take in the step just accepted. Return the squared length of the slope where it ended."""
        slot = self.slots.pop(0) if len(self.slots) == _MEMORY else min(set(range(_MEMORY)) - set(self.slots))
        used = self._used = max(self._used, 2 * slot + 2)
        dots = np.sum(self._team.over_entries(partial(self._search.record, slot, used), len(self._search.x)), axis=0)
        self._with_y[:used, slot], self._with_slope[:used] = dots[:used].T
        self._with_y[2 * slot + 1] = self._with_y[1::2, slot]
        self._slope_length = math.sqrt(dots[used, 1])
        # Rounding can hide the curvature of a tiny step, and such a pair would turn the direction uphill.
        if self._with_y[2 * slot, slot] > 0 and self._with_y[2 * slot + 1, slot] > 0:
            self.slots.append(slot)
        return float(dots[used, 0])

    def aim(self) -> float:
        """Set the search's direction to -(estimated inverse Hessian) @ slope. Return direction . slope."""
        scales = np.array(self._scales(), np.float32)
        return sum(self._team.over_entries(partial(self._search.aim, scales), len(self._search.x)))

    def _scales(self) -> list[float]:
        """The direction as a sum of the rows in use and the slope."""
        if not self.slots:
            return [-1 / (self._slope_length or 1)]
        s_y, y_y = self._with_y[::2], self._with_y[1::2]
        s_slope, y_slope = self._with_slope[::2], self._with_slope[1::2]
        alpha, s_scales = np.zeros(_MEMORY), np.zeros(_MEMORY)
        for i in reversed(self.slots):
            alpha[i] = (s_slope[i] - s_y[i] @ alpha) / s_y[i, i]
        newest = self.slots[-1]
        gamma = s_y[newest, newest] / y_y[newest, newest]
        for i in self.slots:
            s_scales[i] = alpha[i] - (gamma * (y_slope[i] - y_y[i] @ alpha) + s_scales @ s_y[:, i]) / s_y[i, i]
        return [*np.column_stack([-s_scales, gamma * alpha]).ravel()[: self._used], -gamma]


def minimise(
    loss: Callable[[Floats, Floats], float],
    start: Floats,
    *,
    c1: float,
    c2: float,
    units: Floats | None = None,
    team: Team | None = None,
) -> Iterator[tuple[Floats, float]]:
    """Minimise loss(x) + c1 * sum(|x|) + c2 * sum(x ** 2), where loss(x, gradient) also fills in its gradient.

    Yields the point and its objective: first the start, then after each iteration until they converge. A point is
    valid until the next is asked for. Raises OverflowError if the start is beyond float32. `units` gives the
    likely size of each entry of x, where they differ widely: the search then works on x / units, which preconditions
    it and leaves the minimum where it is.
    """
    threads = team or Team()
    search = _learning.Search(start, c1, c2, units, 2 * _MEMORY)

    def try_step(length: float) -> tuple[float, float]:
        """The objective so far along the direction, and under an L1 penalty the change that the slope promises."""
        parts = threads.over_entries(partial(search.advance, length), len(start))
        square, magnitude, promised = np.sum(parts, axis=0).tolist()
        return loss(search.trial, search.trial_gradient) + c2 * square + c1 * magnitude, promised

    def backtrack(descent: float) -> float | None:
        """Leave a better point in search.trial and return its objective, or None if there is none."""
        length = 1.0
        for _ in range(_MAX_TRIALS if descent < 0 else 0):
            value, promised = try_step(length)
            if value < objective + _SUFFICIENT_DECREASE * min(promised if c1 else length * descent, 0):
                return value
            if -length * descent < 1e-9 * objective:
                break  # What is left to gain is below the noise of float32.
            # The minimum of the parabola through what is known, kept within a tenth and a half of the last length.
            shrink = -length * descent / (2 * (value - objective - length * descent) or 1)
            length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        return None

    # The start is reached by a step of length 0, which has no curvature and so leaves the history empty.
    objective, _ = try_step(0)
    search.accept()
    history = _History(search, threads)
    steepness = history.add()
    if not (math.isfinite(objective) and np.isfinite(search.slope).all()):
        raise OverflowError
    yield search.x, objective

    recent = deque([objective], _PERIOD + 1)
    while steepness > _TOLERANCE**2:
        if (found := backtrack(history.aim())) is None:
            if not history.slots:
                return
            history.slots.clear()  # Try once more, straight downhill.
            continue
        objective = found
        search.accept()
        yield search.x, objective
        recent.append(objective)
        if len(recent) > _PERIOD and recent[0] - objective < _TOLERANCE * objective:
            return
        steepness = history.add()
