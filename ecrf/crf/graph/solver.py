"""Lays out a factor graph as flat arrays, and runs belief propagation on it with one of two kernels.

The general kernel (`_graph.sweep`) keeps messages as float64 logarithms. The faster pairwise kernel
(`_kernels/pairs.h`) keeps each as four float32 probabilities. It needs every factor to be a pair, at most four
states for a variable, and tables of a limited range. Both sweep in breadth-first order, inwards and outwards by turns,
so two sweeps solve a tree.

Shapes use V for variables, F for factors and E for edges. An edge joins a factor to one of its variables. Arrays over
"states" hold the states of all variables, one variable after another.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf.crf.graph import _graph
from ecrf.crf.sequences import offsets_of
from ecrf.forks import cached_property

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Messages = NDArray[Any]  # float64 [states of all edges], or float32 [E, LANES]

LANES = 4
# Ranges of log scores that the pairwise kernel can hold; float32 underflows at exp(-87).
MAX_TABLE_RANGE = 30  # within one table
MAX_PRODUCT_RANGE = 60  # within the product of a variable's messages; above it, the kernel sums logarithms
# Most graphs converge within this many sweeps, so their messages are not copied. If one of them turns out to be the
# steadiest, it is reached again from the start.
UNSAVED_SWEEPS = 20


def concatenate_ranges(starts: Ints, sizes: Ints) -> Ints:
    """Concatenate the ranges start:start + size."""
    return np.repeat(starts - offsets_of(sizes)[:-1], sizes) + np.arange(sizes.sum())


@dataclass(frozen=True)
class FactorGroup:
    """F factors of K variables each, which share one table. Each cell of the table is a sum of T terms."""

    variables: Ints  # [F, K]
    weights: Ints  # [states of the first, ..., states of the last, T]
    values: Floats  # the same shape

    def table(self, weights: Floats) -> Floats:
        """Return the table of log scores under the graph's weights."""
        terms = (weights if len(weights) else np.zeros(1))[self.weights] * self.values
        return np.asarray(terms.sum(-1))


@dataclass(frozen=True)
class PairLayout:
    """The arrays of the pairwise kernel. Variables are in order of depth, and a slot holds one incoming message."""

    starts: NDArray[np.int32]  # [V + 1] each variable's slots
    middles: NDArray[np.int32]  # [V] where a variable's slots from earlier variables end
    routes: NDArray[np.int32]  # [E, 2] the slot and table of the reply to each slot
    twins: NDArray[np.uint8]  # [V] whether the next variable has as many slots each way, and is no neighbour
    cells: NDArray[np.int32]  # [V, 2] where each variable's states start among all states, and their number
    messages: Ints  # [states of all edges] the place of each entry of a general message in the [E, LANES] array


class Layout:
    """The structure of a graph as arrays. It does not depend on the weights, so it is built once for many solves."""

    def __init__(self, sizes: Ints, groups: list[FactorGroup]) -> None:
        self.sizes, self.groups, self.starts = sizes, groups, offsets_of(sizes)
        self.counts = np.array([len(group.variables) for group in groups], np.int64)
        self.arities = np.repeat(np.array([group.variables.shape[1] for group in groups], np.int64), self.counts)
        cells = np.array([group.weights[..., 0].size for group in groups], np.int64)
        self.largest = int(cells.max(initial=1))
        bounds = offsets_of(self.arities)
        # [F, 4]: first edge, end of edges, start of the table, cells
        self.factors = np.column_stack(
            [bounds[:-1], bounds[1:], np.repeat(offsets_of(cells)[:-1], self.counts), np.repeat(cells, self.counts)]
        )
        ends = np.concatenate([np.empty(0, np.int64), *(group.variables.ravel() for group in groups)])
        # [E, 4]: variable, its number of states, start of its belief, start of the message to it
        self.edges = np.column_stack([ends, sizes[ends], self.starts[ends], offsets_of(sizes[ends])[:-1]])
        self.degrees = np.bincount(ends, minlength=len(sizes))
        self.depths, self.order = np.zeros(len(sizes), np.int64), np.empty(len(self.factors), np.int64)
        neighbours = np.repeat(np.arange(len(self.factors)), self.arities)[np.argsort(ends, kind="stable")]
        seen = np.zeros(len(sizes) + len(self.factors), np.uint8)
        _graph.order_breadth_first(
            offsets_of(self.degrees),
            neighbours,
            self.factors,
            self.edges,
            np.empty_like(sizes),
            self.order,
            self.depths,
            seen,
        )
        self.pairwise = bool(groups) and bool((self.arities == 2).all()) and sizes.max() <= LANES

    @cached_property
    def receivers(self) -> Ints:
        """The index among all states that each entry of the general messages refers to."""
        return concatenate_ranges(self.edges[:, 2], self.edges[:, 1])

    @cached_property
    def pairs(self) -> PairLayout:
        """The pairwise kernel's arrays. Edges 2 f and 2 f + 1 are the two ends of factor f."""
        owners, count = self.edges[:, 0], len(self.sizes)
        others = owners[np.arange(len(owners)) ^ 1]
        # Within a depth, variables are sorted by their numbers of neighbours, to help branch prediction.
        ranks = self.depths
        for _ in range(2):
            order = np.lexsort(
                (np.bincount(owners[ranks[others] < ranks[owners]], minlength=count), self.degrees, self.depths)
            )
            ranks = np.empty_like(order)
            ranks[order] = np.arange(count)
        later = ranks[others] > ranks[owners]
        edges, starts = np.argsort(2 * ranks[owners] + later, kind="stable"), offsets_of(self.degrees[order])
        slots = np.empty_like(edges)
        slots[edges] = np.arange(len(edges))
        tables = 2 * np.repeat(np.arange(len(self.groups)), self.counts)[edges // 2] + edges % 2
        onward = np.bincount(ranks[owners[later]], minlength=count)
        twins = np.append((np.diff(onward) == 0) & (np.diff(self.degrees[order]) == 0), False)
        twins[ranks[owners[ranks[others] == ranks[owners] + 1]]] = False
        return PairLayout(
            starts.astype(np.int32),
            (starts[1:] - onward).astype(np.int32),
            np.column_stack([slots[edges ^ 1], tables]).astype(np.int32),
            twins.view(np.uint8),
            np.column_stack([self.starts[order], self.sizes[order]]).astype(np.int32),
            concatenate_ranges(LANES * slots, self.edges[:, 1]),
        )

    def to_log_messages(self, messages: Messages) -> Floats:
        """Return a copy of either kernel's messages in the general kernel's form."""
        if messages.ndim == 1:
            return messages.copy()
        return np.asarray(np.log(messages.ravel()[self.pairs.messages], dtype=np.float64))

    def beliefs(self, scores: Floats, messages: Floats) -> Floats:
        """Return each state's log belief, which is its unary score plus its incoming log messages."""
        return scores + np.bincount(self.receivers, messages, len(scores))

    def shift_scores(self, scores: Floats) -> Floats:
        """Return the scores shifted so that each variable's best state is at 0."""
        return np.asarray(scores - np.repeat(np.maximum.reduceat(scores, self.starts[:-1]), self.sizes))

    def best_states(self, scores: Floats) -> Ints:
        """Return each variable's best state. Ties go to the lowest."""
        places = np.where(self.shift_scores(scores) == 0, np.arange(len(scores)), len(scores))
        return np.asarray(np.minimum.reduceat(places, self.starts[:-1]) - self.starts[:-1])


@dataclass(frozen=True)
class Problem:
    """A graph's layout, with the scores that its weights and evidence give."""

    layout: Layout
    scores: Floats  # [states] unary scores; minus infinity where evidence rules a state out
    tables: list[Floats]
    evidence: Ints  # [V] a state, or -1


@dataclass(frozen=True)
class Schedule:
    """The options that control the sweeps."""

    damping: float
    tolerance: float
    max_iterations: int

    def run(
        self, sweep: Callable[[int], float], messages: Messages, initial: Messages | None = None
    ) -> tuple[int, float]:
        """Sweep until the messages converge, and return the number of sweeps and the smallest change.

        If they never converge, `messages` is left as it was after the sweep that changed it least. `initial`, if given,
        broadcasts to the starting messages, which saves copying them.
        """
        saved = messages.copy() if initial is None else initial
        saved_at, best, least_change = 0, 0, np.inf
        for iteration in range(1, int(self.max_iterations) + 1):
            change = sweep(iteration)
            if change <= self.tolerance:
                return iteration, change
            if change < least_change:
                best, least_change = iteration, change
                if iteration > UNSAVED_SWEEPS:
                    saved, saved_at = messages.copy(), iteration
        messages[:] = saved
        for iteration in range(saved_at + 1, best + 1):
            sweep(iteration)
        return self.max_iterations, least_change


@dataclass(frozen=True, eq=False)
class Outcome:
    """The raw result of belief propagation, which `Solution` wraps."""

    problem: Problem = field(repr=False)
    messages: Messages
    probabilities: Floats  # [states]
    decoded: Ints | None  # only from max-product
    iterations: int
    change: float


def solve(problem: Problem, schedule: Schedule, start: Messages | None, *, maximise: bool) -> Outcome:
    """Run sum-product, or with `maximise` max-product, from the messages `start` or from uniform ones."""
    fits_pair_kernel = problem.layout.pairwise and max(np.ptp(table) for table in problem.tables) <= MAX_TABLE_RANGE
    run_kernel = _solve_pairs if fits_pair_kernel else _solve_general
    messages, probabilities, report = run_kernel(problem, schedule, start, maximise)
    return Outcome(problem, messages, probabilities, _decode(problem, messages) if maximise else None, *report)


def _general_arrays(problem: Problem) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the first four arguments of `_graph.sweep` and `_graph.decode`."""
    tables = np.concatenate([np.empty(0), *((table - table.max()).ravel() for table in problem.tables)])
    return problem.layout.order, problem.layout.factors, problem.layout.edges, tables


def _decode(problem: Problem, messages: Messages) -> Ints:
    """Return a consistent best labelling from max-product messages."""
    layout, logarithms = problem.layout, problem.layout.to_log_messages(messages)
    beliefs = layout.shift_scores(layout.beliefs(problem.scores, logarithms))
    states = layout.best_states(beliefs)
    _graph.decode(*_general_arrays(problem), logarithms, beliefs, np.empty((1, layout.largest)), states)
    return states


def _solve_general(
    problem: Problem, schedule: Schedule, start: Messages | None, maximise: bool
) -> tuple[Messages, Floats, tuple[int, float]]:
    """Run the general kernel. Return the messages, the marginals and the result of `Schedule.run`."""
    layout, graph = problem.layout, _general_arrays(problem)
    messages = np.zeros(len(layout.receivers)) if start is None else layout.to_log_messages(start)
    beliefs, scratch = layout.beliefs(problem.scores, messages), np.empty((2, layout.largest))

    def sweep(iteration: int) -> float:
        backward = iteration % 2 == 1
        return _graph.sweep(*graph, problem.evidence, messages, beliefs, scratch, schedule.damping, backward, maximise)

    report = schedule.run(sweep, messages)
    probabilities = np.exp(layout.shift_scores(layout.beliefs(problem.scores, messages)))
    probabilities /= np.repeat(np.add.reduceat(probabilities, layout.starts[:-1]), layout.sizes)
    return messages, probabilities, report


def _solve_pairs(
    problem: Problem, schedule: Schedule, start: Messages | None, maximise: bool
) -> tuple[Messages, Floats, tuple[int, float]]:
    """Run the pairwise kernel. Return the messages, the marginals and the result of `Schedule.run`."""
    pairs = problem.layout.pairs
    # [sender's state, receiver's state]. Spare columns repeat the last, so that every lane of a message is positive.
    lanes = np.arange(LANES)
    sides = [side - side.max() for table in problem.tables for side in (table, table.T)]
    tables = np.exp([side.take(lanes, 0, mode="clip").take(lanes, 1, mode="clip") for side in sides]).astype(np.float32)
    table_range = -min(side.min() for side in sides)
    safe_degree = int(MAX_PRODUCT_RANGE / max(table_range, 1e-6))
    initial = np.ones((), np.float32)
    if start is not None and start.ndim == 2:  # `safe_degree` assumes that no message is below exp(-table_range)
        initial = np.maximum(start, np.float32(np.exp(-table_range)))
    messages, priors = np.full((len(pairs.routes), LANES), initial), np.empty((len(pairs.cells), LANES), np.float32)
    solver = _graph.PairSolver(
        pairs.starts, pairs.routes, pairs.twins, pairs.cells, problem.scores, tables, priors, messages, safe_degree
    )

    def sweep(iteration: int) -> float:
        backward, begins, ends = iteration % 2 == 1, pairs.starts, pairs.starts[1:]
        # Without damping, a reply against the direction of the sweep would be replaced before it is read.
        if iteration > 1 and not schedule.damping:
            begins, ends = (begins, pairs.middles) if backward else (pairs.middles, ends)
        return solver.sweep(begins, ends, schedule.damping, backward, maximise)

    report = schedule.run(sweep, messages, initial)
    probabilities = np.empty_like(problem.scores)
    solver.beliefs(probabilities)
    return messages, probabilities, report


def sum_cell_probabilities(outcome: Outcome) -> list[Floats]:
    """Return, for each group, the probability of each cell of its table, summed over its factors.

    A factor's probabilities are proportional to exp(table + the cavities of its variables).
    """
    layout = outcome.problem.layout
    messages = layout.to_log_messages(outcome.messages)
    cavities = layout.beliefs(outcome.problem.scores, messages)[layout.receivers] - messages
    totals = []
    blocks = offsets_of(layout.counts * np.array([sum(table.shape) for table in outcome.problem.tables], np.int64))
    for table, first, last in zip(outcome.problem.tables, blocks[:-1], blocks[1:], strict=True):
        rows, total = cavities[first:last].reshape(-1, sum(table.shape)), np.zeros(table.size)
        step = max(1, (1 << 18) // table.size)  # factors at a time, to bound memory
        for row in range(0, len(rows), step):
            sides = np.split(np.ascontiguousarray(rows[row : row + step].T), np.cumsum(table.shape)[:-1])
            joint = sides[0]
            for side in sides[1:]:
                joint = joint[..., None, :] + side
            joint = joint.reshape(table.size, -1) + table.reshape(-1, 1)
            joint = np.exp(joint - joint.max(0))
            total += (joint / joint.sum(0)).sum(1)
        totals.append(total)
    return totals
