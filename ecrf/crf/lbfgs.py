"""L-BFGS, and for an L1 penalty its orthant-wise form OWL-QN, on float32 vectors."""

import math
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from ecrf import _learning
from ecrf.crf.sequences import Floats

_MEMORY = 6
_SUFFICIENT_DECREASE = 1e-4
_MAX_TRIALS = 30
# Stop when this many iterations have together gained less than the tolerance, relative to the objective.
_PERIOD = 10
_TOLERANCE = 1e-5


class _History:
    """The last steps s and gradient changes y, from which the two-loop recursion gives a search direction.

    The recursion runs on their dot products, not on the vectors, so an iteration reads the history only twice.
    With `units`, it works on x / units, which preconditions the search and leaves the minimum where it is.
    """

    def __init__(self, size: int, units: Floats | None) -> None:
        self._units = units
        self._rows = np.zeros((2 * _MEMORY, size), np.float32)  # s and y of slot i are rows 2i and 2i + 1
        self._with_y = np.zeros((2 * _MEMORY, _MEMORY))  # [row, slot]: that row . the slot's y
        self._with_slope = np.zeros(2 * _MEMORY)
        self._used = 0  # rows
        self.slots: list[int] = []  # oldest first

    def add(self, x: Floats, last_x: Floats, gradient: Floats, last_gradient: Floats, slope: Floats) -> None:
        slot = self.slots.pop(0) if len(self.slots) == _MEMORY else min(set(range(_MEMORY)) - set(self.slots))
        s = np.subtract(x, last_x, out=self._rows[2 * slot])
        y = np.subtract(gradient, last_gradient, out=self._rows[2 * slot + 1])
        if self._units is not None:
            s /= self._units
            y *= self._units
            slope = slope * self._units
        used = self._used = max(self._used, 2 * slot + 2)
        self._with_y[:used, slot], self._with_slope[:used] = _learning.project(self._rows[:used], y, slope).T
        self._with_y[2 * slot + 1] = self._with_y[1::2, slot]
        # Rounding can hide the curvature of a tiny step, and such a pair would turn the direction uphill.
        if self._with_y[2 * slot, slot] > 0 and self._with_y[2 * slot + 1, slot] > 0:
            self.slots.append(slot)

    def direction(self, slope: Floats, out: Floats) -> None:
        """out = -(estimated inverse Hessian) @ slope, where `slope` is the one last added."""
        if self._units is None:
            self._unit_direction(slope, out)
        else:
            self._unit_direction(slope * self._units, out)
            out *= self._units

    def _unit_direction(self, slope: Floats, out: Floats) -> None:
        if not self.slots:
            np.multiply(slope, -1 / (math.sqrt(_learning.dot(slope, slope)) or 1), out=out)
            return
        s_y, y_y = self._with_y[::2], self._with_y[1::2]
        s_slope, y_slope = self._with_slope[::2], self._with_slope[1::2]
        alpha, s_scales = np.zeros(_MEMORY), np.zeros(_MEMORY)
        for i in reversed(self.slots):
            alpha[i] = (s_slope[i] - s_y[i] @ alpha) / s_y[i, i]
        newest = self.slots[-1]
        gamma = s_y[newest, newest] / y_y[newest, newest]
        for i in self.slots:
            s_scales[i] = alpha[i] - (gamma * (y_slope[i] - y_y[i] @ alpha) + s_scales @ s_y[:, i]) / s_y[i, i]
        scales = np.append(np.column_stack([-s_scales, gamma * alpha]).ravel()[: self._used], -gamma)
        _learning.combine(self._rows[: self._used], scales.astype(np.float32), slope, out)


def minimise(
    loss: Callable[[Floats, Floats], float], x: Floats, *, c1: float, c2: float, units: Floats | None = None
) -> Iterator[tuple[Floats, float]]:
    """Minimise loss(x) + c1 * sum(|x|) + c2 * sum(x ** 2), where loss(x, gradient) also fills in its gradient.

    Yields the point and its objective: first the start, then after each iteration until they converge. A point is
    valid until the next is asked for. Raises OverflowError if the start is beyond float32. `units` gives the
    likely size of each entry of x, where they differ widely.
    """

    def evaluate(point: Floats, gradient: Floats) -> float:
        value = loss(point, gradient) + c2 * _learning.dot(point, point)
        _learning.add_scaled(gradient, 2 * c2, point, gradient)
        return value + c1 * _learning.absolute_sum(point) if c1 else value

    def slope_at(point: Floats, gradient: Floats) -> Floats:
        if not c1:
            return gradient
        _learning.pseudo_gradient(point, gradient, c1, pseudo_gradient)
        return pseudo_gradient

    def search() -> float | None:
        """Backtrack along the direction, leaving the point found in `trial`. None if there is no better one."""
        descent, length = _learning.dot(direction, slope), 1.0
        for _ in range(_MAX_TRIALS if descent < 0 else 0):
            (_learning.step_within_orthant if c1 else _learning.add_scaled)(x, length, direction, trial)
            value = evaluate(trial, trial_gradient)
            promised = _learning.dot(trial, slope) - _learning.dot(x, slope) if c1 else length * descent
            if value < objective + _SUFFICIENT_DECREASE * min(promised, 0):
                return value
            if -length * descent < 1e-9 * objective:
                break  # What is left to gain is below the noise of float32.
            # The minimum of the parabola through what is known, kept within a tenth and a half of the last length.
            shrink = -length * descent / (2 * (value - objective - length * descent) or 1)
            length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        return None

    x = x.copy()
    gradient, trial, trial_gradient, direction, pseudo_gradient = (np.empty_like(x) for _ in range(5))
    objective = evaluate(x, gradient)
    slope = slope_at(x, gradient)
    if not (math.isfinite(objective) and np.isfinite(slope).all()):
        raise OverflowError
    yield x, objective

    history = _History(len(x), units)
    recent = deque([objective], _PERIOD + 1)
    while _learning.dot(slope, slope) > _TOLERANCE**2:
        history.direction(slope, direction)
        if c1:
            _learning.keep_downhill(direction, slope)
        if (found := search()) is None:
            if not history.slots:
                return
            history.slots.clear()  # Try once more, straight downhill.
            continue
        objective, x, trial, gradient, trial_gradient = found, trial, x, trial_gradient, gradient
        yield x, objective
        recent.append(objective)
        if len(recent) > _PERIOD and recent[0] - objective < _TOLERANCE * objective:
            return
        slope = slope_at(x, gradient)
        history.add(x, trial, gradient, trial_gradient, slope)
