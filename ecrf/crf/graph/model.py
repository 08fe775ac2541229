"""A general graph of discrete variables, with log-linear factors and shared weights."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecrf.crf.graph._graph import add_terms
from ecrf.crf.graph.solver import (
    FactorGroup,
    Floats,
    Ints,
    Layout,
    Outcome,
    Problem,
    Schedule,
    concatenate_ranges,
    solve,
    sum_cell_probabilities,
)
from ecrf.errors import EcrfWarning, InputError, LimitError, choose_error
from ecrf.forks import cached_property
from ecrf.limits import MAX_GRAPH_MAGNITUDE, MAX_GRAPH_STATES


def _check_array(data: ArrayLike, name: str, dtype_kinds: str, wanted: str) -> NDArray[Any]:
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths; give a rectangular array") from None
    if array.size and array.dtype.kind not in dtype_kinds:
        raise InputError(f"{name} must be {wanted}, not {array.dtype.name}")
    return array


def check_indices(data: ArrayLike, name: str, end: int, *, lowest: int = 0, booleans: bool = False) -> Ints:
    """Return the data as int64, or raise unless it holds whole numbers in lowest:end.

    Set `booleans` where they can stand for states. Elsewhere they are probably meant as a mask, and are refused.
    """
    array = _check_array(data, name, "biu" if booleans else "iu", "whole numbers")
    wrong = array[(array < lowest) | (array >= end)]
    if wrong.size:
        raise InputError(f"{name} must be at least {lowest} and below {end}, but one is {wrong[0]}")
    return array.astype(np.int64)


def _check_numbers(data: ArrayLike, name: str) -> Floats:
    """Return the data as float64, or raise unless it is finite and within the limit."""
    array = _check_array(data, name, "biuf", "numbers").astype(np.float64)
    if not (np.abs(array) <= MAX_GRAPH_MAGNITUDE).all():
        raise choose_error(np.abs(array).max(), MAX_GRAPH_MAGNITUDE)(
            f"{name} must be finite, and at most {MAX_GRAPH_MAGNITUDE:g} in size"
        )
    return array


def _broadcast(**arrays: NDArray[Any]) -> list[NDArray[Any]]:
    try:
        return list(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"these shapes do not broadcast together: {shapes}") from None


def _check_states(variables: Ints, states: Ints, sizes: Ints) -> None:
    for k in np.flatnonzero(states >= sizes[variables])[:1]:
        raise InputError(f"variable {variables[k]} has {sizes[variables[k]]} states, so it has no state {states[k]}")


@dataclass(frozen=True, eq=False)
class Solution:
    """The result of belief propagation. `change` is the most that a log message moved in the sweep that was kept."""

    converged: bool
    iterations: int
    change: float
    _outcome: Outcome = field(repr=False)

    @cached_property
    def states(self) -> Ints:
        """The best joint labelling after max-product, or each variable's likeliest state after sum-product."""
        outcome = self._outcome
        return outcome.problem.layout.best_states(outcome.probabilities) if outcome.decoded is None else outcome.decoded

    def marginals(self, variables: ArrayLike | None = None) -> Floats:
        """Return the [..., states] marginals of these variables, or of all, padded with 0.

        After max-product they are max-marginals.
        """
        layout = self._outcome.problem.layout
        count = len(layout.sizes)
        chosen = np.arange(count) if variables is None else check_indices(variables, "variables", count)
        sizes, states = layout.sizes[chosen][..., None], np.arange(layout.sizes[chosen].max(initial=0))
        probabilities = self._outcome.probabilities.take(layout.starts[chosen][..., None] + states, mode="clip")
        return np.where(states < sizes, probabilities, 0.0)


class FactorGraph:
    """A graph of discrete variables and log-linear factors with shared weights.

    P(states) is proportional to exp(weights · counts(states)). Variables, states and weights are numbered from 0.
    """

    def __init__(self, weights: ArrayLike = ()) -> None:
        self._weights = _check_numbers(weights, "weights").ravel()
        self._sizes = np.empty(0, np.int64)
        self._unary: list[tuple[Ints, Ints, Floats]] = []  # the place among all states, the weight and the value
        self._starts = np.zeros(1, np.int64)
        self._groups: list[FactorGroup] = []
        self._layout: Layout | None = None

    def __repr__(self) -> str:
        return f"<FactorGraph of {self.n_variables} variables and {len(self._weights)} weights>"

    @property
    def n_variables(self) -> int:
        return len(self._sizes)

    @property
    def weights(self) -> Floats:
        """The weight vector. It can be changed in place or replaced by one as long, without rebuilding the graph."""
        return self._weights

    @weights.setter
    def weights(self, weights: ArrayLike) -> None:
        new = _check_numbers(weights, "weights")
        if new.shape != self._weights.shape:
            raise InputError(f"the graph has {len(self._weights)} weights, but the new ones have the shape {new.shape}")
        self._weights = new

    def add_weights(self, values: ArrayLike) -> Ints:
        """Append weights with these values, and return their indices in the same shape."""
        new, first = _check_numbers(values, "weights"), len(self._weights)
        self._weights = np.append(self._weights, new)
        return np.arange(first, len(self._weights)).reshape(new.shape)

    def add_variables(self, count: int, states: ArrayLike) -> Ints:
        """Append variables, with one number of states for all or one for each, and return their indices."""
        if not isinstance(count, Integral) or not 0 <= count <= MAX_GRAPH_STATES:
            raise choose_error(count, MAX_GRAPH_STATES)(
                f"count must be a whole number from 0 to {MAX_GRAPH_STATES:,}, not {count!r}"
            )
        count = int(count)
        sizes = check_indices(states, "numbers of states", MAX_GRAPH_STATES, lowest=1)
        if sizes.shape not in ((), (count,)):
            raise InputError(f"give one number of states, or one for each of the {count} variables")
        sizes = np.broadcast_to(sizes, count)
        if self._starts[-1] + sizes.sum() > MAX_GRAPH_STATES:
            raise LimitError(f"a graph may have {MAX_GRAPH_STATES:,} states in all; split it")
        self._starts = np.append(self._starts, self._starts[-1] + np.cumsum(sizes))
        self._sizes, self._layout = np.append(self._sizes, sizes), None
        return np.arange(self.n_variables - count, self.n_variables)

    def add_unary(self, variables: ArrayLike, states: ArrayLike, weights: ArrayLike, values: ArrayLike = 1.0) -> None:
        """Add value × weight to the score of a variable's state. `weights` holds indices, and all four broadcast."""
        arrays = _broadcast(
            variables=check_indices(variables, "variables", self.n_variables),
            states=check_indices(states, "states", MAX_GRAPH_STATES, booleans=True),
            weights=check_indices(weights, "weight indices", len(self._weights)),
            values=_check_numbers(values, "values"),
        )
        owners, chosen, weight_ids, amounts = (array.flatten() for array in arrays)
        _check_states(owners, chosen, self._sizes)
        self._unary.append((self._starts[owners] + chosen, weight_ids, amounts))

    def add_factors(self, variables: ArrayLike, weights: ArrayLike, values: ArrayLike = 1.0) -> None:
        """Add a factor for each row of variables [factors, arity], all with one table.

        `weights` has an axis for each variable of a row, and holds weight indices, or -1 for none. A cell scores its
        weight × its entry in `values`, which broadcasts. With one more axis, a cell scores the sum along that axis.
        """
        rows = check_indices(variables, "variables", self.n_variables)
        table, amounts = _broadcast(
            weights=check_indices(weights, "weight indices", len(self._weights), lowest=-1),
            values=_check_numbers(values, "values"),
        )
        if rows.ndim and not len(rows):
            return
        if rows.ndim != 2 or not rows.size or not table.size or table.ndim - rows.shape[1] not in (0, 1):
            raise InputError(
                f"variables must be [factors, arity], and the table needs an axis for each of a factor's variables; "
                f"their shapes are {rows.shape} and {table.shape}"
            )
        shape = table.shape[: rows.shape[1]]
        for row in rows[(self._sizes[rows] != shape).any(1)][:1]:
            raise InputError(f"variables {row} have {self._sizes[row]} states, but their table has the shape {shape}")
        for row in rows[(np.diff(np.sort(rows)) == 0).any(1)][:1]:
            raise InputError(f"the factor over {row} names a variable twice; its variables must differ")
        amounts = np.where(table < 0, 0.0, amounts).reshape(*shape, -1)
        self._groups.append(FactorGroup(rows, np.maximum(table, 0).reshape(*shape, -1), amounts))
        self._layout = None

    def sum_product(
        self,
        *,
        evidence: "ArrayLike | Mapping[int, int] | None" = None,
        damping: float = 0.0,
        tolerance: float = 1e-4,
        max_iterations: int = 100,
        start: Solution | None = None,
    ) -> Solution:
        """Find the marginals by belief propagation, which is exact on trees.

        `evidence` is {variable: state}, or a state for each variable with -1 for unknown. `damping` is the share of an
        old message that is kept. `start` is an earlier solution to continue from.

        It has converged when no log message changes by more than `tolerance`. Failing that, the steadiest of
        `max_iterations` sweeps is returned, with a warning.
        """
        return self._solve(evidence, Schedule(damping, tolerance, max_iterations), start, maximise=False)

    def max_product(
        self,
        *,
        evidence: "ArrayLike | Mapping[int, int] | None" = None,
        damping: float = 0.0,
        tolerance: float = 1e-4,
        max_iterations: int = 100,
        start: Solution | None = None,
    ) -> Solution:
        """Find the best joint labelling. The options are those of `sum_product`."""
        return self._solve(evidence, Schedule(damping, tolerance, max_iterations), start, maximise=True)

    def counts(self, states: ArrayLike) -> Floats:
        """Return, for each weight, the sum of its feature's values under this labelling."""
        labels = self._check_labelling(states, "states", lowest=0)
        chosen = np.zeros(self._starts[-1])
        chosen[self._starts[:-1] + labels] = 1
        totals = []
        for group in self._groups:
            cells = np.ravel_multi_index(tuple(labels[group.variables].T), group.weights.shape[:-1])
            totals.append(np.bincount(cells, minlength=group.weights[..., 0].size).astype(np.float64))
        return self._sum_by_weight(chosen, totals)

    def expected_counts(self, solution: Solution) -> Floats:
        """Return the expectation of `counts` under a solution from `sum_product`."""
        outcome = self._check_solution(solution)
        if outcome.decoded is not None:
            raise InputError(
                "expected counts need a solution from sum_product; use counts(solution.states) for this one"
            )
        return self._sum_by_weight(outcome.probabilities, sum_cell_probabilities(outcome))

    def _sum_by_weight(self, probabilities: Floats, totals: list[Floats]) -> Floats:
        """Sum each weight's feature values, given the probability of each state and the cell totals of each group."""
        places, weights, values = self._merge_unary()
        counts = np.zeros(max(len(self._weights), 1))
        counts += np.bincount(weights, values * probabilities[places], len(counts))
        for group, total in zip(self._groups, totals, strict=True):
            np.add.at(counts, group.weights, group.values * total.reshape(*group.values.shape[:-1], 1))
        return counts[: len(self._weights)]

    def _merge_unary(self) -> tuple[Ints, Ints, Floats]:
        """Concatenate the unary terms added so far, and return their state indices, weight indices and values."""
        parts = self._unary or [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
        if len(parts) > 1:
            places, weights, values = (np.concatenate(column) for column in zip(*parts, strict=True))
            self._unary = parts = [(places, weights, values)]
        return parts[0]

    def _check_solution(self, solution: Solution) -> Outcome:
        """Return a solution's outcome, or raise unless it solves this graph as it is now."""
        if not isinstance(solution, Solution) or solution._outcome.problem.layout is not self._layout:
            raise InputError(
                "this is not a solution of the graph with its present variables and factors; solve it again"
            )
        return solution._outcome

    def _check_labelling(self, states: ArrayLike, name: str, *, lowest: int) -> Ints:
        labels = check_indices(states, name, MAX_GRAPH_STATES, lowest=lowest, booleans=True)
        if labels.shape != self._sizes.shape:
            raise InputError(f"{name} must have an entry for each of {self.n_variables} variables, not {labels.shape}")
        _check_states(np.arange(len(labels)), labels, self._sizes)
        return labels

    def _solve(
        self,
        evidence: "ArrayLike | Mapping[int, int] | None",
        schedule: Schedule,
        start: Solution | None,
        *,
        maximise: bool,
    ) -> Solution:
        if not isinstance(schedule.damping, Real) or not 0 <= schedule.damping < 1:
            raise InputError(f"damping must be at least 0 and below 1, not {schedule.damping!r}")
        if not isinstance(schedule.tolerance, Real) or not schedule.tolerance >= 0:
            raise InputError(f"tolerance must be a number from 0 up, not {schedule.tolerance!r}")
        if not isinstance(schedule.max_iterations, Integral) or schedule.max_iterations < 1:
            raise InputError(f"max_iterations must be a whole number from 1 up, not {schedule.max_iterations!r}")
        known = np.full(self.n_variables, -1, np.int64)
        if isinstance(evidence, Mapping):
            states = check_indices(list(evidence.values()), "evidence", MAX_GRAPH_STATES, lowest=-1, booleans=True)
            variables = check_indices(list(evidence), "variables", self.n_variables)
            if states.ndim != 1 or variables.ndim != 1:
                raise InputError("evidence must map single variables to single states")
            _check_states(variables, states, self._sizes)
            known[variables] = states
        elif evidence is not None:
            known = self._check_labelling(evidence, "evidence", lowest=-1)
        messages = None if start is None else self._check_solution(start).messages
        weights = _check_numbers(self._weights, "weights")
        if self._layout is None:
            layout = Layout(self._sizes, list(self._groups))
            self._layout = self._layout or layout  # Another thread may have solved with its own meanwhile.
        scores = np.zeros(self._starts[-1])
        add_terms(*self._merge_unary(), weights, scores)
        clamped = np.flatnonzero(known >= 0)
        scores[concatenate_ranges(self._starts[clamped], self._sizes[clamped])] = -np.inf
        scores[self._starts[clamped] + known[clamped]] = 0
        problem = Problem(self._layout, scores, [group.table(weights) for group in self._groups], known)
        outcome = solve(problem, schedule, messages, maximise=maximise)
        converged = bool(outcome.change <= schedule.tolerance)
        if not converged:
            warnings.warn(
                f"belief propagation did not converge in {outcome.iterations} sweeps, so its steadiest result is used; "
                "raise damping or max_iterations",
                EcrfWarning,
                stacklevel=3,
            )
        return Solution(converged, outcome.iterations, outcome.change, outcome)
